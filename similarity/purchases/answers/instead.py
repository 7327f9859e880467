"""What to offer when a product is not to be had: the same kind of thing, at a like price.

Names and categories say what is the same kind of thing. Price and shared customers then rank
those. Where nothing is of a product's kind, shared customers are all there is to go on. People
buy several flavours at once, so sharing an order counts neither for nor against.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from similarity.purchases import words
from similarity.purchases.answers import gaps, sales
from similarity.purchases.answers.answer import (
    Answer,
    check_top,
    find,
    named,
    stage,
    trading_days,
)
from similarity.purchases.answers.chance import FALSE_ALARMS, Chance, luck
from similarity.purchases.answers.kinds import Kinds
from similarity.purchases.answers.on_sale import on_sale, still_selling
from similarity.purchases.answers.remembered import per_dataset
from similarity.purchases.answers.together import DEFAULT_SCORING, NO_FILTERS
from similarity.purchases.dataset import Purchases
from similarity.purchases.matrix import PurchaseMatrix
from similarity.purchases.settings import Filters, Scoring
from similarity.vectors import Progress, Ranking

LATELY_DAYS = 90  # over which the revenue at stake is counted
CANDIDATES = 25  # by kind, and as many by customers
SAME_KIND = 0.25  # the least likeness of name and category
DAMPING, NICHE = 5, 0.2  # few shared customers count less, and so does a best-seller's share
PRICE_DOUBT = 0.5  # the price's weight where the kind is not known
STRANGERS = 0.07  # added to the customers' cosine, so that a new product can be offered
SAME_PRICE = 0.005
BY_CUSTOMERS, BY_CHANCE = "judged by customers alone", "could be chance"


@dataclass(frozen=True, eq=False)
class Instead(Answer):
    """`at_stake` is what the product took in its last 90 days: NaN without prices."""

    at_stake: float = np.nan
    alike: tuple[str, ...] = ()  # for each row, what the names and categories have in common


def instead(
    purchases: Purchases,
    product: str | None = None,
    top: int = 5,
    progress: Progress | None = None,
    *,
    scoring: Scoring = DEFAULT_SCORING,
    filters: Filters = NO_FILTERS,
) -> Instead:
    """The best stand-ins for one product, or for each.

    The scoring's `unsold_days`, and the filters' `restore` and `never`, say what may be offered.
    """
    check_top(top)
    matrix = purchases.matrix(purchases.bases[-1])
    rows = (
        np.flatnonzero(matrix.counts) if product is None else np.array([find(purchases, product)])
    )
    price = sales.by_product(purchases).price.to_numpy()
    kinds = _kinds(purchases)
    allowed = on_sale(purchases, filters) & still_selling(purchases, scoring, filters)
    pairs = _candidates(purchases, allowed, rows, max(CANDIDATES, top), stage(progress, 0, 0.8))
    pairs = _best(pairs, price, top)
    pairs["caution"] = _cautions(matrix, pairs)
    if kinds.telling:  # then a product that nothing resembles is simply the only one of its kind
        pairs = pairs[pairs.caution != BY_CHANCE]
    mine, theirs = pairs.row.to_numpy(), pairs.other.to_numpy()
    at_stake = _at_stake(purchases)
    in_common = zip(kinds.in_common(mine, theirs), pairs.known.tolist(), strict=True)
    alike = tuple(text if known else "" for text, known in in_common)
    table = pd.DataFrame(
        {
            **named(purchases, mine),
            "rank": pairs.groupby("row").cumcount().to_numpy() + 1,
            **named(purchases, theirs, "similar"),
            "score": pairs.score.to_numpy(),
            "why": reasons(purchases, alike, (price[mine], price[theirs]), pairs.shared),
            "price": price[mine],
            "similar_price": price[theirs],
            "at_stake": at_stake[mine],
            "product_buyers": matrix.counts[mine],
            "similar_buyers": matrix.counts[theirs],
            "buyers": pairs.shared.to_numpy(),
            "caution": pairs.caution.array,
        }
    )
    stage(progress, 0, 1)(1)
    missing = "" if purchases.has_money else f"{gaps.no_money(purchases)} Prices are not compared."
    if product is None:
        products = words.counted(len(rows), "product")
        served = table.product_id[table.caution != BY_CHANCE].nunique()
        summary = f"There is a likely stand-in for {served:,} of {products}."
        if not served:
            summary = "No product has a clear stand-in."
        return Instead(table, summary, len(matrix.codes), missing, alike=alike)
    summary = _summary(purchases, table, rows[0], at_stake[rows[0]])
    return Instead(
        table, summary, int(matrix.counts[rows[0]]), missing, float(at_stake[rows[0]]), alike
    )


@per_dataset
def _kinds(purchases: Purchases) -> Kinds:
    return Kinds(purchases.products, sales.by_product(purchases).price.to_numpy())


def lately(purchases: Purchases) -> pd.Timestamp:
    days = trading_days(purchases)
    assert days
    return pd.Timestamp(days[1]) - pd.Timedelta(days=LATELY_DAYS - 1)


def _at_stake(purchases: Purchases) -> NDArray[np.float64]:
    """Each product's revenue of late, or in all where there are no dates."""
    if not purchases.has_money:
        return np.full(len(purchases.products), np.nan)
    lines = purchases.bought
    amounts = (
        lines.amount.where(lines.date >= lately(purchases)) if purchases.period else lines.amount
    )
    taken = np.bincount(lines["product"], amounts.fillna(0), len(purchases.products))
    return np.asarray(taken, float).round(2)


def _candidates(
    purchases: Purchases,
    allowed: NDArray[np.bool_],
    rows: NDArray[np.intp],
    count: int,
    progress: Progress,
) -> pd.DataFrame:
    """Each `row`'s likely `other`s, with their likeness of `kind` and of `customers`."""
    matrix, kinds = purchases.matrix(purchases.bases[-1]), _kinds(purchases)
    counts, count = matrix.counts.clip(min=1), min(count, len(allowed))
    niche = counts**-NICHE
    by_customers = matrix.presence.top_k(
        count,
        rows=rows,
        ranking=Ranking(DAMPING, boost=allowed * niche),
        progress=stage(progress, 0, 0.4),
    )
    by_kind = kinds.nearest(rows, count, allowed, stage(progress, 0.4, 0.7))
    others = np.sort(np.hstack([by_customers.indices, by_kind]), axis=1)
    others[:, 1:][others[:, 1:] == others[:, :-1]] = -1
    others = -np.sort(-others, axis=1)  # `overlaps` needs the unfilled places last
    filled = others >= 0
    shared = matrix.presence.overlaps(rows, others, matrix.owners).shared[filled]
    mine, theirs = rows[np.nonzero(filled)[0]], others[filled]
    cosine = shared / np.sqrt(counts[mine].astype(float) * counts[theirs])
    return pd.DataFrame(
        {
            "row": mine,
            "other": theirs,
            "shared": shared,
            "cosine": cosine,
            "customers": cosine * shared / (shared + DAMPING) * niche[theirs],
            "kind": kinds.likeness(mine, theirs),
        }
    )


def _best(pairs: pd.DataFrame, price: NDArray[np.float64], top: int) -> pd.DataFrame:
    """The `top` of each row by `score`: those of its kind, if there are any."""
    mine, theirs = price[pairs.row], price[pairs.other]
    like_price = np.nan_to_num(np.minimum(mine, theirs) / np.maximum(mine, theirs), nan=1.0)
    near_price = 1 / (1 + np.log2(like_price) ** 2)  # a half at twice the price
    of_its_kind = pairs.kind >= SAME_KIND
    known = of_its_kind.groupby(pairs.row).transform("any")
    score = np.where(
        known,
        pairs.kind**2 * near_price * (pairs.cosine + STRANGERS) / (1 + STRANGERS),
        pairs.customers * like_price**PRICE_DOUBT,
    )
    pairs = pairs.assign(score=score.round(9), known=known)[
        of_its_kind | (~known & (pairs.shared > 0))
    ]
    pairs = pairs.sort_values(["row", "score", "other"], ascending=[True, False, True])
    return pairs.groupby("row").head(top).reset_index(drop=True)


def _cautions(matrix: PurchaseMatrix, pairs: pd.DataFrame) -> NDArray[np.str_]:
    if pairs.known.all():
        return np.full(len(pairs), "")
    members = pairs[["row", "other"]].to_numpy()
    trials, expected = matrix.counts[members].min(axis=1), Chance(matrix).of_meeting(members)
    # Each was picked as the best of all the products.
    bar = FALSE_ALARMS / np.count_nonzero(matrix.counts)
    clear = luck(pairs.shared, trials, expected, pairs.shared) <= bar
    return np.select([pairs.known, clear], ["", BY_CUSTOMERS], BY_CHANCE)


def reasons(
    purchases: Purchases,
    alike: Sequence[str],
    prices: tuple[ArrayLike, ArrayLike],
    shared: ArrayLike,
) -> "pd.api.extensions.ExtensionArray":
    """Each pair's `why`. It says nothing of a price that is NaN, or of 0 `shared` buyers."""
    currency, noun = purchases.currency, purchases.bases[-1]

    def reason(kind: str, mine: float, theirs: float, shared: int) -> str:
        parts = [kind] if kind else []
        if abs(mine - theirs) < SAME_PRICE:
            parts.append(f"the same price, {words.money(mine, currency)}")
        elif mine > 0 and theirs > 0:
            parts.append(f"{words.money(theirs, currency)} against {words.money(mine, currency)}")
        if shared:
            verb = "bought" if noun == "customer" else "had"
            parts.append(f"{words.counted(shared, noun)} {verb} both")
        text = "; ".join(parts) or "of the same kind"
        return f"{text[:1].upper()}{text[1:]}."

    columns = (np.asarray(column).tolist() for column in (*prices, shared))
    return pd.array(list(map(reason, alike, *columns)), dtype="str")


def advice(name: str, best: str, caution: str) -> str:
    """What to do if a product runs out, given its first stand-in."""
    if caution == BY_CHANCE:
        return f"Nothing still on sale is clearly like {name}. These are the nearest."
    if caution == BY_CUSTOMERS:
        return (
            f"No name or category matches {name}, but its buyers also choose {best}. "
            "Check that it would serve."
        )
    return f"If {name} runs out, offer {best}."


def stake(purchases: Purchases, at_stake: float) -> str:
    if not at_stake > 0:
        return ""
    when = ""
    if purchases.period and purchases.period[0] < lately(purchases).date():
        when = f" in the last {LATELY_DAYS} days"
    return f"At stake: the {words.money(at_stake, purchases.currency)} that it took{when}."


def _summary(purchases: Purchases, table: pd.DataFrame, row: int, at_stake: float) -> str:
    name = purchases.products.name.iloc[row]
    text = f"Nothing still on sale is like {name}."
    if len(table):
        text = advice(name, table.similar.iloc[0], table.caution.iloc[0])
    return f"{text} {stake(purchases, at_stake)}".strip()
