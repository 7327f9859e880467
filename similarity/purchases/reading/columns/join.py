"""Look up what related tables say of each line's order, product and customer.

A line takes one row of a related table or none, so a join never multiplies lines.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading.clean import products
from similarity.purchases.reading.columns import roles, segment_columns
from similarity.purchases.reading.columns.stack import Group, Stack, load
from similarity.purchases.reading.options import Part
from similarity.purchases.reading.vocabulary import (
    is_word,
    may_be_sold,
    money_kind,
    noun_before,
    roles_of,
    subject_of,
)
from similarity.tables import Column, header_key

_FILE = ""  # no column has this name
_PART_OF: dict[str, Part] = {"order": "orders", "customer": "customers", "product": "products"}
_MAY_GIVE: dict[Part, set[str]] = {
    "orders": {"customer", "date", "status", "cancelled", "kind", "currency", "store"},
    "products": {"product", "category", "price", "currency", "parent_product", "option"},
}
"""A product's status cancels no order, and a customer's first day is no order's date."""


@dataclass(eq=False)
class Related:
    """A table to look things up in, and what has come of that."""

    stack: Stack
    part: Part = "unused"
    key: str | None = None
    onto: str | None = None
    second_key: str | None = None  # such as the store, where each numbers its own orders
    used: NDArray[np.bool_] = field(init=False)  # per row: whether a line took it
    unmatched: set[str] = field(default_factory=set)  # the lines' keys that it lacks
    repeated: int = 0  # keys that stand on rows that differ
    several_prices: str | None = None  # a column in which one key has different prices

    def __post_init__(self) -> None:
        self.used = np.zeros(len(self.stack), dtype=bool)

    @cached_property
    def distinct_rows(self) -> pd.DataFrame:
        """The columns' codes, by file, as exports of one table may overlap."""
        codes = pd.DataFrame({name: column.codes for name, column in self.stack.columns.items()})
        sizes = [len(piece) for piece in self.stack.pieces]
        codes[_FILE] = np.repeat(np.arange(len(sizes)), sizes)
        return codes.drop_duplicates()

    def uniqueness(self, keys: list[str]) -> float:
        """The share of a file's distinct rows that those columns tell apart."""
        rows = self.distinct_rows.loc[self.distinct_rows[keys[0]] > 0, [_FILE, *keys]]
        return len(rows.drop_duplicates()) / max(len(rows), 1)


@dataclass(frozen=True, eq=False)
class Joined:
    """The columns that the lines gain, and the roles that each may take."""

    columns: dict[str, Column] = field(default_factory=dict)
    offered: roles.Roles = field(default_factory=dict)
    origin: dict[str, Part] = field(default_factory=dict)


def related(group: Group) -> Related:
    table, own = group[0].written, group[0].own
    wanted = [
        *key_candidates(table.names),
        *([table.find(own.key)] if own.key else []),
        *(name for name in table.names if roles_of(name) or noun_before(name, "name")),
        *segment_columns.candidates(table, table.names, group[0].reading.segments),
    ]
    return Related(load(group, list(dict.fromkeys(wanted)), named=True, as_written=True))


def key_candidates(names: list[str]) -> list[str]:
    """The first column, and those that are named like an identifier."""
    return [
        name
        for place, name in enumerate(names)
        if place == 0 or _subject(name) or is_word(name, "code") or noun_before(name, "code")
    ][:30]


def join(own: dict[str, Column], tables: list[Related]) -> Joined:
    """The best link first, so that lines lead to orders, and those to customers."""
    joined, waiting = Joined(), list(tables)
    while True:
        columns = own | joined.columns
        links = [(link, table) for table in waiting if (link := _best_link(table, columns))]
        if not links:
            return joined
        (_, key, onto), table = max(links, key=lambda pair: pair[0][0])
        waiting.remove(table)
        table.key, table.onto = key, onto
        table.part = table.stack.first.own.part or _part(table, onto, list(own), joined)
        _look_up(table, columns, joined)


def _best_link(
    table: Related, columns: dict[str, Column]
) -> tuple[tuple[int, int, float], str, str] | None:
    """How good it is, the table's key, and the lines' column that holds such keys."""
    own, written = table.stack.first.own, table.stack.first.written
    keys = [written.find(own.key)] if own.key else key_candidates(written.names)
    ontos = key_candidates(list(columns))
    if own.onto:
        ontos = [name for name in [roles.find(own.onto, list(columns))] if name]
    links = []
    for key in keys:
        column = table.stack.columns[key]
        uniqueness = table.uniqueness([key, *_second_key(table, key, columns)[:1]])
        if uniqueness < 0.5 and not own.key:
            continue
        for onto in ontos:
            affinity = 3 if own.key and own.onto else _affinity(table, key, onto)
            if not affinity and not own.key and _matches_by_chance(table, column):
                continue
            found = _rows(column, columns[onto]) >= 0
            counts = columns[onto].counts()
            share = float(counts[found].sum() / max(counts[1:].sum(), 1))
            of_table = found.sum() / max(column.distinct(), 1)
            if max(share, of_table) >= 0.2 if affinity else share >= 0.8:
                links.append(((int(uniqueness > 0.9), affinity, share), key, onto))
    return max(links, key=lambda link: link[0], default=None)


def _second_key(table: Related, key: str, columns: dict[str, Column]) -> tuple[str, ...]:
    """Where a key repeats: a column that the lines have too and that settles which row is meant,
    by its name in the table and among the lines."""
    if table.uniqueness([key]) == 1:
        return ()
    for name in table.stack.columns:
        theirs = roles.find(name, list(columns))
        may_be_key = not _subject(name) and not money_kind(name) and name != key
        if theirs and may_be_key and table.uniqueness([key, name]) == 1:
            found = _rows(table.stack.columns[name], columns[theirs]) >= 0
            if found[columns[theirs].codes].mean() >= 0.8:
                return name, theirs
    return ()


def _matches_by_chance(table: Related, key: Column) -> bool:
    """Small whole numbers are found anywhere, and a pivot table repeats the lines' labels."""
    return table.stack.first.layout != "lines" or key.share(r"^\d{1,5}(\.0)?$") > 0.5


def _affinity(table: Related, key: str, onto: str) -> int:
    """How surely the names say that the two columns hold the same thing."""
    name = table.stack.first.name
    if not (is_word(key, "code") or is_word(key, "name")):
        if header_key(key) == header_key(onto):
            return 3
        return 2 if _subject(key) and _subject(key) == _subject(onto) else 0
    # A bare `id` is of whatever the table is about.
    noun = noun_before(onto, "code")
    if noun and noun.removesuffix("y") in header_key(name):
        return 2
    subject = subject_of(name) or _subject_by_columns(table.stack.first.written.names)
    return 1 if subject and subject == _subject(onto) else 0


def _subject(name: str) -> str | None:
    """Whether a column identifies orders, customers or products."""
    sure = roles.sure_candidates([name])
    found = [role.removesuffix("_id") for role in sure if role.removesuffix("_id") in _PART_OF]
    return found[0] if found else None


def _subject_by_columns(names: list[str]) -> str | None:
    sure = roles.sure_candidates(names)
    if sure.keys() & {"product", "product_id", "category", "price"} and "customer" not in sure:
        return "product"
    if "date" in sure and any(noun_before(name, "code") for name in sure.get("customer", [])):
        return "order"
    return "customer" if "customer" in sure else None


def _part(table: Related, onto: str, own: list[str], joined: Joined) -> Part:
    if subject := _subject(onto):
        return _PART_OF[subject]
    lacks_product = "product" not in map(_subject, own)
    names, noun = table.stack.first.written.names, noun_before(onto, "code")
    titled = noun and may_be_sold(noun) and any(is_word(name, "name") for name in names)
    about_products = titled or _subject_by_columns(names) == "product"
    if joined.origin.get(onto) == "products" or (lacks_product and about_products):
        return "products"
    return "details"


def _look_up(table: Related, columns: dict[str, Column], joined: Joined) -> None:
    assert table.key and table.onto
    onto = columns[table.onto]
    rows, keys = _row_of_each_line(table, columns)
    table.used[rows[rows >= 0]] = True
    table.unmatched.update(onto.take(rows < 0).compact().values[1:].to_pylist())
    differing = table.distinct_rows.drop(columns=_FILE).drop_duplicates()
    differing = differing.loc[differing[table.key] > 0, keys]
    table.repeated = differing[differing.duplicated()][table.key].nunique()

    if table.part == "products" and table.onto not in joined.columns and not _subject(table.onto):
        joined.offered.setdefault("product_id", []).append(table.onto)
    for written, column in table.stack.columns.items():
        same_key = written == table.key and _subject(written) == _subject(table.onto)
        if same_key or written == table.second_key:
            continue
        name = _new_name(written, table, [*columns, *joined.columns])
        looked_up = np.append(column.codes, 0).astype(np.int32)[rows]
        joined.columns[name], joined.origin[name] = Column(column.values, looked_up), table.part
        given = _roles_given(name, table.part)
        if "price" in given and table.uniqueness([*keys, written]) > table.uniqueness(keys):
            table.several_prices = written
            given.remove("price")
        if "returned" in roles_of(name) and onto.counts()[1:].max() == 1:  # a key to single lines
            given.add("returned")
        for role in given:
            joined.offered.setdefault(role, []).append(name)


def _row_of_each_line(
    table: Related, columns: dict[str, Column]
) -> tuple[NDArray[np.int32], list[str]]:
    """The table's row or -1, and the table's columns that it was found by."""
    assert table.key and table.onto
    key, onto = table.stack.columns[table.key], columns[table.onto]
    rows = _rows(key, onto).astype(np.int32)[onto.codes]
    if not (names := _second_key(table, table.key, columns)):
        return rows, [table.key]
    table.second_key = names[0]
    second, theirs = table.stack.columns[names[0]], columns[names[1]]
    wanted = pd.DataFrame(
        {
            "key": np.append(key.codes, -1)[rows],
            "second": np.append(second.codes, -1)[_rows(second, theirs)][theirs.codes],
        }
    )
    known = pd.DataFrame({"key": key.codes, "second": second.codes, "row": range(len(key))})
    known = known.drop_duplicates(["key", "second"], keep="last")
    found = wanted.merge(known, how="left").row.fillna(-1).to_numpy(np.int32)
    return found, [table.key, table.second_key]


def _roles_given(name: str, part: Part) -> set[str]:
    if part == "customers":  # only a key that makes one person of several customer numbers
        return {"customer"} if header_key(name) == "customeruniqueid" else set()
    given = _MAY_GIVE.get(part, set()) & roles_of(name).keys()
    kind = money_kind(name)
    if "price" in given and not (kind and kind[0] in ("unit", "price")):
        given.remove("price")
    if part == "products" and noun_before(name, "name") and not roles_of(name):
        given.add("product")
    return given


def _new_name(written: str, table: Related, taken: list[str]) -> str:
    """A bare `name` says whose it is, and a name that is in use says where it comes from."""
    assert table.onto
    name = written
    if is_word(written, "name"):
        noun = noun_before(table.onto, "code") or table.part
        is_product = table.part == "products" and "category" not in roles_of(noun)
        name = f"{'product' if is_product else noun} {written}"
    if name in taken:
        name = f"{name} ({table.part})"
    return f"{name} ({table.stack.first.name})" if name in taken else name


def _rows(key: Column, onto: Column) -> NDArray[np.intp]:
    """For each value of `onto`, the last row that has it as its key, or -1.

    A spreadsheet may have changed the keys of one file: `00102` and `102.0` are tried as `102`.
    """
    last = np.full(len(key.values), -1)
    last[key.codes] = np.arange(len(key))
    ours, theirs = (column.values.to_pandas() for column in (key, onto))
    rows = np.full(len(theirs), -1)
    for spell in pd.Series.copy, _plainly:
        missing = rows < 0
        known = pd.Series(last, spell(ours))[last >= 0].drop("", errors="ignore")
        known = known[~known.index.duplicated(keep=False)]
        rows[missing] = spell(theirs[missing]).map(known).fillna(-1)
    return rows


def _plainly(keys: "pd.Series[str]") -> "pd.Series[str]":
    keys = keys.str.replace(products.KEPT_AS_TEXT, r"\1\2", regex=True).str.lower()
    return keys.str.replace(r"^#?0*(\d+)(?:\.0)?$", r"\1", regex=True)


def check_joined(table: Related) -> None:
    """A table that the user said to join must not be passed over."""
    file = table.stack.first
    if table.key is None and (file.own.part or file.own.key):
        raise InputError(
            f"“{file.name}” has no column whose values are found in the order lines. "
            "Choose the two columns that join them (--key), or leave it out (--part)."
        )
