"""One row an order, with its items in numbered columns or packed into cells."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading.layout.baskets import wandering
from similarity.purchases.reading.layout.flat import Flat, Plan, row_numbers
from similarity.purchases.reading.roles import candidates
from similarity.purchases.reading.vocabulary import DATA, DOUBTFUL, names_product, roles_of
from similarity.tables import Column, Table, header_key, is_number

_NUMBERED = re.compile(r"(.*?)[\s_#.-]*(\d{1,3})(?:[\s_:.-]+(\D+))?")
_COUNT = r"(?P<quantity>\d{1,6}) ?[xX×] "
_OF_A_LINE = {"product", "product_id", "quantity", "price", "category", "returned"}
Groups = dict[str, dict[int, str]]


def plan(table: Table) -> Plan | None:
    """None where each row is already one line."""
    sample = dict(zip(table.names, zip(*table.sample, strict=False), strict=False))
    for known in DATA["packed"]:
        names = [name for name in sample if re.fullmatch(known["columns"], header_key(name))]
        if any(re.search(known["each"], cell) for name in names for cell in sample[name]):
            return _packed(table, names, re.compile(known["item"], re.DOTALL), known["each"])
    if groups := _groups(sample):
        return _numbered(table, groups)
    for name in candidates(list(sample)).get("product", [])[:1]:
        plural = header_key(name) in ("items", "products")
        for mark in "|;,\n":  # a plain list: Mug, Teapot
            cells = [cell for cell in sample[name] if mark in cell]
            if len(cells) < len(sample[name]) / 4:
                continue
            item = _listed(mark, counted=all(re.match(_COUNT, cell) for cell in cells))
            lists = [[m["product"] for m in item.finditer(cell)] for cell in cells]
            if wandering(lists) >= 0.4 or (plural and len(set(map(len, lists))) > 2):
                return _packed(table, [name], item, None)
    return None


def _listed(mark: str, counted: bool) -> re.Pattern[str]:
    """One item of a list, which may be written as Python does, or with counts: `2 x Bread`."""
    name = rf"""(?P<product>[^{mark}]{{1,300}}?)"""
    if counted:
        return re.compile(rf"{_COUNT}{name}(?:{mark}|$)")
    return re.compile(
        rf"""(?:^[\[{{]|^\((?=['"]))?\s*(['"]?){name}\1(?:{mark}|(?<=['"])\)$|[\]}}]?$)"""
    )


def _groups(sample: dict[str, tuple[str, ...]]) -> Groups:
    """Repeated columns: `Item Name` → 1 → `Item Name #1`."""
    groups: Groups = defaultdict(dict)
    for name in sample:
        if found := _NUMBERED.fullmatch(name[:100]):
            groups[f"{found[1]} {found[3] or ''}".strip()][int(found[2])] = name
    groups = {s: g for s, g in groups.items() if {1, 2} <= set(g) and _OF_A_LINE & set(roles_of(s))}
    naming = [s for s in groups if names_product(s) and min(roles_of(s).values()) < DOUBTFUL]
    if not naming or (len(groups) > 1 and any("quantity" in roles_of(stem) for stem in groups)):
        return groups if naming else {}
    others = candidates(
        [n for n in sample if not any(n in group.values() for group in groups.values())]
    )
    if "product_id" in others or "quantity" in others:  # two lines of one item's description
        return {}
    values = [cell for name in groups[naming[0]].values() for cell in sample[name] if cell]
    codes = "order" in others or "customer" not in others
    amounts = sum(is_number(v) and not (codes and re.fullmatch(r"\d{3,}", v)) for v in values)
    return {} if amounts > len(values) / 2 else groups  # `product_1, product_2` over amounts


def _numbered(table: Table, groups: Groups) -> Plan:
    """Stack the groups, and repeat the order's own columns beside each."""
    members = {name for group in groups.values() for name in group.values()}
    numbers = sorted({number for group in groups.values() for number in group})
    naming = [stem for stem in groups if names_product(stem)]

    def load(names: Sequence[str]) -> Flat:
        stems = [stem for stem in groups if stem in names or stem in naming]
        own = [name for name in names if name in table.names and name not in groups]
        loaded, overlong = table.columns([*own, *(n for s in stems for n in groups[s].values())])
        blank = Column.of([""]).take(np.zeros(len(next(iter(loaded.values()))), np.intp))
        parts = {s: [loaded.get(groups[s].get(n, ""), blank) for n in numbers] for s in stems}
        kept = [np.any([parts[s][i].filled for s in naming], axis=0) for i in range(len(numbers))]
        kept[0][:] = True  # a row with no product still has a line, to be accounted for
        row = np.concatenate([np.flatnonzero(some) for some in kept])
        items = {s: Column.joined(list(map(Column.take, parts[s], kept))) for s in stems}
        return _spread(items, {name: loaded[name] for name in own}, row, overlong)

    names = [*groups, *_order_columns(table, members)]
    return Plan(names, load, numbers_rows=_numbers_rows(table, names))


def _packed(table: Table, columns: list[str], item: re.Pattern[str], each: str | None) -> Plan:
    """A line for each match of `item`. There must be one for each match of `each`."""
    fields = list(item.groupindex)

    def load(names: Sequence[str]) -> Flat:
        own = [name for name in names if name in table.names and name not in [*fields, *columns]]
        loaded, overlong = table.columns([*own, *columns])
        rows, found = [], []
        for row, texts in enumerate(zip(*(loaded[n].tolist() for n in columns), strict=True)):
            matches = [m.groupdict() for text in texts for m in item.finditer(text)]
            if each and len(matches) != sum(len(re.findall(each, text)) for text in texts):
                raise InputError(
                    f"Row {table.number(row):,} packs its items into “{columns[0]}” in a form "
                    "that cannot be unpacked. Export with one row for each item."
                )
            found += matches or [dict.fromkeys(fields, "")]
            rows += [row] * (len(matches) or 1)
        items = {f: Column.of([html.unescape(match[f]) for match in found]) for f in fields}
        return _spread(items, {n: loaded[n] for n in own}, np.array(rows, np.intp), overlong)

    notes = [f"The cells of “{columns[0]}” were taken for lists of products."] * (each is None)
    names = [*fields, *_order_columns(table, set(columns))]
    return Plan(names, load, tuple(notes), _numbers_rows(table, names))


def _numbers_rows(table: Table, offered: list[str]) -> bool:
    return "order" in offered and "order" not in table.names


def _order_columns(table: Table, item_columns: set[str]) -> list[str]:
    """The columns that an order's lines inherit. Its total quantity is not among them."""
    names = [name for name in table.names if name not in item_columns]
    names = [n for n in names if "customer" in roles_of(n) or not _OF_A_LINE & set(roles_of(n))]
    return names if "order" in candidates(names) else [*names, "order"]


def _spread(
    items: dict[str, Column], own: dict[str, Column], row: NDArray[np.intp], overlong: list[int]
) -> Flat:
    inherited = {name: column.take(row) for name, column in own.items()}
    return Flat({"order": row_numbers(row)} | inherited | items, row, overlong)
