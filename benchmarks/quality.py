"""Hit rate and coverage from the uncleaned files, beside implicit's models on the same split."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender, CosineRecommender
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks import datasets
from benchmarks.measure import table
from similarity import backtest, read_purchases, tune
from similarity.purchases.backtest.measures import K, Trial
from similarity.purchases.backtest.splits import split
from similarity.purchases.dataset import Purchases
from similarity.vectors import pattern

PEERS = {
    "cosine": partial(CosineRecommender, K=K + 1),
    "BM25": partial(BM25Recommender, K=K + 1),
    "ALS": partial(AlternatingLeastSquares, factors=64, random_state=0),
}


def run() -> None:
    files = datasets.online_retail(), datasets.complete_journey()
    first, second = (dict(_figures(read_purchases(path))) for path in files)
    table(
        ["Hit rate at 10 (coverage)", "Online Retail", "Complete Journey"],
        ([m, first[m], second[m]] for m in first),
    )


def _figures(purchases: Purchases) -> Iterator[tuple[str, str]]:
    found, tuned = backtest(purchases), tune(purchases)
    assert tuned.after and found.offers
    for result in [tuned.after, *found.results]:
        yield result.method.capitalize(), f"{result.hit_rate:.3f} ({result.coverage:.0%})"
    parts = split(purchases)
    trial = Trial.of(parts)
    for name, model in PEERS.items():
        tried = [_lists(model, parts.train.matrix(by).quantities) for by in purchases.bases]
        lists = max(tried, key=lambda one: trial.hits(one).mean())
        yield f"implicit {name}", f"{trial.hits(lists).mean():.3f} ({trial.coverage(lists):.0%})"
    yield "Customers' offers, NDCG at 10", f"{found.offers.ndcg:.4f}"
    yield "Best-sellers, NDCG at 10", f"{found.offers.best_sellers_ndcg:.4f}"


def _lists(make: Any, quantities: Any) -> NDArray[np.intp]:
    """Over the products that sold, without the product itself."""
    sold = np.flatnonzero(np.diff(quantities.indptr))
    with threadpool_limits(1, "blas"):
        model = make()
        model.fit(sparse.csr_matrix(pattern(quantities[sold]).T), show_progress=False)
    found = model.similar_items(np.arange(len(sold)), N=K + 1)[0]
    itself = found == np.arange(len(sold))[:, None]
    found = np.take_along_axis(found, np.argsort(itself, axis=1, kind="stable")[:, :K], axis=1)
    lists = np.full((quantities.shape[0], K), -1)
    lists[sold] = np.where(found >= 0, sold[found], -1)
    return lists
