"""The counts behind each suggestion, and what they say in words."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.settings import Scoring

FEW_BUYERS = 5
CAUTIONS = pd.array(["", "few buyers", "mostly one buyer", "one buyer"], dtype="str")
Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations


def wilson(rate: Any, trials: Any) -> tuple[Any, Any]:
    """The 95% Wilson interval of a proportion."""
    spread = Z * np.sqrt(rate * (1 - rate) / trials + (Z / (2 * trials)) ** 2)
    centre, scale = rate + Z**2 / (2 * trials), 1 + Z**2 / trials
    return np.maximum((centre - spread) / scale, 0), np.minimum((centre + spread) / scale, 1)


def statistics(
    shared: NDArray[np.int32],
    counts: tuple[NDArray[np.int32], NDArray[np.int32]],
    total: int,
    buyers: NDArray[np.int32],
    top_buyer_share: NDArray[np.float64],
) -> dict[str, Any]:
    """The evidence columns. `counts` are the orders (or customers) with each product."""
    rate = shared / counts[0]
    low, high = wilson(rate, counts[0])
    caution = np.select([buyers == 1, top_buyer_share > 0.5, buyers < FEW_BUYERS], [3, 2, 1])
    return {
        "shared": shared,
        "with_product": counts[0],
        "with_similar": counts[1],
        "total": np.full(len(shared), total),
        "rate": rate,
        "rate_low": low,
        "rate_high": high,
        "lift": rate * total / counts[1],
        "buyers": buyers,
        "top_buyer_share": top_buyer_share,
        "caution": CAUTIONS.take(caution),
    }


def sentence(pair: Any) -> str:
    """One row of a list, in plain words."""
    source = pair.borrowed_from or pair.product
    start = f"Borrowed from {source}: " if pair.borrowed_from else ""
    who, verb = ("orders with", "had") if pair.by == "order" else ("customers of", "bought")
    rate = f"{pair.rate:.0%}" if pair.rate >= 0.01 else "under 1%"
    return (
        f"{start}{pair.shared:,} of {pair.with_product:,} {who} {source} ({rate}) also {verb} "
        f"{pair.similar}, {pair.lift:,.1f} times the usual rate."
    )


def in_short(pair: Any) -> str:
    """The same for a table's cell, after any caution."""
    caution = f"⚠ {pair.caution.capitalize()}: " if pair.caution else ""
    counts = f"{pair.shared:,} of {pair.with_product:,} ({pair.rate:.0%})"
    return f"{caution}{counts}, {pair.lift:,.1f} times the usual rate"


def explained(lists: pd.DataFrame) -> pd.DataFrame:
    """The lists with a `why` column."""
    # Arrow's text is slow to step through.
    texts = {name: object for name in lists if lists[name].dtype == "str"}
    pairs = lists.astype(texts).itertuples()
    return lists.assign(why=pd.array([sentence(pair) for pair in pairs], dtype="str"))


def two_by_two(pair: Any) -> pd.DataFrame:
    only_product, only_similar = pair.with_product - pair.shared, pair.with_similar - pair.shared
    neither = pair.total - pair.with_product - only_similar
    return pd.DataFrame(
        [[pair.shared, only_product], [only_similar, neither]],
        index=["With the product", "Without it"],
        columns=["With the suggestion", "Without it"],
    )


def derivation(pair: Any, scoring: Scoring, best_seller: int) -> list[str]:
    """How the score was reached, a step a line, from the numbers in the pair's own row."""
    if scoring.score == "quantity":
        return [f"score = cosine of the net quantities by {pair.by} = {pair.cosine:.4f}"]
    steps = [
        (
            f"cosine = {pair.shared:,} / √({pair.with_product:,} × {pair.with_similar:,}) = "
            f"{pair.cosine:.4f}"
        )
    ]
    if scoring.score == "binary":
        return [*steps, "score = cosine"]
    boost = (pair.with_similar / best_seller) ** scoring.popularity
    # The row does not hold the total weight e, but score = cosine × e/shared × e/(e + damping)
    # does.
    t = pair.score / boost / pair.cosine * pair.shared
    e = (t + np.sqrt(t * t + 4 * t * scoring.damping)) / 2
    weight = f"{e:,.1f}".removesuffix(".0")
    factors = [e / (e + scoring.damping)]
    if e < pair.shared - 1e-6:
        factors.insert(0, e / pair.shared)
        steps.append(
            f"size = {weight} / {pair.shared:,} = {factors[0]:.4f}  (large {pair.by}s count less)"
        )
    steps.append(f"evidence = {weight} / ({weight} + {scoring.damping:g}) = {factors[-1]:.4f}")
    if scoring.popularity:
        factors.append(boost)
        ratio = f"({pair.with_similar:,} / {best_seller:,})^{scoring.popularity:g}"
        steps.append(f"popularity = {ratio} = {boost:.4f}")
    product = " × ".join(f"{factor:.4f}" for factor in (pair.cosine, *factors))
    return [*steps, f"score = {product} = {pair.score:.4f}"]
