"""Decide which lines are the same product, the same customer and the same order."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from similarity.purchases.reading.vocabulary import cells
from similarity.tables import Column

Codes = NDArray[np.int32]
_CODED_NAME = r"^\[([^\]]+)\] +(.+)$"  # [00102] Paper Filters
KEPT_AS_TEXT = r"""^(?:'(\d.*)|="(.*)")$"""  # how exports guard a code's zeros from Excel


def products(
    code: Column | None, name: Column | None, category: Column | None, merge_names: bool
) -> tuple[pd.DataFrame, Codes]:
    """Each product's `id`, `name` and `category`, sorted by id, and each line's row there or -1.

    The id is the code. A line with none takes its name's one code from elsewhere, or the name.
    """
    name = name and name.rewritten(r"[\t\r\n]", lambda text: " ".join(text.split()))
    if name is not None and code is None and name.matches(_CODED_NAME).any():
        code = name.rewritten("", lambda text: m[1] if (m := re.match(_CODED_NAME, text)) else "")
        name = name.rewritten(_CODED_NAME, lambda text: re.sub(_CODED_NAME, r"\2", text))
    given = [column for column in (code, name) if column is not None]
    line: NDArray[Any] = given[0].codes  # each line's pair of a code and a name
    left = right = np.arange(len(given[0].values))
    if code is not None and name is not None:
        line, pairs = pd.factorize(code.codes.astype(np.int64) * len(name.values) + name.codes)
        left, right = np.divmod(pairs, len(name.values))
    seen = pd.DataFrame(
        {
            "code": "" if code is None else code.values.take(left).to_pandas(),
            "name": "" if name is None else name.values.take(right).to_pandas(),
            "lines": np.bincount(line, minlength=len(left)),
        }
    ).query("lines > 0")

    seen["code"] = seen.code.str.replace(KEPT_AS_TEXT, r"\1\2", regex=True)
    placeholder = seen.code.str.match(cells("missing") + "|^0$", case=False)
    seen.loc[placeholder & (seen.code == seen.name) & (seen.code != "0"), ["code", "name"]] = ""
    seen.loc[placeholder & (seen.groupby("code").name.transform("nunique") > 1), "code"] = ""
    seen["id"] = seen.code
    if (bare := seen.code == "").any():
        spelling = folded(seen.name)
        codes = seen.code[~bare & (seen.name != "")].groupby(spelling).agg(["first", "nunique"])
        borrowed = spelling[bare].map(codes["first"][codes["nunique"] == 1])
        commonest = spelling[bare].map(
            _commonest(spelling[bare], seen.name[bare], seen.lines[bare])
        )
        seen.loc[bare, "id"] = borrowed.astype("str").fillna(commonest.astype("str")).fillna("")
    if not merge_names:
        several = (seen.groupby("id").name.transform("nunique") > 1) & (seen.name != "")
        seen.loc[several, "id"] = (seen.id + " " + seen.name).where(~bare, seen.name)

    seen = seen[seen.id != ""]
    number, ids = pd.factorize(seen.id, sort=True)
    rows = np.full(len(left), -1, np.int32)
    rows[seen.index] = number
    product = rows[line]
    table = pd.DataFrame({"id": ids}, dtype="str")
    table["name"] = (
        table.id.map(_commonest(seen.id, seen.name, seen.lines)).astype("str").fillna(table.id)
    )
    table["category"] = "" if category is None else _categories(product, category, len(ids))
    return table.assign(parent="", parent_name="").astype("str"), product


def folded(names: "pd.Series[str]") -> "pd.Series[str]":
    """Names without letter case or doubled spaces. What looks like a code stays as it is."""
    code = names.str.match(r"^(?:[^\s@]*\d[^\s@]*|.{0,2})$")
    return names.where(code, names.str.lower().str.replace(r"\s+", " ", regex=True))


def customers(column: Column, has_orders: bool) -> Column:
    """Guests become blank, and one address or name in two letter cases becomes one customer."""
    guests = column.matching(cells("guest", "missing"))
    if not has_orders and guests.any():  # in a list numbered 0, 1, 2... the 0 is a customer
        zero, one = (pc.index(column.values, digit).as_py() for digit in "01")
        lines = np.bincount(column.codes, minlength=len(guests))
        if zero > 0 and one > 0 and lines[zero] <= lines[~guests][1:].max():
            guests = guests & (np.arange(len(guests)) != zero)
    column = column.blanked(guests[column.codes]) if guests.any() else column
    if not column.matching(r"[\s@]|^\D{3,}$").any():
        return column
    text = column.values.to_pandas()
    usual = text.groupby(folded(text)).transform("min")
    return column if usual.equals(text) else Column.of(pa.array(usual)).take(column.codes)


def orders(column: Column, dates: NDArray[Any] | None, sold: NDArray[np.bool_]) -> Column:
    """NULL is no order, and numbers that start again each day get the day added."""
    column = column.blanked(column.matches(cells("missing")))
    if dates is None:
        return column
    codes, sold = column.codes, sold & column.filled & ~np.isnat(dates)
    # A line with the number and date of the one above adds nothing, so it is passed over.
    sold[1:] &= ~(sold[:-1] & (codes[1:] == codes[:-1]) & (dates[1:] == dates[:-1]))
    rows = np.flatnonzero(sold)
    numbers, days = codes[rows], dates[rows].astype("M8[D]")
    day = np.zeros(len(column.values), days.dtype)
    day[numbers] = days
    reused = np.unique(numbers[day[numbers] != days])
    if len(reused) < 2 or len(reused) <= np.count_nonzero(np.bincount(codes)) / 2:
        return column
    text = column.values.take(codes).to_pandas() + " " + dates.astype("M8[D]").astype(str)
    return Column.of(pa.array(text)).blanked(~column.filled)


def buyers(customer: Column | None, order: Column | None) -> tuple[Codes | None, Codes | None, Any]:
    """Codes for customers and orders, and the label of each order code.

    A line with no order number is an order of its own. A number that two customers share is two
    orders. Each guest's order is a customer of its own, numbered after the named ones.
    """
    numbers, labels = None, None
    if order is not None:
        numbers = _numbered_on(order, None)
        label = np.arange(numbers.max(initial=0) + 1)
        label[len(order.values) :] = 0
        if customer is not None:
            owner = np.zeros(len(label), np.int32)
            owner[numbers] = customer.codes
            if (owner[numbers] != customer.codes).any():
                split, pairs = pd.factorize(numbers.astype(np.int64) << 32 | customer.codes)
                both = (
                    order.values.take(label[pairs >> 32]),
                    customer.values.take(pairs & 0xFFFFFFFF),
                )
                labels = pc.binary_join_element_wise(*both, pa.scalar(" ", both[0].type))
                numbers = split.astype(np.int32)
        if labels is None:
            labels = order.values if order.filled.all() else order.values.take(label)
    if customer is None:
        return None, numbers, labels
    return _numbered_on(customer, numbers), numbers, labels


def _numbered_on(column: Column, groups: Codes | None) -> Codes:
    """The column's codes, with a new code for each group of its blank rows, or for each one."""
    blank = ~column.filled
    if not blank.any():
        return column.codes
    codes = column.codes.copy()
    new = np.arange(blank.sum()) if groups is None else pd.factorize(groups[blank])[0]
    codes[blank] = len(column.values) + new
    return codes


def _commonest(
    keys: "pd.Series[Any]", texts: "pd.Series[str]", lines: "pd.Series[int]"
) -> "pd.Series[str]":
    """Each key's most frequent text that is not blank; of equals, the first in the alphabet."""
    votes = pd.DataFrame({"key": keys, "text": texts, "lines": lines})[texts != ""]
    if votes.key.duplicated().any():
        votes = votes.groupby(["key", "text"], as_index=False).sum()
        votes = votes.sort_values(["lines", "text"], ascending=[False, True]).drop_duplicates("key")
    return votes.set_index("key").text


def _categories(product: Codes, category: Column, count: int) -> "pd.Series[str]":
    category = category.blanked(category.matches(cells("missing")))
    votes = pd.Series(product.astype(np.int64) << 32 | category.codes).value_counts()
    pairs = votes.index.to_numpy()
    texts = category.values.take(pairs & 0xFFFFFFFF).to_pandas()
    found = _commonest(pd.Series(pairs >> 32), texts, pd.Series(votes.to_numpy()))
    return found.reindex(range(count), fill_value="")
