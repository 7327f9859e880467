"""What customers went on to buy after they first bought a product.

The usual share is what would have followed if the product had turned up in people's shopping at
random, at the same time of year. So neither Christmas nor the busy customers who try everything
pass for a pattern. This describes what followed, and is no forecast.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases import words
from similarity.purchases.answers import gaps
from similarity.purchases.answers.answer import Answer, check_top, find, named, trading_days
from similarity.purchases.answers.chance import FALSE_ALARMS, discoveries, luck
from similarity.purchases.dataset import Purchases

WINDOWS = 60, 30, 14, 7  # days; the default is the longest that fits the period three times
OTHER_WINDOWS = 1, 3, 90, 180, 365
SEASON = 30  # days within which first purchases count as made at the same time of year
BY_CHANCE = "could be chance"


@dataclass(frozen=True, eq=False)
class Afterwards(Answer):
    """`buyers` are the customers who have had `days` days, and `too_recent` those who have not.

    The product's own row, for buying it again, is marked `again`.
    """

    days: int = WINDOWS[0]
    too_recent: int = 0


def afterwards(
    purchases: Purchases, product: str, days: int | None = None, top: int = 10
) -> Afterwards:
    """The products most above their usual share, on a later day within `days`, and itself."""
    if problem := gaps.no_history(purchases):
        raise InputError(problem)
    check_top(top)
    row = find(purchases, product)
    span = _span(purchases)
    if days is None:
        days = default_days(purchases)
    if days < 1:
        raise InputError(f"Expected 1 day or more, got {days}.")

    history = _history(purchases)
    own = history[history["product"] == row]
    all_starts = own[own.previous < 0]
    last_start = span - min(days, span + 1)
    starts = all_starts[all_starts.day <= last_start]
    table = pd.DataFrame({"usual_share": np.zeros(len(purchases.products))})
    if len(starts):
        visits = _likely_starts(history, len(own) / len(history), starts, last_start)
        table["usual_share"] = _usual(history, visits, days, len(table))
    table = table.join(_followed(history, starts, days)).fillna({"buyers": 0})
    table = _ranked(table.astype({"buyers": np.intp}), row, len(starts), top)
    table = pd.DataFrame(named(purchases, table.index.to_numpy())).join(
        table.reset_index(drop=True)
    )

    name, too_recent = purchases.products.name.iloc[row], len(all_starts) - len(starts)
    summary = in_words(table, name, len(starts), too_recent, days)
    return Afterwards(table, summary, len(starts), days=days, too_recent=too_recent)


def default_days(purchases: Purchases) -> int:
    return next((days for days in WINDOWS if 3 * days <= _span(purchases)), WINDOWS[-1])


def windows(purchases: Purchases) -> list[int]:
    """The numbers of days that some customers can have had."""
    return [days for days in sorted([*WINDOWS, *OTHER_WINDOWS]) if days < _span(purchases)]


def _span(purchases: Purchases) -> int:
    period = trading_days(purchases)
    return (period[1] - period[0]).days if period else 0


def _history(purchases: Purchases) -> pd.DataFrame:
    """Each `day` that a customer bought a product, with the `previous` such day, or -1.

    Days count from the period's start. A guest cannot be seen to come back, and is left out.
    """
    assert purchases.period
    lines = purchases.bought
    known = ~purchases.buyers.guest.to_numpy()[lines.buyer] & lines.date.notna().to_numpy()
    buyer, product = lines.buyer.to_numpy()[known], lines["product"].to_numpy()[known]
    dates = lines.date.to_numpy()[known].astype("M8[D]")
    day = (dates - np.datetime64(purchases.period[0])).astype(np.int32)
    # One number for the three sorts several times faster than they do.
    sizes = len(purchases.buyers), len(purchases.products), int(day.max(initial=0)) + 1
    in_order = np.sort(np.ravel_multi_index((buyer, product, day), sizes))
    history = pd.DataFrame(
        np.column_stack(np.unravel_index(in_order, sizes)).astype(np.int32),
        columns=["buyer", "product", "day"],
    )
    before = history.shift(fill_value=-1)
    same = (history.buyer == before.buyer) & (history["product"] == before["product"])
    history["previous"] = before.day.where(same, -1)
    return history[history.previous != history.day]


def _followed(history: pd.DataFrame, starts: pd.DataFrame, days: int) -> pd.DataFrame:
    """By product: how many of these buyers bought it in time, and their median wait."""
    theirs = history[history.buyer.isin(starts.buyer)]
    start = theirs.buyer.map(starts.set_index("buyer").day)
    wait = theirs.day - start
    next_time = (wait > 0) & (wait <= days) & (theirs.previous <= start)
    waits = wait[next_time].groupby(theirs["product"][next_time])
    return pd.DataFrame({"buyers": waits.size(), "median_days": waits.median()})


def _likely_starts(
    history: pd.DataFrame, popularity: float, starts: pd.DataFrame, last_start: int
) -> pd.DataFrame:
    """Each `buyer` and `day`, with a `weight`: how likely it was to be a first purchase of a
    product that has this share of all purchases. Each season weighs as it does among `starts`."""
    visits = history.groupby(["buyer", "day"], as_index=False).size()
    visits = visits[visits.day <= last_start]
    earlier = visits.groupby("buyer")["size"].cumsum() - visits["size"]
    likely = np.exp(-popularity * earlier) * -np.expm1(-popularity * visits["size"]) + 1e-300
    season = visits.day // SEASON
    wanted = (starts.day // SEASON).value_counts(normalize=True)
    within_season = likely / likely.groupby(season).transform("sum")
    return visits.assign(weight=within_season * season.map(wanted).fillna(0))


def _usual(
    history: pd.DataFrame, visits: pd.DataFrame, days: int, products: int
) -> NDArray[np.float64]:
    """By product: the weight of the visits that it followed in time."""
    # With the customers' calendars end to end, the weight of any stretch is one subtraction.
    calendar = np.int64(history.day.max() + 1)
    moments = (visits.buyer.to_numpy() * calendar) + visits.day.to_numpy()
    weight_before = np.concatenate([[0], visits.weight.cumsum()])
    offset, day = history.buyer.to_numpy() * calendar, history.day.to_numpy()
    # A purchase is the next of its kind for the visits since the previous one.
    since = np.maximum(day - days, history.previous.to_numpy()).clip(min=0)
    ends = [weight_before[moments.searchsorted(offset + edge)] for edge in (since, day)]
    return np.bincount(history["product"], ends[1] - ends[0], products).round(9).clip(0, 1)


def _ranked(table: pd.DataFrame, row: int, cohort: int, top: int) -> pd.DataFrame:
    """From a row for every product, to the best and the product's own."""
    share = table.buyers / max(cohort, 1)
    chances = luck(table.buyers, cohort, table.usual_share * cohort, table.buyers)
    clear = discoveries(chances, np.count_nonzero(table.usual_share))
    clear[row] = chances[row] <= FALSE_ALARMS  # asked about, and not picked from them all
    table = table.assign(
        share=share,
        excess=(share - table.usual_share).round(9),
        again=table.index == row,
        caution=np.where(clear, "", BY_CHANCE),
    ).sort_values("excess", ascending=False, kind="stable")
    others = (table.excess > 0) & (table.buyers > 0) & ~table.again
    shown = (others & (others.cumsum() <= top)) | (table.again & (cohort > 0))
    columns = ["buyers", "share", "usual_share", "median_days", "excess", "again", "caution"]
    return table.loc[shown, columns]


def in_words(table: pd.DataFrame, name: str, cohort: int, too_recent: int, days: int) -> str:
    """The summary of these rows. A shared link may have withheld the product's own."""
    window = words.counted(days, "day")
    if not cohort and too_recent:
        return f"Nobody has had {window} since first buying {name}. Try fewer days."
    if not cohort:
        return f"No known customer bought and kept {name}. A guest cannot be seen to come back."
    again: Any = next(table[table.again].itertuples(), None)
    text = f"Of {words.counted(cohort, 'customer')} who bought {name}, "
    if again is None:
        text += f"too few to show bought it again within {window}."
    elif again.buyers:
        wait = words.counted(again.median_days, "day")
        text += (
            f"{words.percent(again.share)} bought it again within {window}, typically after {wait}."
        )
    else:
        text += f"none bought it again within {window}."
    clear = table[~table.again & (table.caution == "")]
    if clear.empty:
        text += " Nothing else followed it more than chance would explain."
    else:
        best = clear.iloc[0]
        text += (
            f" {words.percent(best.share)} went on to buy {best['product']}, against the usual "
            f"{words.percent(best.usual_share)}."
        )
    if too_recent:
        text += f" Another {too_recent:,} first bought it too recently to count."
    return text
