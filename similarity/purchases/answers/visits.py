"""The days on which each known customer bought, and what they bought on each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from similarity.purchases.answers.remembered import per_dataset
from similarity.purchases.dataset import Purchases


@dataclass(frozen=True, eq=False)
class Visits:
    """A visit is one customer's day. They are numbered by customer and then by day, so the visits
    of one customer's stretch of days are a range of numbers."""

    buyer: NDArray[np.int32]
    day: NDArray[np.int32]  # from the period's start
    size: NDArray[np.intp]  # its distinct products
    bought: sparse.csr_array  # products × visits, with each row in order

    def first_with(self, product: int) -> NDArray[np.int32]:
        """Each of a product's customers' first visit with it."""
        with_it: NDArray[np.int32] = self.bought[[product]].indices
        return with_it[np.diff(self.buyer[with_it], prepend=-1) != 0]

    def earliest_within(self, days: int) -> NDArray[np.intp]:
        """For each visit, the same customer's earliest that is at most so many days before it."""
        # The customers' calendars are laid end to end, so that one search serves them all.
        calendar = self.buyer * np.int64(self.day.max() + 1)
        moments = calendar + self.day
        return np.asarray(moments.searchsorted(calendar + (self.day - days).clip(min=0)))

    def of_products(self, block: slice) -> pd.DataFrame:
        """Each `visit` with each `product`, and the `previous` visit that had it, or -1."""
        part = self.bought[block]
        counts = np.diff(part.indptr)
        previous = np.roll(part.indices, 1)
        previous[part.indptr[:-1][counts > 0]] = -1
        product = np.repeat(np.arange(block.start, block.stop), counts)
        columns = {"product": product, "visit": part.indices, "previous": previous}
        return pd.DataFrame(columns, copy=False)


@per_dataset
def visits(purchases: Purchases) -> Visits:
    """A guest cannot be seen to come back, and is left out."""
    assert purchases.period
    lines = purchases.lines
    known = purchases.stayed & lines.date.notna().to_numpy()
    known &= ~purchases.buyers.guest.to_numpy()[lines.buyer]
    buyer, product = lines.buyer.to_numpy()[known], lines["product"].to_numpy()[known]
    day = lines.date.to_numpy()[known].astype("M8[D]")

    # An order's lines mostly lie together, so only the first line of each such run is looked up.
    opens_run = np.ones(len(buyer), dtype=bool)
    opens_run[1:] = (buyer[1:] != buyer[:-1]) | (day[1:] != day[:-1])
    since_start = (day[opens_run] - np.datetime64(purchases.period[0])).astype(np.int32)
    runs = pd.DataFrame({"buyer": buyer[opens_run], "day": since_start}).groupby(["buyer", "day"])
    each = runs.size().reset_index()
    run_lengths = np.diff(np.flatnonzero(opens_run), append=len(buyer))
    visit = np.repeat(runs.ngroup().to_numpy(np.int32), run_lengths)

    shape = len(each), len(purchases.products)
    baskets = sparse.csr_array((np.ones(len(visit), dtype=bool), (visit, product)), shape=shape)
    sizes = np.diff(baskets.indptr).astype(np.intp)
    return Visits(each.buyer.to_numpy(), each.day.to_numpy(), sizes, baskets.T.tocsr())
