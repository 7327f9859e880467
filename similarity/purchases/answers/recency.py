"""What sells now. "Now" is the last day with a sale in the chosen period, never the clock's."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.answers.remembered import per_dataset
from similarity.purchases.dataset import Purchases

HALF_LIFE = 14  # days after which a sale counts half as recent
STEADYING = 3  # sales added to both sides of a pace, so that one or two cannot swing it
STRAY_GAP, STRAY_SHARE = 31, 0.01  # so few sales, so many days after the rest, are misdated
SECONDS_A_DAY = 86_400
STEP = 2.0**-20  # weights in these steps add exactly, so the order of the rows cannot matter


@dataclass(frozen=True, eq=False)
class Sales:
    """Per product. Without dates nothing is recent or idle, and every pace is NaN."""

    today: date | None
    recent: NDArray[np.float64]  # its sales, each halved for every HALF_LIFE of its age
    pace: NDArray[np.float64]  # that, over what its share of all sales would give
    idle_days: NDArray[np.int64]  # since its last sale; 0 if it has none, or one with no date


@per_dataset
def sales(purchases: Purchases) -> Sales:
    bought, count = purchases.bought, len(purchases.products)
    if "date" not in bought or not bought.date.count():
        return Sales(None, np.zeros(count), np.full(count, np.nan), np.zeros(count, np.int64))
    products, dates, undated = bought["product"].to_numpy(), bought.date, bought.date.isna()
    of_undated = products[undated]
    if len(of_undated):
        products, dates = products[~undated], dates[~undated]
    today, age = ages(dates)

    sold = np.bincount(products, minlength=count)
    recent = np.bincount(products, fading(age, HALF_LIFE), count).astype(np.float64)
    expected = sold * recent.sum() / sold.sum()
    idle = np.where(sold > 0, age.max(), 0)
    np.minimum.at(idle, products, age)
    idle[of_undated] = 0
    return Sales(today, recent, (recent + STEADYING) / (expected + STEADYING), idle)


def ages(dates: "pd.Series[pd.Timestamp]") -> tuple[date, NDArray[np.int64]]:
    """The last day of trade, and how many days before it each date is. None may be missing.

    Stray dates far beyond the rest count as that day, or one mistyped year would make every
    product look long unsold.
    """
    days = dates.to_numpy("M8[s]").view(np.int64) // SECONDS_A_DAY
    first = days.min()
    days -= first
    daily = np.bincount(days)
    trading = np.flatnonzero(daily)
    few_follow = len(days) - np.cumsum(daily[trading]) <= STRAY_SHARE * len(days)
    gap_follows = np.append(np.diff(trading) > STRAY_GAP, True)
    last = trading[np.argmax(few_follow & gap_follows)]
    np.subtract(last, days, out=days)
    return np.datetime64(int(first + last), "D").item(), days.clip(min=0, out=days)


def fading(age: NDArray[np.int64], half_life: float) -> NDArray[np.float64]:
    """1 for today, halving with each half-life, and never quite 0."""
    by_age = 0.5 ** (np.arange(age.max(initial=0) + 1) / half_life)
    return np.asarray((np.ceil(by_age / STEP) * STEP)[age])
