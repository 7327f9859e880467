"""Each line's money: the chosen column, for the whole line, less its discount."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from similarity.errors import InputError
from similarity.purchases.reading.columns.assign import Assigned
from similarity.purchases.reading.columns.roles import Roles
from similarity.purchases.reading.lines import money
from similarity.purchases.reading.lines.carry import Fields
from similarity.purchases.reading.lines.values import Mask, Numbers, numbers
from similarity.tables import Column, currency_signs

EVIDENCE = 50_000  # lines that the guesses about money are made from
_DISCOUNTS = {
    "fraction": "is taken off each line as a share, where 0.1 is 10% (--discount-column).",
    "of the order": "is a discount on whole orders, and is not taken off their products' money.",
    "unclear": "is not taken off the prices, as it may be money or a percentage. Put % in its name "
    "or, if it is money, choose it (--discount-column).",
}


@dataclass(frozen=True, eq=False)
class Amounts:
    choice: money.Choice
    values: Numbers | None = None  # of the whole line, and never negative
    currency: Column | None = None
    discount: str | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def roles(self) -> Roles:
        used = {"price": self.choice.column, "discount": self.discount}
        return {role: [name] for role, name in used.items() if name}

    @property
    def notes(self) -> list[str]:
        return [note for note in [self.choice.note, *self.remarks] if note]


def read(table: Assigned, fields: Fields, items: Mask, quantity: Numbers) -> Amounts:
    """For the quantity as written."""
    if not table.prices:
        return Amounts(money.Choice())
    sales = _sales(fields, items, quantity)
    choice = _choose(table, sales)
    if choice.column is None:
        return Amounts(choice)
    try:
        values = _parsed(table, choice.column, items)
        if choice.per == "unit":
            values *= np.abs(quantity)
        currency = _currency(table, fields, choice.column)
        gross = Amounts(choice, values, currency, remarks=_on_list_prices(table, choice.column))
        return _discounted(gross, table, items, sales)
    except InputError as error:
        return Amounts(money.Choice(note=f"No money is shown. {error}"))


def _parsed(table: Assigned, name: str, lines: Mask) -> Numbers:
    """A column of money on those lines, without its sign."""
    columns = table.stack.columns
    beside = [columns[other] for other in table.prices]
    return np.abs(numbers(table.stack, columns[name].blanked(~lines), f"“{name}”", beside))


def _choose(table: Assigned, sales: pd.DataFrame) -> money.Choice:
    in_evidence = np.zeros(len(table.stack), dtype=bool)
    in_evidence[sales.index] = True

    def parse(name: str) -> Numbers:
        return _parsed(table, name, in_evidence)[sales.index]

    per = table.stack.first.reading.price_per
    if per is None and all(_is_list_price(table, name) for name in table.prices):
        per = "unit"
    return money.choose(table.prices, parse, sales, per)


def _is_list_price(table: Assigned, name: str) -> bool:
    return table.joined.origin.get(name) == "products"


def _discounted(gross: Amounts, table: Assigned, items: Mask, sales: pd.DataFrame) -> Amounts:
    """Less the first column of discounts that takes something off single lines."""
    assert gross.values is not None
    chosen = table.stack.first.reading.columns.discount is not None
    left_out = []
    for name in table.discounts:
        written = _parsed(table, name, items)
        off, on_sales = np.nan_to_num(written), pd.Series(written[sales.index], sales.index)
        if not off.any() or (not chosen and _is_taken_off(gross, table, sales[on_sales > 0])):
            continue
        kind = money.discount_in(name, table.stack.columns[name], on_sales, sales, chosen)
        note = [f"“{name}” {_DISCOUNTS[kind]}"] if kind in _DISCOUNTS else []
        if kind in ("of the order", "unclear"):
            left_out += note
            continue
        if kind != "money":
            off *= gross.values / (100 if kind == "percentage" else 1)
        values = (gross.values - off).clip(0)
        return replace(gross, values=values, discount=name, remarks=gross.remarks + note)
    return replace(gross, remarks=gross.remarks + left_out[:1])


def _is_taken_off(gross: Amounts, table: Assigned, discounted: pd.DataFrame) -> bool:
    """A line's amount is net, unless even its discounted lines come to the full price."""
    if not gross.choice.is_net or gross.values is None:
        return False
    rows = np.zeros(len(table.stack), dtype=bool)
    rows[discounted.index] = True
    units = [name for name in table.prices if money.kind_of(name) in ("unit", "price")]
    full = (_parsed(table, name, rows)[rows] * discounted.get("quantity", 1) for name in units)
    return not any(np.allclose(gross.values[rows], prices, atol=0.005) for prices in full)


def _on_list_prices(table: Assigned, price: str) -> list[str]:
    if not _is_list_price(table, price):
        return []
    return [f"Money is at each product's listed “{price}”, which may not be what was paid."]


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
