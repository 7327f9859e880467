"""How often products would meet if nothing drew them together.

Best-sellers meet because they are everywhere, and any two products meet in a large order. So a
product is in an order with odds of (its appeal × the order's room), both fitted to give every
product its real number of orders and every order its real size.
"""

from typing import Any, SupportsInt

import numpy as np
import scipy  # loads scipy.special on first use
from numpy.typing import NDArray

from similarity.purchases.matrix import PurchaseMatrix

LARGEST_SET = 6
FITTING_ROUNDS = 30
BLOCK = 2_000_000  # cells worked on at once
FALSE_ALARMS = 0.01


class Chance:
    """Products with the same count are alike here, as are orders of the same size."""

    def __init__(self, matrix: PurchaseMatrix) -> None:
        self.counts = matrix.counts
        counts, self._class, products = np.unique(
            matrix.counts, return_inverse=True, return_counts=True
        )
        self._sizes, self._orders = np.unique(matrix.sizes, return_counts=True)
        # A product that is already in an order leaves one place fewer for the next.
        self._places = np.unique((self._sizes - np.arange(LARGEST_SET)[:, None]).clip(min=0))
        orders = np.zeros(len(self._places))
        orders[self._places.searchsorted(self._sizes)] = self._orders
        self._shares = _fitted(counts, products, self._places, orders)

    def of_joining(self, products: Any, members: Any, sizes: Any) -> NDArray[np.float64]:
        """Products × sizes: the chance that each is in an order which holds its row of members."""
        places = np.maximum(sizes - members.shape[1], 0)
        # The members no longer compete for the places that are left.
        rivals = places - sum(self._share(member, places) for member in members.T)
        chances = self._share(products, places) * places / np.maximum(rivals, 1e-9)
        return np.asarray(np.minimum(chances, 1))

    def of_meeting(self, sets: NDArray[np.intp]) -> NDArray[np.float64]:
        """For each row of products, the orders that would hold them all."""
        rarest_first = np.take_along_axis(sets, self.counts[sets].argsort(axis=1), axis=1)
        expected = np.zeros(len(sets))
        step = max(BLOCK // max(len(self._places), 1), 1)
        for start in range(0, len(sets), step):
            some, chances = rarest_first[start : start + step], np.ones(1)
            for taken in range(sets.shape[1]):
                chances = chances * self.of_joining(some[:, taken], some[:, :taken], self._sizes)
            expected[start : start + step] = chances @ self._orders
        return expected

    def _share(self, products: Any, places: Any) -> NDArray[np.float64]:
        columns = self._places.searchsorted(places)
        return np.asarray(self._shares[self._class[products]].take(columns, axis=1))


def luck(hits: Any, trials: Any, expected: Any, buyers: Any) -> NDArray[np.float64]:
    """The chance of so many hits or more. A buyer who repeats an order is counted once."""
    repeats = np.maximum(hits, 1) / np.maximum(buyers, 1)
    rate = np.clip(expected / np.maximum(trials, 1), 0, 1)
    misses = (trials - hits) / repeats
    # The binomial tail, in a form that takes fractions.
    tail = scipy.special.betainc(np.maximum(buyers, 1), misses + 1, rate)
    return np.where(buyers > 0, tail, 1.0)


def discoveries(
    chances: NDArray[np.float64], tests: SupportsInt, rate: float = FALSE_ALARMS
) -> NDArray[np.bool_]:
    """Benjamini and Hochberg's rule, where these are the likeliest of so many tests."""
    ordered = np.sort(chances)
    passing = ordered[ordered <= rate * np.arange(1, len(ordered) + 1) / max(int(tests), 1)]
    return np.asarray(chances <= passing.max(initial=-1))


def _fitted(
    counts: NDArray[Any], products: NDArray[Any], sizes: NDArray[Any], orders: NDArray[Any]
) -> NDArray[np.float64]:
    """Counts × sizes, given how many products have each count and how many orders each size."""
    everywhere = (counts > 0) & (counts == orders.sum())
    left = (sizes - products[everywhere].sum()).clip(min=0)
    counts, products = counts * ~everywhere, products * ~everywhere
    appeal, room = counts / max(counts @ products, 1), left.astype(float)

    def shares() -> NDArray[np.float64]:
        odds = np.outer(appeal, room)
        return np.asarray(odds / (1 + odds))

    for _ in range(FITTING_ROUNDS):
        room = room * left / (products @ shares()).clip(min=1e-12)
        appeal = appeal * counts / (shares() @ orders).clip(min=1e-12)
    return np.where(everywhere[:, None], 1.0, shares())
