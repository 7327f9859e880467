"""Look up what related tables say of each line's order, product and customer.

A line takes one row of a related table or none, so a join never multiplies lines.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.reading.columns import roles
from similarity.purchases.reading.columns.keys import (
    FILE,
    PART_OF,
    Related,
    best_link,
    identifies,
    rows_by_key,
    second_key,
    subject_by_columns,
)
from similarity.purchases.reading.options import Part
from similarity.purchases.reading.vocabulary import (
    is_word,
    may_be_sold,
    money_kind,
    noun_before,
    roles_of,
)
from similarity.tables import Column, header_key

_MAY_GIVE: dict[Part, set[str]] = {
    "orders": {"customer", "date", "status", "cancelled", "kind", "currency", "store"},
    "products": {"product", "category", "price", "currency", "parent_product", "option"},
}
"""A product's status cancels no order, and a customer's first day is no order's date."""


@dataclass(frozen=True, eq=False)
class Joined:
    """The columns that the lines gain, and the roles that each may take."""

    columns: dict[str, Column] = field(default_factory=dict)
    offered: roles.Roles = field(default_factory=dict)
    origin: dict[str, Part] = field(default_factory=dict)


def join(own: dict[str, Column], tables: list[Related]) -> Joined:
    """The best link first, so that lines lead to orders, and those to customers."""
    joined, waiting = Joined(), list(tables)
    while True:
        columns = own | joined.columns
        links = [(link, table) for table in waiting if (link := best_link(table, columns))]
        if not links:
            return joined
        (_, key, onto), table = max(links, key=lambda pair: pair[0][0])
        waiting.remove(table)
        table.key, table.onto = key, onto
        table.part = table.stack.first.own.part or _part(table, onto, list(own), joined)
        _look_up(table, columns, joined)


def _part(table: Related, onto: str, own: list[str], joined: Joined) -> Part:
    if subject := identifies(onto):
        return PART_OF[subject]
    lacks_product = "product" not in map(identifies, own)
    names, noun = table.stack.first.written.names, noun_before(onto, "code")
    titled = noun and may_be_sold(noun) and any(is_word(name, "name") for name in names)
    about_products = titled or subject_by_columns(names) == "product"
    if joined.origin.get(onto) == "products" or (lacks_product and about_products):
        return "products"
    return "details"


def _look_up(table: Related, columns: dict[str, Column], joined: Joined) -> None:
    assert table.key and table.onto
    onto = columns[table.onto]
    rows, keys = _row_of_each_line(table, columns)
    table.used[rows[rows >= 0]] = True
    table.unmatched.update(onto.take(rows < 0).compact().values[1:].to_pylist())
    differing = table.distinct_rows.drop(columns=FILE).drop_duplicates()
    differing = differing.loc[differing[table.key] > 0, keys]
    table.repeated = differing[differing.duplicated()][table.key].nunique()

    if table.part == "products" and table.onto not in joined.columns and not identifies(table.onto):
        joined.offered.setdefault("product_id", []).append(table.onto)
    for written, column in table.stack.columns.items():
        same_key = written == table.key and identifies(written) == identifies(table.onto)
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
    rows = rows_by_key(key, onto).astype(np.int32)[onto.codes]
    if not (names := second_key(table, table.key, columns)):
        return rows, [table.key]
    table.second_key = names[0]
    second, theirs = table.stack.columns[names[0]], columns[names[1]]
    wanted = pd.DataFrame(
        {
            "key": np.append(key.codes, -1)[rows],
            "second": np.append(second.codes, -1)[rows_by_key(second, theirs)][theirs.codes],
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
