"""How many buyers a figure must rest on before it is published.

A guest's order counts as a buyer everywhere else, but ten of them may be one person's, and a guest
may be a known customer who did not log in. So a figure needs three known customers or, counting
each guest's order as one more, ten.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from similarity.errors import InputError
from similarity.purchases.dataset import Purchases
from similarity.purchases.settings import Basis
from similarity.vectors import Index, pattern

MIN_BUYERS, MOST_BUYERS = 3, 1_000_000
MIN_ORDERS = 10


@dataclass(frozen=True)
class Threshold:
    buyers: int = MIN_BUYERS

    def __post_init__(self) -> None:
        if not 1 <= self.buyers <= MOST_BUYERS:
            raise InputError(f"Give a number of buyers from 1 to {MOST_BUYERS:,}.")

    @property
    def orders(self) -> int:
        """What is needed where buyers cannot be told apart. One order is surely one buyer."""
        return 1 if self.buyers == 1 else max(MIN_ORDERS, self.buyers)

    def for_a_count(self, purchases: Purchases) -> int:
        """The least that will do where it is not known how many of the buyers are guests."""
        return self.orders if _guests(purchases)[purchases.lines.buyer].any() else self.buyers

    def met_by(self, purchases: Purchases, buyers: ArrayLike) -> bool:
        """`buyers` are rows of the dataset's, and may repeat."""
        distinct = np.unique(np.asarray(buyers, np.intp))
        return bool(self._met((~_guests(purchases)[distinct]).sum(), len(distinct)))

    def met_in_groups(
        self, purchases: Purchases, buyers: ArrayLike, groups: ArrayLike, count: int
    ) -> NDArray[np.bool_]:
        """For each of `count` groups, given a buyer and a group's number for each line."""
        seen = pd.DataFrame({"group": np.asarray(groups), "buyer": np.asarray(buyers)})
        seen = seen.drop_duplicates()
        known = seen.group[~_guests(purchases)[seen.buyer]]
        return self._met(*(np.bincount(some, minlength=count) for some in (known, seen.group)))

    def met_by_products(self, purchases: Purchases) -> NDArray[np.bool_]:
        matrix = purchases.matrix(purchases.bases[-1])
        known = pattern(matrix.quantities) @ (~_guests(purchases)[matrix.owners]).astype(np.intp)
        return self._met(known, matrix.counts)

    def met_by_pairs(
        self, purchases: Purchases, by: Basis, ones: "pd.Series[str]", others: "pd.Series[str]"
    ) -> NDArray[np.bool_]:
        """For pairs of products' ids, by those who had both in one order, or at all."""
        matrix, ids = purchases.matrix(by), pd.Index(purchases.products.id)
        mine, theirs = ids.get_indexer(ones), ids.get_indexer(others)
        everyone = _buyers_of_both(matrix.presence, matrix.owners, mine, theirs)
        known, of_guest = everyone.copy(), _guests(purchases)[matrix.owners]
        if of_guest.all():
            known[:] = 0
        elif of_guest.any():  # counted again without them, where that can change the outcome
            in_doubt = (everyone >= self.buyers) & (everyone < self.orders)
            index = Index(pattern(matrix.quantities[:, ~of_guest]))
            owners = matrix.owners[~of_guest]
            known[in_doubt] = _buyers_of_both(index, owners, mine[in_doubt], theirs[in_doubt])
        return self._met(known, everyone)

    def _met(self, known: Any, everyone: Any) -> NDArray[np.bool_]:
        return np.asarray((known >= self.buyers) | (everyone >= self.orders))


def _guests(purchases: Purchases) -> NDArray[np.bool_]:
    return purchases.buyers.guest.to_numpy()


def _buyers_of_both(
    index: Index, owners: NDArray[np.int32], mine: NDArray[np.intp], theirs: NDArray[np.intp]
) -> NDArray[np.int32]:
    """For each pair. The index takes them as a table, with a line of others for each row."""
    if not len(mine):
        return np.zeros(0, np.int32)
    rows, line = np.unique(mine, return_inverse=True)
    place = pd.Series(line).groupby(line).cumcount().to_numpy()
    others = np.full((len(rows), place.max() + 1), -1)
    others[line, place] = theirs
    return index.overlaps(rows, others, owners).groups[line, place]
