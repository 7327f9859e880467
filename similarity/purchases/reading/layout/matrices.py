"""A matrix either way round: pivot tables, and one-hot baskets."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading.layout.flat import Flat, Plan, row_numbers
from similarity.purchases.reading.vocabulary import cells, names_product, roles_of
from similarity.tables import Column, Table, is_number, listed, parse_numbers

_MARGIN = cells("total") + "|^All$"
_NOTHING = cells("missing")
_KEY = re.compile(r"([\W_]id|[a-z]I[dD])$")
_BUYER = re.compile(r".+@.+|(c|u|t|cust|customer|client|kunde|user|order|basket)[ _-]?\d+", re.I)


def fits(table: Table) -> bool:
    """Nearly all numbers, under headings that are not the names of measures such as Price."""
    labels = _labels(table)
    headings = [name for place, name in enumerate(table.header) if name and place not in labels]
    measures = sum(
        bool(roles_of(name).keys() - {"customer"} or _KEY.search(name)) for name in headings[:200]
    )
    if len(headings) < 2 or measures > len(headings) / 10 or len(labels) > 4:
        return False
    if len({len(row) for row in table.grid.head if any(row)}) > 2 and is_number(table.header[0]):
        return False  # baskets of numeric codes
    sides = [row[labels[0]] for row in table.sample if row[labels[0]]] if labels else []
    return len(set(sides)) == len(sides) or (
        len(labels) > 1 and names_product(table.header[labels[0]])
    )


def products_down(table: Table) -> bool:
    """By the corner's word; failing that, buyers are on the side that looks more like them."""
    if not (labels := _labels(table)):
        return False
    corner = table.header[labels[0]]
    for row in table.sample[:1]:  # pandas names the rows in a line of its own
        corner = row[0] if roles_of(row[0]) and not any(row[1:]) else corner
    if names_product(corner) != bool(roles_of(corner).keys() & {"customer", "order"}):
        return names_product(corner)

    def buyerlike(side: Sequence[str]) -> int:
        most = len(side) / 2
        named = sum(bool(_BUYER.fullmatch(label[:200])) for label in side) > most
        return 2 if named else sum(map(is_number, side)) > most

    across = [name for place, name in enumerate(table.header) if place not in labels]
    return buyerlike([row[labels[0]] for row in table.sample]) <= buyerlike(across)


def plan(table: Table, products: bool) -> Plan:
    """`products` says that each row is one."""
    labels = _labels(table)
    names, buyer = [table.names[place] for place in labels], _buyer(table, labels, products)
    # The role that each label column plays, by the name that it is offered under.
    down = {n: n for n in names if products and roles_of(n) and "customer" not in roles_of(n)}
    if not any(map(names_product, down)):
        down |= {"product" if products else buyer: names[0] if names else ""}
    across = buyer if products else "product"

    def load(_: Sequence[str]) -> Flat:
        row, position, text = _amounts(table, labels, products)
        sides = table.columns(names or table.names[:1])[0]
        first = next(iter(sides.values()))
        bare = np.setdiff1d(np.flatnonzero(first.filled), row)  # a line of 0 accounts for these
        rows = np.concatenate([row, bare])
        sides[""] = row_numbers(np.arange(len(first)))
        columns = {
            role: sides[name].rewritten("^All$", lambda _: "Total").take(rows)
            for role, name in down.items()
        }
        any_column = next(place for place in range(len(table.header) + 1) if place not in labels)
        headings = Column.of([*table.header, ""])
        columns[across] = headings.take(np.append(position, np.full(len(bare), any_column)))
        columns["quantity"] = Column.joined([text, Column.of(["0"] * len(bare))])
        return Flat(columns, rows)

    notes = []
    if not labels or not roles_of(names[0]):
        notes.append(
            f"Read as a matrix with {'a product' if products else f'one {buyer}'} in each row. "
            "If it is the other way round, set Layout (--layout)."
        )
    if ignored := [name for name in names if name not in down.values()]:
        notes.append(f"Left out of the matrix, as they hold text: {listed(ignored)}.")
    return Plan([across, "quantity", *down], load, tuple(notes), down.get("order") == "")


def _labels(table: Table) -> list[int]:
    """The columns that say what the rows are. One-hot baskets may have none."""
    texts = []
    for place, column in enumerate(zip(*table.sample[:50], strict=False)):
        filled = [cell for cell in column if cell and not re.match(_NOTHING, cell, re.I)]
        index = place < len(table.header) and not table.header[place] and len(set(filled)) > 2
        if sum(map(is_number, filled)) < len(filled) / 2 or (
            index and len(set(filled)) == len(filled)
        ):
            texts.append(place)
    corner, firsts = table.header[0], [row[0] for row in table.sample]
    identifiers = not texts and (len(set(firsts)) == len(firsts) > 2 or not any(firsts))
    if not corner or roles_of(corner) or 1 in texts or identifiers:
        return sorted({0, *texts})
    return texts


def _buyer(table: Table, labels: list[int], products: bool) -> str:
    """Whether the matrix's other side holds customers or orders."""
    if products or not labels:
        return "customer" if products else "order"
    corner = roles_of(table.header[labels[0]])
    numbers = parse_numbers(Column.of([row[labels[0]] for row in table.sample[:9]]), "", "point")
    counted = numbers[np.isfinite(numbers)][:3].tolist() in ([0, 1, 2], [1, 2, 3])
    return "order" if "customer" not in corner and ("order" in corner or counted) else "customer"


def _amounts(
    table: Table, labels: list[int], products: bool
) -> tuple[NDArray[np.intp], NDArray[np.intp], Column]:
    """Row, position and text of each cell that holds an amount. A cell is only a part of its
    row, and cannot be set aside on the receipt, so a wrong one stops the reading."""
    row, position, text = table.grid.cells(table.start, skip=["", "0", "0.0", "False", "false"])
    headings = Column.of(table.header)
    for stray in row[(position >= len(headings)) & text.filled][:1]:
        raise table.overlong(stray)
    margins = np.flatnonzero(headings.matches(_MARGIN + r"|^total\b" * products))
    kept = text.filled & ~text.matches(_NOTHING) & ~np.isin(position, [*labels, *margins])
    row, position, text = row[kept], position[kept], text.take(kept)
    for place in position[~headings.filled[position]][:1]:
        raise InputError(f"Column {place + 1} has values but no heading. Name it.")
    point, comma = (parse_numbers(text, "", mark) for mark in ("point", "comma"))
    for i in np.flatnonzero(np.isnan(point) & np.isnan(comma))[:1]:
        raise InputError(
            f"Row {table.number(row[i]):,} has “{text[i][:40]}” under "
            f"“{table.names[position[i]]}”, "
            "where a matrix needs a number. Correct it, or choose another layout (--layout)."
        )
    return row, position, text
