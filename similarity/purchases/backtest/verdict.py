"""Would the lists have worked on this file? And would other settings have worked better?"""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.answers import offers
from similarity.purchases.answers.evidence import Z
from similarity.purchases.answers.together import DEFAULT_SCORING, Recommender
from similarity.purchases.backtest.measures import K, Trial, customer_ndcg
from similarity.purchases.backtest.splits import split
from similarity.purchases.dataset import Purchases
from similarity.purchases.settings import Score, Scoring
from similarity.sections import changed
from similarity.vectors import Progress

ENOUGH = 30  # test orders, and distinct buyers of them, that a verdict needs
CHOICES = {
    "popularity": (0.0, 0.15, 0.3, 0.45),
    "large_orders": (0.0, 0.5, 1.0),
    "damping": (10.0, 25.0, 50.0),
}


@dataclass(frozen=True)
class Result:
    method: str
    hit_rate: float
    low: float
    high: float
    coverage: float


@dataclass(frozen=True)
class CustomerResult:
    customers: int
    ndcg: float
    best_sellers_ndcg: float

    @property
    def verdict(self) -> str:
        return (
            f"Offers to {self.customers:,} returning customers scored an NDCG at {K} of "
            f"{self.ndcg:.3f}, against {self.best_sellers_ndcg:.3f} for best-sellers."
        )


@dataclass(frozen=True)
class Backtest:
    split: str  # time or random
    cut: str | None
    by: str
    train_orders: int
    test_orders: int  # those with two or more known products
    results: list[Result]
    verdict: str
    offers: CustomerResult | None = None

    @property
    def method(self) -> str:
        drawn = "drawn at random with a fixed seed, as there are no usable dates"
        return (
            f"Learnt by {self.by} from {self.train_orders:,} orders "
            f"{f'before {self.cut}' if self.cut else drawn}, "
            f"and tested on {self.test_orders:,} others that hold two or more known products."
        )


@dataclass(frozen=True)
class Tuning:
    scoring: Scoring
    before: Result | None
    after: Result | None
    verdict: str


def backtest(
    purchases: Purchases, scoring: Scoring = DEFAULT_SCORING, progress: Progress | None = None
) -> Backtest:
    """Hit rate at 10 and coverage for each score and for best-sellers. The verdict is on
    `scoring`."""
    parts = split(purchases)
    trial, by = Trial.of(parts), scoring.by or parts.train.default_basis
    tested = trial.orders.shape[0]
    about = parts.kind, parts.cut, by, len(parts.train.matrix(purchases.bases[0]).codes), tested
    if not tested:
        return Backtest(*about, [], _too_small(trial) or "")
    lists = {}
    for step, score in enumerate(get_args(Score)):
        if progress:
            progress(step / 4)
        lists[score] = _lists(parts.train, changed(scoring, by=by, score=score))
    lists["best-sellers"] = trial.best_sellers()
    results = [_result(method, trial, found) for method, found in lists.items()]
    verdict = _verdict(trial, trial.hits(lists[scoring.score]), trial.hits(lists["best-sellers"]))
    customers = None
    if parts.kind == "time" and "customer" in purchases.bases:
        deep = Recommender(parts.train, changed(scoring, by=by)).neighbours(None, offers.DEPTH)
        customers = CustomerResult(*customer_ndcg(parts, deep))
    return Backtest(
        *about, results, verdict, customers if customers and customers.customers else None
    )


def tune(
    purchases: Purchases, scoring: Scoring = DEFAULT_SCORING, progress: Progress | None = None
) -> Tuning:
    """Choose on the last fifth of the training part, one setting at a time, then test."""
    outer = split(purchases)
    inner = split(outer.train)
    validation, trial = Trial.of(inner), Trial.of(outer)
    if refusal := _too_small(validation) or _too_small(trial):
        return Tuning(scoring, None, None, refusal)

    tried: dict[Scoring, float] = {}

    def validated(candidate: Scoring) -> float:
        if candidate not in tried:
            tried[candidate] = validation.hits(_lists(inner.train, candidate)).mean()
        return tried[candidate]

    start = changed(scoring, by=scoring.by or outer.train.default_basis)
    chosen = changed(start, score="damped")
    choices: dict[str, Any] = {**CHOICES, "by": purchases.bases}
    steps = [*choices.items()] * 2
    for step, (name, values) in enumerate(steps):
        if progress:
            progress(step / (len(steps) + 1))
        chosen = max([chosen, *(changed(chosen, **{name: v}) for v in values)], key=validated)

    old, new = _lists(outer.train, start), _lists(outer.train, chosen)
    before, after = _result("current", trial, old), _result("tuned", trial, new)
    gain = trial.hits(new) - trial.hits(old)
    clear = abs(gain.mean()) > Z * trial.error(gain)
    judged = ("a real gain" if gain.mean() > 0 else "a real loss") if clear else "within chance"
    verdict = (
        "On orders that played no part in the choice, "
        f"the hit rate goes from {before.hit_rate:.1%} "
        f"to {after.hit_rate:.1%} ({judged}), "
        f"and coverage from {before.coverage:.0%} to {after.coverage:.0%}."
    )
    return Tuning(
        chosen, before, after, "The current settings did best." if chosen == start else verdict
    )


def _lists(train: Purchases, scoring: Scoring) -> NDArray[np.intp]:
    return Recommender(train, scoring).neighbours(None, K).indices


def _result(method: str, trial: Trial, lists: NDArray[np.intp]) -> Result:
    hits = trial.hits(lists)
    return Result(method, float(hits.mean()), *trial.interval(hits), trial.coverage(lists))


def _too_small(trial: Trial) -> str | None:
    if (buyers := len(np.unique(trial.owners))) < ENOUGH:
        return (
            f"The file is too small to tell: the held-out orders with two or more known products "
            f"come from {buyers} buyers, and it takes {ENOUGH}."
        )
    if (trial.sold > 0).sum() <= K + 1:
        return f"The file is too small to tell: a list of {K} can hold every product in it."
    return None


def _verdict(trial: Trial, ours: NDArray[np.float64], best_sellers: NDArray[np.float64]) -> str:
    if refusal := _too_small(trial):
        return refusal
    lead = ours - best_sellers
    rates = (
        f"a product's top {K} held another product of the same held-out order {ours.mean():.1%} of "
        f"the time, against {best_sellers.mean():.1%} for the {K} best-sellers."
    )
    if abs(lead.mean()) <= Z * trial.error(lead):
        return f"These lists and best-sellers are too close to call: {rates}"
    return (
        f"These lists beat best-sellers: {rates}"
        if lead.mean() > 0
        else f"Best-sellers win: {rates}"
    )
