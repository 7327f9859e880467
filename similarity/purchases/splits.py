"""Divide purchases into a part to learn from and a part to be tested on."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.data import Purchases
from similarity.purchases.netting import label_ranks

TRAINING_SHARE = 0.8
SEED = 0


@dataclass(frozen=True, eq=False)
class Split:
    """Each part nets its own returns, so that a later return cannot change what is learnt."""

    train: Purchases
    test: Purchases
    kind: Literal["time", "random"]
    cut: str | None = None  # the first moment of the test period


def split(purchases: Purchases) -> Split:
    """The earlier 80% of orders against the rest; a seeded draw where dates cannot divide them."""
    lines = purchases.lines
    if (cut := _cut(purchases)) is not None:
        assert lines.date is not None
        train, test = lines.date < cut, lines.date >= cut
        if lines.order is not None:
            test &= ~_among(lines.order, train)
        moment = str(cut).replace("T", " ").removesuffix(" 00:00:00")
        return Split(purchases.only(train), purchases.only(test), "time", moment)

    # Draw by label, so that the order of the file's rows does not change the draw.
    ids = purchases.customer_ids if lines.order is None else purchases.order_ids
    ranks = label_ranks(ids, np.where(lines.basket < len(ids), lines.basket, 0))
    count = int(ranks.max(initial=-1)) + 1
    train = np.random.default_rng(SEED).permutation(count)[ranks] < int(TRAINING_SHARE * count)
    return Split(purchases.only(train), purchases.only(~train), "random")


def _cut(purchases: Purchases) -> np.datetime64 | None:
    lines = purchases.lines
    if lines.date is None or not len(lines) or np.isnat(lines.date).mean() > 0.1:
        return None
    dated = lines.take((lines.quantity > 0) & ~np.isnat(lines.date))
    assert dated.date is not None
    times = dated.date
    if dated.order is not None:
        seconds = np.full(dated.order.max(initial=0) + 1, np.iinfo(np.int64).max)
        np.minimum.at(seconds, dated.order, times.astype(np.int64))
        times = seconds[seconds < np.iinfo(np.int64).max].astype("M8[s]")
    if not len(times):
        return None
    cut: np.datetime64 = np.sort(times)[int(TRAINING_SHARE * len(times))]
    return cut if (times < cut).mean() >= 0.5 else None


def _among(codes: NDArray[np.int32], chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The lines whose code is also on a chosen line."""
    return np.asarray(np.bincount(codes[chosen], minlength=codes.max() + 1)[codes] > 0)
