"""Labels that stand where products do, but are shipping, fees, totals or placeholders."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.reading.vocabulary import anywhere, cells
from similarity.tables import Column

Mask = NDArray[np.bool_]
ORDINARY_CODES = 0.1  # the share of products whose codes must have a shape for it to be ordinary
_PLACEHOLDER = r"^(?:NONE|NULL|#?N/A|<NA>|\\N|-+|\?|\((?i:blank|none|not set)\))$"


def find(
    products: pd.DataFrame, lines: pd.DataFrame, order: Column | None, keep: tuple[str, ...]
) -> Mask:
    """Per product. A label that may as well be a title stays if it sells as products do."""
    names = Column.of(products.name.tolist())
    plain, doubtful = _plainly_not_products(names), names.matches(cells("maybe_charge"))
    coded = (products.id != products.name).to_numpy()
    found = plain | doubtful
    if found.any():
        ordinary = _ordinary_codes(products.id, coded & ~found) & coded
        if (plain & ~coded & ~names.matches(cells("total"))).any():  # charges have no codes here
            found &= ~(ordinary & names.matches(cells("title_too")))
        sells = np.where(coded, ordinary, _sells(doubtful & ~plain & ~coded, lines, order))
        found &= plain | ~sells
    found |= _placeholders(products.name, names) & ~coded
    return found & ~(products.name.isin(keep) | products.id.isin(keep)).to_numpy()


def _plainly_not_products(names: Column) -> Mask:
    """The whole pattern is slow to compile, and most of it needs a word for a charge."""
    if names.matching(anywhere("charge")).any():
        return names.matches(cells("not_product"))
    return names.matches(cells("other_charge", "total"))


def _ordinary_codes(ids: "pd.Series[str]", sure: Mask) -> Mask:
    """Codes shaped as those of sure products are: B2 among B1 and B3, but not POST among 22423."""
    shapes = ids.str.replace(r"[A-Za-z]+", "A", regex=True).str.replace(r"\d+", "9", regex=True)
    shares = shapes[sure].value_counts(normalize=True)
    return shapes.isin(shares.index[shares >= ORDINARY_CODES]).to_numpy()


def _sells(wanted: Mask, lines: pd.DataFrame, order: Column | None) -> Mask:
    """Whether each was mostly bought by itself or several at a time, as no fee is."""
    rows = np.flatnonzero(np.append(wanted, False)[lines["product"]])
    quantity = lines.quantity.to_numpy()[rows]
    like_a_sale = quantity > 1
    if order is not None and len(rows):
        like_a_sale |= (order.counts()[order.codes[rows]] == 1) & (quantity > 0)
    product = lines["product"].to_numpy()[rows]
    count = np.bincount(product, minlength=len(wanted))
    return np.asarray(np.bincount(product, like_a_sale, len(wanted)) > count / 4)


def _placeholders(names: "pd.Series[str]", column: Column) -> Mask:
    """What a till writes for no item. `None` or `NA` could be a name, and goes only where it is
    the one such label in a range of products."""
    found = names.str.match(_PLACEHOLDER).to_numpy()
    missing = column.matches(cells("missing"))
    return np.asarray(found | missing if missing.sum() == 1 and len(names) > 10 else found)
