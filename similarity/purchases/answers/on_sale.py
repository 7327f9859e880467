"""What Offer instead, Bundles and Afterwards may put forward."""

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.answers import recency
from similarity.purchases.answers.answer import among
from similarity.purchases.dataset import Purchases
from similarity.purchases.settings import Filters, Scoring


def on_sale(purchases: Purchases, filters: Filters) -> NDArray[np.bool_]:
    """All but those never to be suggested, and those that a catalogue has as unseen or sold out."""
    products, allowed = purchases.products, ~among(purchases, filters.never)
    if "listed" in products:
        allowed &= (products.live & (products.in_stock | ~products.listed)).to_numpy()
    return allowed


def still_selling(purchases: Purchases, scoring: Scoring, filters: Filters) -> NDArray[np.bool_]:
    """Those that have sold and have not stopped selling, or else are restored."""
    selling = (purchases.totals.buyers > 0).to_numpy()
    if not scoring.unsold_days:
        return selling
    stopped = recency.of(purchases).stopped(scoring.unsold_days)
    return selling & (~stopped | among(purchases, filters.restore))
