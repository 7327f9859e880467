"""What the answers have in common: their shape, and how they find a product."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.answers import recency
from similarity.purchases.dataset import Purchases
from similarity.purchases.settings import Basis
from similarity.tables import listed
from similarity.vectors import Progress


@dataclass(frozen=True, eq=False)
class Answer:
    """Ready to show. All text is plain, and may quote the user's own."""

    table: pd.DataFrame  # with the same columns when it is empty; money is NaN without prices
    summary: str  # what was found, or why nothing was
    buyers: int  # the distinct buyers behind the summary
    missing: str = ""  # one line on what the file lacks for a fuller answer


def find(purchases: Purchases, product: str) -> int:
    """The row of a product, given its id, or its name in any letter case."""
    products, product = purchases.products, str(product)
    rows = np.flatnonzero(products.id == product)
    if not len(rows):
        rows = np.flatnonzero(products.name.str.lower() == product.strip().lower())
    if not len(rows):
        raise InputError(f"No product has the code or the name “{product}”.")
    if len(rows) > 1:
        ids = listed(products.id.take(rows).tolist())
        raise InputError(f"Several products are called “{product}”. Give one code: {ids}.")
    return int(rows[0])


def among(purchases: Purchases, products: Sequence[str]) -> NDArray[np.bool_]:
    """Marks those given by id, or by name in any letter case. Unknown ones are passed over."""
    known = purchases.products
    if not products:
        return np.zeros(len(known), dtype=bool)
    names = [product.strip().lower() for product in products]
    given = known.id.isin(products) | known.name.isin(products) | known.name.str.lower().isin(names)
    return given.to_numpy()


def named(
    purchases: Purchases, rows: "NDArray[np.intp] | pd.Series[int]", role: str = "product"
) -> dict[str, object]:
    """The code and name columns for some rows of products."""
    some = purchases.products.take(np.asarray(rows, np.intp))
    return {f"{role}_id": some.id.array, role: some.name.array}


def basket(purchases: Purchases) -> Basis:
    """What holds products that were bought at once: an order or, without orders, a customer."""
    return "order" if "order" in purchases.bases else "customer"


def trading_days(purchases: Purchases) -> tuple[date, date] | None:
    """The first day and the last, which no stray date far in the future can move."""
    today = recency.of(purchases).today
    return (purchases.period[0], today) if purchases.period and today else purchases.period


def check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"Expected a list length of 1 or more, got {top}.")


def stage(progress: Progress | None, start: float, end: float) -> Progress:
    """Reports one step's progress as that stretch of the whole."""

    def report(done: float) -> None:
        if progress:
            progress(start + done * (end - start))

    return report
