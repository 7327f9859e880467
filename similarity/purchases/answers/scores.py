"""The three scores, as settings of the vector engine.

The damped score is the bought-or-not cosine times three factors, each at most 1:

- order size: the mean weight of the shared orders. An order of s products weighs
  (10 / s)^large_orders, and never more than 1, since any two products meet in a large order.
- evidence: e / (e + damping), where e is the shared orders' total weight.
- popularity: (the suggestion's orders / the best-seller's)^popularity, which is 1 by default.
"""

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.matrix import PurchaseMatrix
from similarity.purchases.settings import Scoring
from similarity.vectors import Index, Ranking
from similarity.vectors.jobs import WEIGHT_STEP

ORDINARY_ORDER = 10  # products


def index_for(matrix: PurchaseMatrix, scoring: Scoring) -> Index:
    return matrix.amounts if scoring.score == "quantity" else matrix.presence


def ranking_for(matrix: PurchaseMatrix, scoring: Scoring) -> Ranking:
    if scoring.score != "damped":
        return Ranking()
    weights = size_weights(matrix.sizes, scoring)
    return Ranking(scoring.damping, weights, popularity(matrix.counts, scoring))


def size_weights(sizes: NDArray[np.int32], scoring: Scoring) -> NDArray[np.float64]:
    """Rounded up to steps that add exactly, so that the order of the file's rows cannot matter."""
    weights = (ORDINARY_ORDER / np.maximum(sizes, ORDINARY_ORDER)) ** scoring.large_orders
    return np.asarray(np.ceil(weights / WEIGHT_STEP) * WEIGHT_STEP)


def popularity(counts: NDArray[np.int32], scoring: Scoring) -> NDArray[np.float64]:
    return np.asarray((counts / counts.max(initial=1)) ** scoring.popularity)
