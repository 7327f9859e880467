"""Lists and offers from the uncleaned files, beside rivals and peers on the same split."""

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
from similarity import backtest, read_purchases, samples, tune
from similarity.purchases.backtest.baselines import K
from similarity.purchases.backtest.measures import Result, Returning, Trial
from similarity.purchases.backtest.splits import Split, split
from similarity.purchases.backtest.verdict import Backtest
from similarity.purchases.dataset import Purchases
from similarity.vectors import pattern

PEERS = {
    "cosine": partial(CosineRecommender, K=K + 1),
    "BM25": partial(BM25Recommender, K=K + 1),
    "ALS": partial(AlternatingLeastSquares, factors=64, random_state=0),
}
EASE_PRODUCTS, EASE_RIDGES = 4000, (200, 1000, 5000)
SMALL = 5000  # lines

Cells = Iterator[tuple[str, str]]


def run() -> None:
    files = {
        "Online Retail": read_purchases(datasets.online_retail()),
        "Complete Journey": read_purchases(datasets.complete_journey()),
        "Grocery sample": samples.groceries(),
    }
    lists, offers, small = [], [], []
    with threadpool_limits(1, "blas"):
        for purchases in files.values():
            found, parts = backtest(purchases), split(purchases)
            lists.append(dict(_lists(purchases, found, parts)))
            offers.append(dict(_offers(found, parts)))
            small.append(dict(_small_shops(purchases)))
    titles = {
        "Hit rate at 10 (beyond best-sellers; coverage)": lists,
        "NDCG at 10: new products / with bought ones": offers,
        f"Hit rate at 10 on {SMALL:,} lines": small,
    }
    for title, columns in titles.items():
        table([title, *files], ([row, *(c[row] for c in columns)] for row in columns[0]))


def _lists(purchases: Purchases, found: Backtest, parts: Split) -> Cells:
    def cell(result: Result) -> str:
        return f"{result.hit_rate:.3f} ({result.beyond:.3f}; {result.coverage:.0%})"

    tuned, trial = tune(purchases).after, Trial.of(parts)
    assert tuned
    for result in [tuned, *found.results[:-1], *found.compared[1:]]:
        yield result.method.capitalize(), cell(result)
    for name, model in PEERS.items():
        tried = [_peer_lists(model, parts.train.matrix(by).quantities) for by in purchases.bases]
        best = max(tried, key=lambda one: trial.hits(one).mean())
        yield f"implicit {name}", cell(trial.result(name, best))


def _peer_lists(make: Any, quantities: Any) -> NDArray[np.intp]:
    """Over the products that sold, without the product itself."""
    sold = np.flatnonzero(np.diff(quantities.indptr))
    model = make()
    model.fit(sparse.csr_matrix(pattern(quantities[sold]).T), show_progress=False)
    found = model.similar_items(np.arange(len(sold)), N=K + 1)[0]
    itself = found == np.arange(len(sold))[:, None]
    found = np.take_along_axis(found, np.argsort(itself, axis=1, kind="stable")[:, :K], axis=1)
    lists = np.full((quantities.shape[0], K), -1)
    lists[sold] = np.where(found >= 0, sold[found], -1)
    return lists


def _offers(found: Backtest, parts: Split) -> Cells:
    assert found.offers and found.offers_with_repeats
    new = {result.method: f"{result.ndcg:.3f}" for result in found.offers.results}
    for result in found.offers_with_repeats.results:
        yield result.method.capitalize(), f"{new.get(result.method, '–')} / {result.ndcg:.3f}"

    lines, shape = parts.train.bought, (len(parts.train.buyers), len(parts.train.products))
    bought = pattern(sparse.csr_array((lines.quantity, (lines.buyer, lines["product"])), shape))
    tests = {new_only: Returning.of(parts, new_only) for new_only in (True, False)}
    for name, peer in {"EASE": _ease, "implicit ALS": _als}.items():
        tried = [
            [test.ndcg(offer(test.buyers, new_only)) for new_only, test in tests.items()]
            for offer in peer(bought)
        ]
        yield name, "{:.3f} / {:.3f}".format(*np.max(tried, axis=0))


def _ease(bought: Any) -> Iterator[Any]:
    """As published, on the most bought products: a way to make offers for each ridge."""
    core = np.argsort(-bought.sum(axis=0), kind="stable")[:EASE_PRODUCTS]
    owned = bought[:, core].astype(np.float32)
    gram = (owned.T @ owned).toarray()

    def offer(weights: Any, buyers: NDArray[np.intp], new_only: bool) -> Any:
        scores = owned[buyers] @ weights
        if new_only:
            scores[owned[buyers].nonzero()] = -np.inf
        return core[np.argsort(-scores, axis=1)[:, :K]]

    for ridge in EASE_RIDGES:
        inverse = np.linalg.inv(gram + ridge * np.eye(len(core), dtype=np.float32))
        yield partial(offer, np.eye(len(core), dtype=np.float32) - inverse / inverse.diagonal())


def _als(bought: Any) -> Iterator[Any]:
    """A way to make offers for each number of factors."""
    owned = sparse.csr_matrix(bought)

    def offer(model: Any, buyers: NDArray[np.intp], new_only: bool) -> Any:
        return model.recommend(buyers, owned[buyers], K, filter_already_liked_items=new_only)[0]

    for factors in 16, 64:
        model = AlternatingLeastSquares(factors=factors, random_state=0)
        model.fit(owned, show_progress=False)
        yield partial(offer, model)


def _small_shops(purchases: Purchases) -> Cells:
    """The mean of five seeded draws of whole orders."""
    orders, figures = purchases.lines["order"].to_numpy(), []
    for seed in range(5):
        drawn = np.random.default_rng(seed).random(orders.max() + 1) < SMALL / len(orders)
        found = backtest(purchases.only(drawn[orders]))
        filled = found.filling.result if found.filling else found.results[0]
        figures.append([r.hit_rate for r in (found.results[0], filled, found.results[-1])])
    names = "The default", "Filled, in the better of the backtest's two ways", "Best-sellers"
    yield from zip(names, (f"{mean:.3f}" for mean in np.mean(figures, axis=0)), strict=True)
