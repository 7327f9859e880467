"""Any layout as one line per product bought."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading import layouts
from similarity.purchases.reading.vocabulary import roles_of
from similarity.purchases.settings import Layout
from similarity.tables import Column, Table, parse_numbers


@dataclass(frozen=True, eq=False)
class Flat:
    """Columns of equal length, and the table's row that each line came from."""

    columns: dict[str, Column]
    row: NDArray[np.intp] | None = None  # None: line i is row i
    overlong: list[int] = field(default_factory=list)

    def row_of(self, line: int) -> int:
        return line if self.row is None else int(self.row[line])


@dataclass(frozen=True, eq=False)
class Plan:
    """The columns that a layout offers, and how to load some of them."""

    names: list[str]
    load: Callable[[Sequence[str]], Flat]


def plan(table: Table, layout: Layout) -> Plan:
    if layout == "baskets":
        return Plan(["order", "product"], lambda _: _baskets(table))
    if layout != "lines":
        return _matrix(table, products_down=layout == "product-rows")
    if packing := layouts.packing(table):
        return _packed(table, packing)
    if groups := layouts.numbered(table):
        return _numbered(table, groups)

    def load(names: Sequence[str]) -> Flat:
        columns, overlong = table.columns(names)
        return Flat(columns, None, overlong)

    return Plan(table.names, load)


def _numbered(table: Table, groups: dict[str, dict[int, str]]) -> Plan:
    """`Item 1`, `Item 2`...: stack the groups, and repeat the order's own columns beside each."""
    members = {name for group in groups.values() for name in group.values()}
    numbers = sorted({number for group in groups.values() for number in group})
    naming = [stem for stem in groups if layouts.names_product(stem)]

    def load(names: Sequence[str]) -> Flat:
        stems = [stem for stem in groups if stem in names or stem in naming]
        own = [name for name in names if name in table.names and name not in groups]
        loaded, overlong = table.columns([*own, *(n for s in stems for n in groups[s].values())])
        height = len(next(iter(loaded.values())))
        blank = Column.of([""]).take(np.zeros(height, np.intp))
        parts = {s: [loaded.get(groups[s].get(n, ""), blank) for n in numbers] for s in stems}
        kept = [np.any([parts[s][i].filled for s in naming], axis=0) for i in range(len(numbers))]
        kept[0][:] = True  # a row with no product still has a line, to be accounted for
        row = np.concatenate([np.flatnonzero(some) for some in kept])
        stacked = {
            stem: Column.joined(
                [part.take(some) for part, some in zip(parts[stem], kept, strict=True)]
            )
            for stem in stems
        }
        return _spread(stacked, {name: loaded[name] for name in own}, row, overlong)

    return Plan([*groups, *_order_columns(table, members)], load)


def _packed(table: Table, packing: layouts.Packing) -> Plan:
    """Cells that hold several items: one line for each."""
    fields = list(packing.item.groupindex)

    def load(names: Sequence[str]) -> Flat:
        own = [name for name in names if name in table.names and name not in fields]
        loaded, overlong = table.columns([*own, *packing.columns])
        rows, items = [], []
        for row, texts in enumerate(
            zip(*(loaded[n].tolist() for n in packing.columns), strict=True)
        ):
            found = [m.groupdict() for text in texts for m in packing.item.finditer(text)]
            if packing.each and len(found) != sum(len(packing.each.findall(t)) for t in texts):
                raise InputError(
                    f"Row {table.number(row):,} packs its items into “{packing.columns[0]}” in a "
                    "form that cannot be unpacked. Export with one row for each item."
                )
            items += found or [dict.fromkeys(fields, "")]
            rows += [row] * (len(found) or 1)
        unpacked = {f: Column.of([html.unescape(item[f]) for item in items]) for f in fields}
        return _spread(unpacked, {n: loaded[n] for n in own}, np.array(rows, np.intp), overlong)

    return Plan([*fields, *_order_columns(table, set(packing.columns))], load)


def _order_columns(table: Table, item_columns: set[str]) -> list[str]:
    """The columns of a one-row-an-order table that its lines inherit. Totals are not among them."""
    per_line = {"product", "product_id", "quantity", "price", "returned"}
    names = [n for n in table.names if n not in item_columns]
    names = [n for n in names if "customer" in roles_of(n) or not per_line & set(roles_of(n))]
    return names if any("order" in roles_of(n) for n in names) else [*names, "order"]


def _spread(
    items: dict[str, Column], own: dict[str, Column], row: NDArray[np.intp], overlong: list[int]
) -> Flat:
    columns = {"order": _row_numbers(row)} | {n: c.take(row) for n, c in own.items()}
    return Flat(columns | items, row, overlong)


def _baskets(table: Table) -> Flat:
    row, position, product = table.grid.cells(table.start, skip=[""])
    if layouts.numbers_its_rows(table.sample):
        product = product.blanked(position == 0)
    return Flat({"order": _row_numbers(row), "product": product}, row)


def _matrix(table: Table, products_down: bool) -> Plan:
    labels = layouts.label_columns(table)
    buyer = layouts.matrix_buyer(table, products_down)
    described = [name for name in table.names[:labels] if layouts.names_product(name)]
    down = (
        table.names[:labels]
        if products_down and described
        else ["product" if products_down else buyer]
    )
    across = buyer if products_down else "product"

    def load(_: Sequence[str]) -> Flat:
        row, position, text = table.grid.cells(table.start, skip=["", "0", "0.0", "False", "false"])
        headings = Column.of(table.header)
        named = np.append(headings.filled & ~headings.matches(layouts.MARGIN), False)
        if (position >= len(headings)).any():
            raise table.overlong(row[position >= len(headings)][0])
        stray = np.flatnonzero((position >= labels) & ~headings.filled[position] & text.filled)
        if len(stray):
            raise InputError(f"Column {position[stray[0]] + 1} has values but no heading. Name it.")
        counted = (position >= labels) & named[position] & text.filled
        counted &= ~text.matches(layouts.NOTHING)
        _require_numbers(table, text.take(counted), row[counted], position[counted])
        own = table.columns(table.names[: max(labels, 1)])[0]
        # A row with no amount keeps a line of 0, so that it is accounted for.
        height = len(own[table.names[0]])
        bare = np.setdiff1d(np.flatnonzero(own[table.names[0]].filled), row[counted])
        rows = np.concatenate([row[counted], bare])
        first = min(labels, len(headings) - 1)
        sides = list(own.values()) if labels else [_row_numbers(np.arange(height))]
        sides[0] = sides[0].rewritten(layouts.MARGIN, lambda _: "Total")
        zeros = Column.of(["0"]).take(np.zeros(len(bare), np.intp))
        columns = {name: side.take(rows) for name, side in zip(down, sides, strict=False)}
        columns[across] = headings.take(np.append(position[counted], np.full(len(bare), first)))
        columns["quantity"] = Column.joined([text.take(counted), zeros])
        return Flat(columns, rows)

    return Plan([across, "quantity", *down], load)


def _require_numbers(
    table: Table, text: Column, row: NDArray[np.intp], position: NDArray[np.intp]
) -> None:
    """A cell is a part of its row, so it cannot be set aside on the receipt."""
    unread = np.isnan(parse_numbers(text, "", "point")) & np.isnan(parse_numbers(text, "", "comma"))
    for i in np.flatnonzero(unread)[:1]:
        raise InputError(
            f"Row {table.number(row[i]):,} has “{text[i][:40]}” under "
            f"“{table.names[position[i]]}”, "
            "where a matrix needs a number. Correct it, or choose another layout (--layout)."
        )


def _row_numbers(row: NDArray[np.intp]) -> Column:
    """Counted among the rows that have lines, so that titles and gaps change nothing."""
    distinct, places = np.unique(row, return_inverse=True)
    return Column.of([str(n + 1) for n in range(len(distinct))]).take(places)
