"""Tell from a table's first rows how it is laid out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from similarity.purchases.reading.roles import candidates, heading_column
from similarity.purchases.reading.vocabulary import DATA, DOUBTFUL, cells, roles_of
from similarity.purchases.settings import Layout
from similarity.tables import Table, header_key, is_number

MARGIN = cells("total") + "|^All$"
NOTHING = cells("missing")
_NUMBERED = re.compile(r"(.*?)[\s_#.-]*(\d{1,3})(?:[\s_:.-]+(\D+))?")
_BUYER = re.compile(r".+@.+|(c|u|t|cust|customer|client|kunde|user|order|basket)[ _-]?\d+", re.I)


@dataclass(frozen=True)
class Packing:
    columns: list[str]
    item: re.Pattern[str]
    each: re.Pattern[str] | None = None


def guess_layout(table: Table) -> Layout:
    found = candidates(table.names)
    product = "product" in found or "product_id" in found
    buyers = [n for n in found.get("customer", []) + found.get("order", []) if not names_product(n)]
    if (product and (buyers or heading_column(table))) or packing(table) or numbered(table):
        return "lines"
    if _is_matrix(table):
        return "product-rows" if _products_down(table) else "buyer-rows"
    rows = [[cell for cell in row if cell] for row in table.grid.head if any(row)]
    return "baskets" if len(found) < 2 and _are_baskets(rows) else "lines"


def names_product(name: str) -> bool:
    return not {"product", "product_id"}.isdisjoint(roles_of(name))


def numbered(table: Table) -> dict[str, dict[int, str]]:
    """Repeated groups of item columns: `Item Name` → 1 → `Item Name #1`."""
    groups: dict[str, dict[int, str]] = defaultdict(dict)
    for name in table.names:
        if (m := _NUMBERED.fullmatch(name[:100])) and roles_of(
            stem := f"{m[1]} {m[3] or ''}".strip()
        ):
            groups[stem][int(m[2])] = name
    per_line = {"product", "product_id", "quantity", "price", "category"}
    groups = {
        s: group for s, group in groups.items() if len(group) > 1 and per_line & set(roles_of(s))
    }
    naming = [
        stem for stem in groups if min(roles_of(stem).values()) < DOUBTFUL and names_product(stem)
    ]
    if not naming:
        return {}
    # `product_1, product_2` over small numbers is a matrix.
    places = [table.names.index(name) for name in groups[naming[0]].values()]
    values = [row[place] for row in table.sample for place in places if row[place]]
    amounts = sum(is_number(v) and not re.fullmatch(r"\d{3,}", v) for v in values)
    return {} if len(groups) == 1 and amounts > len(values) / 2 else groups


def packing(table: Table) -> Packing | None:
    """How whole orders are packed into cells, if they are."""
    sample = dict(zip(table.names, zip(*table.sample, strict=False), strict=False))
    for known in DATA["packed"]:
        names = [name for name in sample if re.fullmatch(known["columns"], header_key(name))]
        if any(re.search(known["each"], cell) for name in names for cell in sample[name]):
            return Packing(names, re.compile(known["item"], re.DOTALL), re.compile(known["each"]))
    for name in candidates(list(sample)).get("product", [])[:1]:
        for mark in "|;,\n":  # a plain list: Mug, Teapot
            item = re.compile(rf"""[\s\['"]*(?P<product>[^{mark}]+?)['"\]]*(?:[{mark}]|$)""")
            lists = [item.findall(cell) for cell in sample[name] if len(cell) < 2000]
            several = sum(len(items) > 1 for items in lists) >= len(lists) / 4
            if several and _wander(lists) >= 0.5:
                return Packing([name], item)
    return None


def label_columns(table: Table) -> int:
    """How many columns of a matrix say what its rows are. One-hot baskets may have none."""
    corner = table.header[0]
    flags = {row[0].casefold() for row in table.sample} <= {"0", "1", "true", "false", ""}
    if flags and corner and not roles_of(corner):
        return 0
    return next((i for i in range(1, len(table.header)) if not _is_label(table, i)), 1)


def matrix_buyer(table: Table, products_down: bool) -> str:
    """Whether the matrix's other side holds customers or orders."""
    corner = roles_of(table.header[0])
    if products_down or "customer" in corner:
        return "customer"
    counted = [row[0] for row in table.sample[:3]] in (["0", "1", "2"], ["1", "2", "3"])
    return "order" if "order" in corner or counted or not label_columns(table) else "customer"


def numbers_its_rows(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each basket starts with its own number, before products that have names."""
    firsts = [row[0] for row in rows]
    distinct = len(set(firsts)) == len(firsts) and all(
        re.fullmatch(r"\D{0,6}\d+", c) for c in firsts
    )
    return distinct and not {cell for row in rows for cell in row[1:]} & set(firsts)


def _is_label(table: Table, place: int) -> bool:
    roles = roles_of(table.header[place]).keys() & {"product", "product_id", "category", "customer"}
    return bool(roles) and not all(is_number(row[place] or "0") for row in table.sample)


def _is_matrix(table: Table) -> bool:
    labels = label_columns(table)
    headings = [name for name in table.header[labels:] if name]
    measures = sum(bool(roles_of(name).keys() - {"customer"}) for name in headings[:200])
    rows = [row for row in table.sample[:50] if any(row[labels:])]
    values = [cell for row in rows for cell in row[labels:200] if cell]
    numbers = sum(is_number(cell) or bool(re.match(NOTHING, cell, re.I)) for cell in values)
    sides = [row[0] for row in table.sample if row[0]]
    distinct = not labels or roles_of(table.header[0]) or len(set(sides)) == len(sides)
    ragged = len({len(row) for row in table.grid.head if any(row)}) > 2
    fits = len(headings) > 1 and measures <= len(headings) / 10 and distinct
    return bool(
        fits and numbers > 0.8 * len(values) and not (ragged and is_number(table.header[0]))
    )


def _products_down(table: Table) -> bool:
    """By the corner's word; failing that, buyers are on the side that looks more like them."""
    corner, labels = roles_of(table.header[0]), label_columns(table)
    product, buyer = names_product(table.header[0]), "customer" in corner or "order" in corner
    if not labels or product != buyer:
        return bool(labels) and product

    def buyerlike(side: Sequence[str]) -> int:
        most = len(side) / 2
        named = sum(bool(_BUYER.fullmatch(label[:200])) for label in side) > most
        return 2 if named else sum(label.removesuffix(".0").isdigit() for label in side) > most

    return buyerlike([row[0] for row in table.sample]) <= buyerlike(table.header[labels:])


def _are_baskets(rows: list[list[str]]) -> bool:
    """Products turn up in any position, where a table keeps each kind of value to its column."""
    words = [[cell for cell in row if not is_number(cell)] for row in rows]
    ragged = len({len(row) for row in rows}) > 2
    return _wander(rows) >= 0.05 if ragged else _wander(words) >= 0.2


def _wander(rows: Sequence[Sequence[str]]) -> float:
    """The share of cells whose value is also found in another position."""
    places: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        for place, cell in enumerate(row):
            places[cell].add(place)
    flags = [len(places[cell]) > 1 for row in rows for cell in row]
    return sum(flags) / max(len(flags), 1)
