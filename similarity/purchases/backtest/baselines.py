"""What a shop could suggest with no model at all: the rivals that our answers must beat."""

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.answers import recency
from similarity.purchases.answers.offer_scores import holds
from similarity.purchases.dataset import Purchases
from similarity.vectors import Matrix, best_in_rows, with_values

K = 10  # the length of every list that is tested
ALL_TIME, RECENT = "best-sellers of all time", "recent best-sellers"
OWN_HISTORY = "what each customer buys most"


def sellers(train: Purchases) -> dict[str, NDArray[np.intp]]:
    """The products that sold, best first: by orders, and by recent sales where there are dates."""
    orders, sales = train.matrix(train.bases[0]).counts, recency.sales(train)
    measures = {ALL_TIME: orders.astype(np.float64)}
    if sales.today:
        measures[RECENT] = sales.recent
    return {
        name: np.argsort(-sold, kind="stable")[: np.count_nonzero(sold)]
        for name, sold in measures.items()
    }


def first_not_in(ranked: NDArray[np.intp], barred: Matrix) -> NDArray[np.intp]:
    """For each row of `barred`, the first K of the ranked products that it does not hold."""
    lists = np.full((barred.shape[0], K), -1)
    lengths = np.zeros(len(lists), np.intp)
    for product in ranked:
        short = np.flatnonzero(lengths < K)
        if not len(short):
            break
        rows = short[~holds(barred[short], np.full((len(short), 1), product))[:, 0]]
        lists[rows, lengths[rows]] = product
        lengths[rows] += 1
    return lists


def own_history(times: Matrix, ranked: NDArray[np.intp]) -> NDArray[np.intp]:
    """What each row bought most often. The ranked products settle ties, and fill a short list."""
    standing = np.zeros(times.shape[1])
    standing[ranked] = np.linspace(0.5, 0, len(ranked), endpoint=False)
    own = best_in_rows(with_values(times, times.data + standing[times.indices]), K).indices
    both = np.hstack([own, first_not_in(ranked, times)])
    return np.take_along_axis(both, np.argsort(both < 0, axis=1, kind="stable")[:, :K], axis=1)
