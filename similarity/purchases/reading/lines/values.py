"""The dates, quantities and amounts of a stack's lines. Each file may write them its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading.columns.assign import Assigned
from similarity.purchases.reading.columns.stack import Stack
from similarity.purchases.reading.files import naming
from similarity.purchases.reading.lines import money
from similarity.purchases.reading.lines.carry import Fields
from similarity.purchases.reading.vocabulary import cells
from similarity.tables import (
    Column,
    currency_signs,
    date_order,
    decimal_marks,
    parse_dates,
    parse_numbers,
)

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
EVIDENCE = 50_000  # lines that the guesses about money are made from


@dataclass(frozen=True, eq=False)
class Amounts:
    choice: money.Choice
    values: Numbers | None = None  # of the whole line, and never negative
    currency: Column | None = None
    discount: str | None = None
    note: str = ""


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
        marked[signed] |= np.fmin(*(parse_numbers(written, "", m) for m in ("point", "comma"))) < 0
    return marked


def amounts(table: Assigned, fields: Fields, items: Mask, quantity: Numbers) -> Amounts:
    """Each line's money after its discount, for the quantity as written."""
    stack = table.stack
    if not table.prices:
        return Amounts(money.Choice())
    sales = _sales(fields, items, quantity)
    in_evidence = np.zeros(len(stack), dtype=bool)
    in_evidence[sales.index] = True
    beside = [stack.columns[name] for name in table.prices]

    def read(name: str, lines: Mask) -> Numbers:
        return numbers(stack, stack.columns[name].blanked(~lines), f"“{name}”", beside)

    per = stack.first.reading.price_per
    choice = money.choose(table.prices, lambda n: read(n, in_evidence)[sales.index], sales, per)
    if choice.column is None:
        return Amounts(choice)
    currency = _currency(table, fields, choice.column)
    chosen = stack.first.reading.columns.discount is not None
    try:
        values = np.abs(read(choice.column, items))
        discounts = table.discounts if chosen or not choice.is_net else []
        taken = {name: np.abs(read(name, items)) for name in discounts}
    except InputError as error:
        return Amounts(money.Choice(note=f"No money is shown. {error}"))
    if choice.per == "unit":
        values *= np.abs(quantity)
    for name, off in taken.items():
        on_sales = pd.Series(off[sales.index], sales.index)
        found = money.discount_in(name, stack.columns[name], on_sales, sales, chosen)
        if found == "unclear":
            note = (
                f"“{name}” is not taken off the prices, as it may be money or a percentage. "
                "Put % in its name or, if it is money, choose it (--discount-column)."
            )
            return Amounts(choice, values, currency, note=note)
        if found != "nothing" and (off > 0).any():
            worth = {"money": 1, "fraction": values, "percentage": values / 100}[found]
            return Amounts(choice, (values - np.nan_to_num(off) * worth).clip(0), currency, name)
    return Amounts(choice, values, currency)


def _sales(fields: Fields, items: Mask, quantity: Numbers) -> pd.DataFrame:
    """The first sales. Without order numbers, a customer's visit stands for an order."""
    rows = np.flatnonzero(items & (quantity > 0))[:EVIDENCE]
    basket = ["order"] if "order" in fields else ["customer", "date"]
    together = [fields[role][0].take(rows) for role in basket if role in fields]
    named = [fields[role][0].take(rows) for role in ("product_id", "product") if role in fields]
    order, product = (Column.combinations(columns)[0] for columns in (together, named))
    alone = ~together[0].filled | (len(together) < len(basket))
    sales = pd.DataFrame({"order": np.where(alone, -1 - rows, order), "product": product}, rows)
    return sales.assign(quantity=quantity[rows]) if "quantity" in fields else sales


def _currency(table: Assigned, fields: Fields, price: str) -> Column:
    """From a column of currencies, else from the signs in the cells, else from the header."""
    signs = currency_signs(table.stack.columns[price])
    if not signs.filled.any():
        signs = Column.same(money.currency_in(price), len(signs))
    if "currency" not in fields:
        return signs
    both = Column.joined([fields["currency"][0].rewritten("[a-z]", str.upper), signs])
    stated, signed = both.codes[: len(signs)], both.codes[len(signs) :]
    return Column(both.values, np.where(stated > 0, stated, signed))


def _end_to_end(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
