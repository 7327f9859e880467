"""Lines that several exports share, and exports that only seem to share orders.

An order in two files has a version in each. Two files are of one store if most of their versions
agree. Then an order counts once: whole, from the latest export, where one file has all of it.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

AGREEING = 0.75  # the share of two files' common orders that makes them one store's
COMPARED = 40  # of those orders, at most
SAME_START = 20  # lines that show one file to be the start of another, where nothing else can
DAY = 86_400  # seconds


@dataclass(frozen=True, eq=False)
class Overlap:
    lines: NDArray[np.bool_]  # those that another file has too
    store: NDArray[np.int32]  # per file: files with one number here share their orders
    apart: NDArray[np.bool_]  # per pair of files: whether they reuse numbers for other orders


def find(lines: pd.DataFrame, stores: Sequence[str | None]) -> Overlap:
    """`stores` has the user's word for each file. `lines` has numbers alone: `file`, `order`,
    `customer` and `store` (0 for none), `product`, `quantity`, `cancelled` and perhaps `date`."""
    shared = _in_several_files(lines)
    ends = lines.index.to_series().groupby(lines.file).agg(["first", "last"])
    files = {
        int(str(file)): _Versions.of(own, ends["first"][file], ends["last"][file])
        for file, own in shared.groupby("file")
    }
    common = _in_common(shared, ["key"], len(stores))
    names = np.array([name or "" for name in stores])
    same = (names[:, None] == names) & (names != "")
    for a, b in np.argwhere(_may_agree(shared, common)).tolist():
        if stores[a] is None and stores[b] is None:
            same[a, b] = files[a].agrees_with(files[b])
    store = sparse.csgraph.connected_components(same, directed=False)[1]

    repeated = np.zeros(len(lines), dtype=bool)
    shared["key"] = shared.assign(store=store[shared.file]).groupby(["key", "store"]).ngroup()
    repeated[_repeats(shared, _ages(lines))] = True
    repeated[_copied_starts(lines, stores)] = True
    apart = (common > 0) & (store[:, None] != store)
    return Overlap(repeated, store, apart | apart.T)


def _in_several_files(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines of orders that several files have, with a `key` for each such order.

    Without an order number, a customer's day stands for one.
    """
    when = lines.date.to_numpy().astype(np.int64) if "date" in lines else np.zeros(len(lines), int)
    dated = lines.date.notna().to_numpy() if "date" in lines else np.zeros(len(lines), dtype=bool)
    numbered = lines["order"].to_numpy() > 0
    suspect = np.where(numbered, _crosses_files(lines, "order"), dated)
    some = lines[suspect].assign(when=np.where(dated, when, 0)[suspect])
    every_file_dated = pd.Series(dated[suspect]).groupby(some.file.to_numpy()).any().all()
    keys = some[["order", "store"]].assign(
        day=some.when // DAY if every_file_dated else 0,
        customer=some.customer.where(some["order"] == 0, 0),
        returned=some.quantity < 0,
    )
    some["key"] = keys.groupby(list(keys), sort=False).ngroup()
    return some[_crosses_files(some, "key")]


def _crosses_files(lines: pd.DataFrame, column: str) -> NDArray[np.bool_]:
    """The lines whose value in that column is in several files."""
    codes, files = lines[column].to_numpy(), lines.file.to_numpy()
    one = np.zeros(codes.max(initial=0) + 1, files.dtype)
    one[codes] = files
    several = np.zeros(len(one), dtype=bool)
    several[codes[one[codes] != files]] = True
    return np.asarray(several[codes])


def _in_common(shared: pd.DataFrame, columns: list[str], files: int) -> NDArray[np.int32]:
    """For each file and each later one, how many combinations of those columns both have."""
    distinct = shared[["file", *columns]].drop_duplicates()
    combination = distinct.groupby(columns).ngroup()
    entries = np.ones(len(distinct), np.int32), (distinct.file, combination)
    holds = sparse.csr_array(entries, shape=(files, len(distinct)))
    return np.triu((holds @ holds.T).toarray(), k=1)


def _may_agree(shared: pd.DataFrame, common: NDArray[np.int32]) -> NDArray[np.bool_]:
    """The pairs of files that are worth comparing order by order. Versions that agree have a
    product, a time or a customer in common, unless a cut divided the files' only common order."""
    timed = shared.assign(minute=shared.when % DAY // 60).query("minute > 0")
    signs = _in_common(shared, ["key", "product"], len(common))
    signs += _in_common(timed, ["key", "minute"], len(common))
    signs += _in_common(shared[shared.customer > 0], ["key", "customer"], len(common))
    return np.asarray((common == 1) | ((common > 0) & (signs >= common / 2)))


@dataclass(frozen=True, eq=False)
class _Versions:
    """One file's versions of the orders that others have too."""

    keys: NDArray[np.int64]  # sorted
    lines: NDArray[np.void]  # records, in that order
    ends: tuple[int, int]  # the file's first line and its last

    @classmethod
    def of(cls, own: pd.DataFrame, first: int, last: int) -> "_Versions":
        own = own[["key", "product", "quantity", "customer", "when"]]
        own = own.sort_values("key", kind="stable").reset_index(names="line")
        return cls(own.key.to_numpy(), np.asarray(own.to_records()), (first, last))

    def version(self, key: int) -> NDArray[np.void]:
        return self.lines[np.searchsorted(self.keys, key) : np.searchsorted(self.keys, key + 1)]

    def agrees_with(self, other: "_Versions") -> bool:
        common = np.intersect1d(self.keys, other.keys)
        compared, disagreeing = common[:: len(common) // COMPARED + 1], 0
        firsts = self.lines[np.searchsorted(self.keys, compared)]
        customer_tells = bool(firsts["when"].all()) and len(set(firsts["customer"])) > 1
        for key in compared:
            a, b = self.version(key), other.version(key)
            cut = _runs_on(a, self, b, other) or _runs_on(b, other, a, self)
            disagreeing += not _same_order(a, b, cut and len(common) == 1, customer_tells)
            if disagreeing > (1 - AGREEING) * len(compared):
                return False
        return True


def _runs_on(a: NDArray[np.void], of_a: _Versions, b: NDArray[np.void], of_b: _Versions) -> bool:
    """Whether one version ends its file and the other starts its own, and there is more."""
    meet = a["line"][-1] == of_a.ends[1] and b["line"][0] == of_b.ends[0]
    return bool(meet and (a["line"][0] > of_a.ends[0] or b["line"][-1] < of_b.ends[1]))


def _same_order(a: NDArray[np.void], b: NDArray[np.void], cut: bool, customer_tells: bool) -> bool:
    """`cut` says that a long export may have been divided in the middle of this order.
    `customer_tells` says that a shared customer is no coincidence."""
    customers = {a["customer"][0], b["customer"][0]}
    if len(customers - {0}) > 1:
        return False
    times = {a["when"][0] // 60 * 60 % DAY, b["when"][0] // 60 * 60 % DAY}
    if cut or (len(times) == 1 and times != {0}):
        return True
    ours, theirs = set(a["product"]), set(b["product"])
    equal_lines = set(a[["product", "quantity"]].tolist()) & set(
        b[["product", "quantity"]].tolist()
    )
    if 0 not in customers:
        return bool(ours & theirs) or (customer_tells and len(times - {0}) < 2)
    return bool(equal_lines) and (ours <= theirs or theirs <= ours) and len(times - {0}) < 2


def _ages(lines: pd.DataFrame) -> "pd.Series[int]":
    """Each file's rank by its last date: the later export knows more of an order's fate."""
    if "date" not in lines:
        return pd.Series(0, lines.file.unique())
    return lines.groupby("file").date.max().rank(method="dense").fillna(0).astype(int)


def _repeats(shared: pd.DataFrame, ages: "pd.Series[int]") -> "pd.Index[int]":
    """The lines to leave out. Two equal lines inside one export both stay."""
    shared = shared.assign(age=shared.file.map(ages))
    versions = shared.groupby(["key", "file"], as_index=False).agg(
        products=("product", "nunique"),
        lines=("product", "size"),
        age=("age", "first"),
        cancelled=("cancelled", "any"),
    )
    all_products = shared.groupby("key")["product"].nunique()
    whole = versions[versions.products == versions.key.map(all_products)]
    best = whole.sort_values(["lines", "age", "cancelled", "file"]).groupby("key").file.last()
    settled = shared.key.isin(best.index)
    outdated = shared.index[settled & (shared.file != shared.key.map(best))]

    # No file has all of the rest. Its parts overlap only if one starts with a line of another.
    rest = shared[~settled].sort_values(["age", "file"], ascending=False, kind="stable")
    line = ["key", "product", "quantity"]
    rest["copy"] = rest.groupby([*line, "file"]).cumcount()
    elsewhere = rest.duplicated([*line, "copy"], keep=False)
    overlapping = rest.key[elsewhere & ~rest.duplicated(["key", "file"])]
    return outdated.union(rest.index[rest.duplicated([*line, "copy"]) & rest.key.isin(overlapping)])


def _copied_starts(lines: pd.DataFrame, stores: Sequence[str | None]) -> NDArray[np.intp]:
    """With neither order numbers nor dates, a file is left out if another starts with all of it."""
    known = (lines["order"] > 0) | (lines.date.notna() if "date" in lines else False)
    bare = lines[~lines.file.isin(lines.file[known].unique())]
    hashes = pd.util.hash_pandas_object(bare[["customer", "product", "quantity"]], index=False)
    files = [(stores[int(str(file))], own) for file, own in hashes.groupby(bare.file)]
    originals: dict[Hashable, list[NDArray[np.integer]]] = defaultdict(list)
    copies = [np.zeros(0, np.intp)]
    for store, own in sorted(files, key=lambda pair: len(pair[1]))[::-1]:
        values = own.to_numpy()
        alike = originals[store, values[:SAME_START].tobytes()]
        if any(np.array_equal(values, longer[: len(values)]) for longer in alike):
            copies.append(own.index.to_numpy())
        else:
            alike.append(values)
    return np.concatenate(copies)
