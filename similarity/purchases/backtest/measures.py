"""How well lists made from one part of the purchases foretell the other part."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.answers import offers
from similarity.purchases.answers.evidence import wilson
from similarity.purchases.backtest.splits import Split
from similarity.vectors import Matrix, Neighbours, best

K = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """The test orders that hold two or more products known from training."""

    orders: Matrix  # orders × products
    owners: NDArray[np.int32]
    sold: NDArray[np.int32]  # per product: its training orders

    @classmethod
    def of(cls, split: Split) -> "Trial":
        basis = split.train.bases[0]
        sold, test = split.train.matrix(basis).counts, split.test.matrix(basis)
        orders = test.presence.rows.columns.multiply(sold > 0).tocsr()
        orders.eliminate_zeros()
        several = np.diff(orders.indptr) > 1
        return cls(orders[several], test.owners[several], sold)

    def hits(self, lists: NDArray[np.intp]) -> NDArray[np.float64]:
        """Per order, the share of its products whose list holds another product of that order."""
        sizes = np.diff(self.orders.indptr)
        order = np.repeat(np.arange(len(sizes)), sizes)
        hit = np.zeros(len(order), dtype=bool)
        for suggested in lists[self.orders.indices].T if len(order) else ():
            hit |= (suggested >= 0) & (self.orders[order, suggested] > 0)
        return np.bincount(order, hit) / sizes

    def coverage(self, lists: NDArray[np.intp]) -> float:
        """The share of the products sold in training that are in anyone's list."""
        suggested = np.unique(lists[self.sold > 0])
        return float((suggested >= 0).sum() / max((self.sold > 0).sum(), 1))

    def best_sellers(self) -> NDArray[np.intp]:
        """For every product, the other products in most training orders."""
        ids = np.flatnonzero(self.sold)
        top = np.append(
            ids[best(self.sold[ids].astype(np.float64), ids, K + 1)], np.full(K + 1, -1)
        )[: K + 1]
        itself = top == np.arange(len(self.sold))[:, None]
        return np.asarray(top[np.argsort(itself, axis=1, kind="stable")[:, :K]])

    def error(self, values: NDArray[np.float64]) -> float:
        """The standard error of a mean over orders, given that one buyer's orders are alike."""
        buyer = np.unique(self.owners, return_inverse=True)[1]
        sums = np.bincount(buyer, values - values.mean())
        return float(np.sqrt((sums**2).sum() * len(sums) / max(len(sums) - 1, 1)) / len(values))

    def interval(self, hits: NDArray[np.float64]) -> tuple[float, float]:
        """Wilson's, on as many independent trials as give this error, at most one an order."""
        rate, error = hits.mean(), self.error(hits)
        trials = (
            min(len(hits), rate * (1 - rate) / error**2) if error > 1e-9 else len(set(self.owners))
        )
        low, high = wilson(rate, trials)
        return float(low), float(high)


def ndcg(ranked: NDArray[np.intp], relevant: NDArray[np.int32]) -> float:
    """Normalised discounted cumulative gain at 10, with every relevant product worth the same."""
    worth = 1 / np.log2(np.arange(K) + 2)
    return float(worth[: len(ranked)] @ np.isin(ranked, relevant) / worth[: len(relevant)].sum())


def customer_ndcg(split: Split, lists: Neighbours, most: int = 5000) -> tuple[int, float, float]:
    """Over customers who later bought something new to them: their number, then the NDCG of their
    offers and of the best-sellers that they had not bought. Of many, an even sample is taken."""
    train, test = split.train.matrix("customer"), split.test.matrix("customer")
    codes, earlier, later = np.intersect1d(train.codes, test.codes, return_indices=True)
    named = np.flatnonzero(~split.train.buyers.guest.take(codes))
    by_name = named[np.argsort(np.asarray(split.train.buyers.id.take(codes[named])))]
    popular = np.argsort(-train.counts, kind="stable")
    before, after = train.presence.rows.columns, test.presence.rows.columns
    gains = []
    for c in by_name[:: len(named) // most + 1]:
        own, bought = before[[earlier[c]]].indices, after[[later[c]]].indices
        new = np.setdiff1d(bought[train.counts[bought] > 0], own)
        if len(new):
            offered = offers.summed(own, lists.indices[own], lists.scores[own], K, new_only=True)[0]
            usual = popular[: K + len(own)]
            gains.append((ndcg(offered, new), ndcg(usual[~np.isin(usual, own)][:K], new)))
    ours, theirs = np.mean(gains, axis=0) if gains else (0.0, 0.0)
    return len(gains), float(ours), float(theirs)
