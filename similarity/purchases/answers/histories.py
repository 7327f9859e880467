"""What each buyer has bought, and what that foretells: the model behind customers' offers.

The model is EASE (Steck, 2019): a ridge regression of each product on all the others, solved by
one matrix inverse. It covers the CORE products with the most buyers of late, which bounds its
memory and time whatever the size of the catalogue.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg

from similarity.purchases.answers import recency
from similarity.purchases.answers.remembered import per_dataset
from similarity.purchases.dataset import Purchases
from similarity.vectors import Matrix, with_values

CORE = 2000
RIDGE = 400.0  # buyers' worth of doubt about every weight
SHORTEST_HALF_LIFE = 90  # days after which a purchase says half as much about its buyer


@dataclass(frozen=True, eq=False)
class Histories:
    """Matrices of buyers × products, with the same cells filled."""

    times: Matrix  # the visits on which they bought it
    lately: Matrix  # the same, each faded by its age
    repeat_share: float  # of what buyers take on later visits, the share that they had before


@dataclass(frozen=True, eq=False)
class Model:
    core: NDArray[np.intp]  # products, in ascending order
    weights: NDArray[np.float32]  # what having bought one of them adds to each of the others


@per_dataset
def histories(purchases: Purchases) -> Histories:
    bought = purchases.bought
    # Without orders, `order` holds the customer, and only dates can tell their visits apart.
    visit = ["order", "date"] if "order" not in purchases.bases and "date" in bought else ["order"]
    lines = bought.drop_duplicates([*visit, "product"])
    cells = lines.buyer.to_numpy(), lines["product"].to_numpy()
    shape = len(purchases.buyers), len(purchases.products)
    times = Matrix((np.ones(len(lines)), cells), shape=shape)
    lately = Matrix((_freshness(lines), cells), shape=shape)

    visits = np.bincount(lines.drop_duplicates(visit).buyer, minlength=shape[0])
    on_later_visits = times.sum(axis=1) @ (1 - 1 / visits.clip(min=1))
    repeats = len(lines) - times.nnz
    return Histories(times, lately, float((repeats + 1) / (on_later_visits + 2)))


@per_dataset
def model(purchases: Purchases) -> Model:
    tastes = taste(histories(purchases).lately)
    buyers = tastes.sum(axis=0)
    core = np.sort(np.argsort(-buyers, kind="stable")[: min(CORE, np.count_nonzero(buyers))])
    tastes = tastes[:, core]
    gram = (tastes.T @ tastes).toarray()
    strangers = gram == 0
    gram[np.diag_indices_from(gram)] += RIDGE
    inverse = linalg.cho_solve(linalg.cho_factor(gram, overwrite_a=True), np.eye(len(core)))
    inverse /= -inverse.diagonal()
    weights = inverse.astype(np.float32, order="C")
    np.fill_diagonal(weights, 0)
    weights[strangers & (weights > 0)] = 0  # so that a `because` always has a buyer in common
    return Model(core, weights)


def taste(lately: Matrix) -> Matrix:
    """At most 1 for each product, so that a weekly staple does not drown the rest."""
    return with_values(lately, lately.data.clip(max=1))


def _freshness(lines: pd.DataFrame) -> NDArray[np.float64]:
    """Halves over about a third of the period, so that years of slow trade are not forgotten."""
    weights = np.ones(len(lines))
    if "date" in lines and lines.date.count():
        dated = lines.date.notna().to_numpy()
        age = recency.ages(lines.date[dated])[1]
        half_life = max(SHORTEST_HALF_LIFE, float(np.median(age)) * 2 / 3)
        weights[dated] = recency.fading(age, half_life)
        weights[~dated] = np.median(weights[dated])
    return weights
