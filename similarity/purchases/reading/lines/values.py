"""The dates and quantities of a stack's lines. Each file may write them its own way."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.reading.columns.assign import Assigned
from similarity.purchases.reading.columns.stack import Stack
from similarity.purchases.reading.files import naming
from similarity.purchases.reading.lines.carry import Fields
from similarity.purchases.reading.vocabulary import cells
from similarity.tables import (
    Column,
    date_order,
    decimal_marks,
    parse_dates,
    parse_numbers,
)
from similarity.tables.numbers import rough_numbers

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]


def agreed_date_order(tables: Sequence[Assigned]) -> str | None:
    """The day-month order of all the files that settle one, for a file whose own dates do not."""
    dated = [table for table in tables if "date" in table.found]
    if sum(len(table.stack.pieces) for table in dated) < 2:
        return None
    orders = {
        date_order(column)
        for table in dated
        for _, column in table.stack.by_file(table.stack.columns[table.found["date"][0]])
    } - {None}
    return orders.pop() if len(orders) == 1 else None


def dates(
    stack: Stack, column: Column, lent: str | None
) -> tuple[NDArray[np.datetime64], list[str]]:
    """NaT where a line has none that can be trusted, and notes on why."""
    parts, notes = [], []
    for file, own in stack.by_file(column):
        times, note = parse_dates(own, file.reading.file.dates)
        if times is None and lent:
            times, note = parse_dates(own, lent)
        parts.append(np.full(len(own), "NaT", "M8[s]") if times is None else times)
        if note:
            notes.append(f"In “{file.name}”: {note}" if stack.named else note)
    return _end_to_end(parts), notes


def numbers(stack: Stack, column: Column, what: str, beside: Sequence[Column] = ()) -> Numbers:
    """Where a file's column cannot settle its decimal mark, the columns `beside` it may."""
    parts = []
    for piece, (file, own) in zip(stack.pieces, stack.by_file(column), strict=True):
        others = [other.take(piece.span) for other in beside if own.matching("[.,]").any()]
        marks = {mark for other in others for mark in decimal_marks(other)}
        hint = marks.pop() if len(marks) == 1 else file.table.grid.decimal
        with naming(file.name if stack.named else None):
            parts.append(parse_numbers(own, what, file.reading.file.decimal, hint))
    return _end_to_end(parts)


def quantities(table: Assigned, fields: Fields, items: Mask) -> tuple[Numbers, Numbers]:
    """As written, or 1 where the file has none; and less what the line says was returned."""
    stack = table.stack
    prices = [stack.columns[name] for name in table.prices]

    def read(column: Column) -> Numbers:
        return numbers(stack, column.blanked(~items), "The quantity column", prices)

    written = read(fields["quantity"][0]) if "quantity" in fields else np.ones(len(stack))
    left = written
    for column in fields.get("returned", []):
        left = left - np.minimum(np.abs(np.nan_to_num(read(column))), left.clip(0))
    return written, left


def marked_as_returns(table: Assigned, fields: Fields, price: str | None) -> Mask:
    """By the kind of line, or by money that is negative."""
    marked = np.zeros(len(table.stack), dtype=bool)
    for kind in fields.get("kind", []):
        marked |= kind.matches(cells("return"))
    for name in [price] if price else table.prices[:1]:
        column = table.stack.columns[name]
        signed = np.flatnonzero(column.matches("[-−–(]"))
        written = column.take(signed).compact()
        marked[signed] |= rough_numbers(written) < 0
    return marked


def _end_to_end(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
