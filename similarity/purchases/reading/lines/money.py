"""Which column holds the money. It may be a unit's price, a line's amount or an order's total: its
name says which is likely, and the values have the last word."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading.options import PricePer
from similarity.purchases.reading.vocabulary import is_word, money_kind
from similarity.tables import Column
from similarity.tables.numbers import CURRENCY_CODES

Numbers = NDArray[np.float64]
Parse = Callable[[str], Numbers]
"""A column's numbers without their signs, on the lines that a guess is made from."""

MOST_MISSING = 0.05  # the share of lines that may lack an amount
_PREFERRED = ["line", "gross", "unit", "price", "total", "order"]
_BY_NAME: dict[str, PricePer] = {"unit": "unit", "price": "unit", "order": "order"}
_CHOOSE = "Choose the column (--price-column), and what it is for (--price-per)."


@dataclass(frozen=True)
class Choice:
    column: str | None = None  # None where no amount can be trusted
    per: PricePer | None = None
    note: str = ""  # why not, or where the values overruled the name

    @property
    def is_net(self) -> bool:
        """Whether its name says that any discount has been taken off."""
        return kind_of(self.column or "") in ("line", "total")


def candidates(names: Sequence[str]) -> list[str]:
    """The columns that are named like money, the most telling first."""
    kinds = {name: kind for name in names if (kind := money_kind(name))}
    return sorted(kinds, key=lambda name: (_PREFERRED.index(kinds[name][0]), kinds[name][1]))[:6]


def kind_of(name: str) -> str:
    found = money_kind(name)
    return found[0] if found else "price"


def choose(names: Sequence[str], parse: Parse, sales: pd.DataFrame, per: PricePer | None) -> Choice:
    """`sales` has the `order`, `product` and, if the file has one, `quantity` of some lines."""
    values, problem = _readable(names, parse, sales)
    found = {name: per or _per(name, values, sales) for name in values}
    usable = [n for n in values if found[n] != "order" and _is_full(values[n])]
    usable = [n for n in usable if per or not _may_be_quantity(n, values[n], sales)]
    if not usable:
        return Choice(note=_why_none(values, found) or problem)

    quantity = sales.get("quantity", 1)
    sums = {n: (values[n] * (quantity if found[n] == "unit" else 1)).sum() for n in usable}
    best = usable[0]
    for name in usable[1:]:
        ratio = sums[name] / sums[best]
        if kind_of(name) == "total" and kind_of(best) not in ("line", "total"):
            discounted = 0.5 < ratio < 1
            of_several = "quantity" not in sales and _is_multiple(values[name], values[best])
            if discounted or of_several:
                best = name
                continue
        if found[name] != found[best] and _is_rival(name, sales) and not 0.5 <= ratio <= 2:
            return Choice(note=f"“{best}” and “{name}” disagree, so no money is shown. {_CHOOSE}")
    overruled = per is None and found[best] != _BY_NAME.get(kind_of(best), "line")
    what = "each line's amount" if found[best] == "line" else "the price of one unit"
    note = f"By its values, “{best}” is {what} (--price-per)." if overruled else ""
    return Choice(best, found[best], note)


def _readable(
    names: Sequence[str], parse: Parse, sales: pd.DataFrame
) -> tuple[dict[str, "pd.Series[float]"], str]:
    """The columns that hold some money, and what is wrong with the first that cannot be read."""
    values, problem = {}, ""
    for name in names:
        try:
            values[name] = pd.Series(parse(name), sales.index)
        except InputError as error:
            problem = problem or str(error)
    unreadable = values and all(column.isna().all() for column in values.values())
    if unreadable and len(sales) and not problem:
        problem = f"No money is shown, as “{names[0]}” holds no numbers that can be read."
    return {name: column for name, column in values.items() if (column > 0).any()}, problem


def discount_in(
    name: str, column: Column, values: "pd.Series[float]", sales: pd.DataFrame, chosen: bool
) -> Literal["money", "fraction", "percentage", "of the order", "unclear"]:
    """What a column of discounts takes off a line. An order's discount is no one line's, and a
    column of 5, 10 and 15 is unclear."""
    if column.share("%"):  # such cells are read as fractions
        return "fraction"
    if re.search(r"(?i)%|percent|pct|rate", name):
        return "fraction" if values.max() <= 1 else "percentage"
    of_a_line = bool(re.search(r"(?i)item|line", name))
    is_money = of_a_line or re.search(r"(?i)amount|value", name) or column.share(r"[^\d\s.,()+-]")
    if not is_money and 0 < values.max() < 1:
        return "fraction"
    if chosen or of_a_line:
        return "money"
    orders = values.groupby(sales["order"]).agg(["nunique", "size", "max"])
    discounted = orders.query("size > 1 and max > 0")
    if len(discounted) and (discounted["nunique"] == 1).all():
        return "of the order"
    return "money" if is_money or (values % 1 > 0).any() else "unclear"


def currency_in(name: str) -> str:
    """Of a header such as `Price (EUR)` or `price_usd`."""
    words = [word for word in re.split(r"[\W_]+", name.upper()) if word in CURRENCY_CODES]
    return next(iter(words + re.findall("[$€£¥₹₺]", name)), "")


def _per(name: str, values: dict[str, "pd.Series[float]"], sales: pd.DataFrame) -> PricePer:
    kind, own = kind_of(name), values[name]
    if kind == "order" or _is_of_the_order(own, sales, likely=kind == "total"):
        return "order"
    named = _BY_NAME.get(kind, "line")
    if "quantity" not in sales:
        return named
    several = sales.quantity != 1
    for other in values.values():
        if _mostly_equal((own * sales.quantity)[several], other[several]):
            return "unit"
        if _mostly_equal((other * sales.quantity)[several], own[several]):
            return "line"
    growing, steady, steps = _moves_with_quantity(own, sales)
    # A name that leaves no doubt is overruled only by a clear majority of many.
    sure, least = (2 / 3, 1) if kind in ("price", "total") else (0.9, 5)
    votes = max(growing, steady)
    if steps >= least and votes > steps / 2 and votes >= sure * (growing + steady):
        return "line" if growing > steady else "unit"
    return named


def _is_of_the_order(values: "pd.Series[float]", sales: pd.DataFrame, likely: bool) -> bool:
    """Whether orders of several products have one value each, which no price explains."""
    orders = sales.assign(value=values).groupby("order")
    filled = orders.value.count()
    telling = (orders["product"].nunique() > 1) & (filled > 0)
    if not telling.any() or (orders.value.nunique()[telling] == 1).mean() < 0.95:
        return False
    if (filled[telling] == 1).mean() > 0.5:
        return True
    each = (values / sales.get("quantity", 1)).round(2)
    if values.nunique() == 1 or each.nunique() == 1:  # everything has one price
        return False
    steady = any(v.groupby(sales["product"]).nunique().max() <= 1 for v in (values, each))
    return likely or not steady


def _moves_with_quantity(values: "pd.Series[float]", sales: pd.DataFrame) -> tuple[int, int, int]:
    """Of one product's successive sales in other quantities: how often the value moved about as
    the quantity did, how often it stayed about the same, and how many there are."""
    priced = values > 0
    logs = pd.DataFrame({"value": values[priced], "quantity": sales.quantity[priced]}).apply(np.log)
    steps = logs.groupby(sales["product"]).diff()
    steps = steps[steps.quantity.abs() > 0.1]
    followed = steps.value / steps.quantity  # 1 for a line's amount, and 0 for a unit's price
    growing, steady = followed.between(0.6, 1.4), followed.between(-0.4, 0.4)
    return int(growing.sum()), int(steady.sum()), len(steps)


def _is_multiple(total: "pd.Series[float]", price: "pd.Series[float]") -> bool:
    return _mostly_equal(total, (total / price).round() * price)


def _mostly_equal(a: "pd.Series[float]", b: "pd.Series[float]") -> bool:
    both = (a > 0) & (b > 0)
    return bool(both.any() and np.isclose(a[both], b[both], rtol=0.005, atol=0.011).mean() > 0.5)


def _is_full(values: "pd.Series[float]") -> bool:
    return bool(values.isna().mean() <= MOST_MISSING)


def _may_be_quantity(name: str, values: "pd.Series[float]", sales: pd.DataFrame) -> bool:
    """`Amount`, in a file with no quantity, may well be how many."""
    if "quantity" in sales or not is_word(name, "count_or_money") or (values % 1 > 0).any():
        return False
    least = values.groupby(sales["product"]).min()  # which is a price, if it differs by product
    alike = len(least) >= 10 and least.value_counts(normalize=True).max() > 0.8
    return bool(values.median() <= 3 or (alike and values.nunique() > 1))


def _is_rival(name: str, sales: pd.DataFrame) -> bool:
    """Whether a column should come to about the same money. What the shop paid need not."""
    return "quantity" in sales and "cost" not in name.lower()


def _why_none(values: dict[str, "pd.Series[float]"], found: dict[str, PricePer]) -> str:
    if not values:
        return ""
    name = next(iter(values))
    if found[name] == "order":
        why = "is each order's total, which does not say what its products cost"
    elif not _is_full(values[name]):
        why = f"has no number on {values[name].isna().mean():.0%} of the lines"
    else:
        why = "may be a quantity as well as money"
    return f"No money is shown, as “{name}” {why}. {_CHOOSE}"
