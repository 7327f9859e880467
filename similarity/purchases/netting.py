"""Take returns off the purchases that they undo."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse


def net(lines: pd.DataFrame, orders: "pd.Series[str] | None") -> pd.DataFrame:
    """The `quantity` and `amount` that are left of each line that a return touches, by line.

    A return undoes its own order first, then the buyer's latest earlier purchases, then later ones.
    `orders` are the orders' labels, which settle ties, or None where the files have no orders.
    """
    some = _affected(lines)
    if some.empty:
        return pd.DataFrame({"quantity": 0.0, "amount": 0.0}, some.index)
    events = _events(some, orders)
    # Picture a stack: a purchase survives as far as the level never again falls below it.
    level = events.groupby("pair").quantity.cumsum()
    lowest_later = level[::-1].groupby(events.pair[::-1]).cummin()[::-1]
    left = (lowest_later - (level - events.quantity).clip(lower=0)).round(9).clip(lower=0)
    found = pd.DataFrame({"quantity": left, "amount": _net_amounts(events, left)})
    return found.set_axis(events.line).reindex(some.index, fill_value=0.0)


def unmatched(lines: pd.DataFrame, counted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The returns of something that their buyer never bought, in the lines that count."""
    some = _affected(lines)
    some = some[counted[some.index]]
    found = np.zeros(len(lines), dtype=bool)
    found[some.index] = ~some.pair.isin(some.pair[some.quantity > 0])
    return found


def undone(lines: pd.DataFrame) -> "pd.Series[int]":
    """For each return's line, that of the purchase that it undoes first."""
    some = _affected(lines).reset_index(names="line")
    if some.empty:
        return some.line
    some["returned"] = some.quantity < 0
    some = some.sort_values(["pair", *(["date"] if "date" in some else []), "returned"])
    sales = some.line.where(~some.returned)
    found = sales.groupby([some.pair, some["order"]]).transform("first")
    found = found.fillna(sales.groupby(some.pair).ffill()).fillna(sales.groupby(some.pair).bfill())
    return found.set_axis(some.line)[some.returned.to_numpy()].dropna().astype(int)


def _affected(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines whose buyer returned their product, with a number for each such `pair`."""
    buyer = lines.buyer.to_numpy()
    product = lines["variant" if "variant" in lines else "product"].to_numpy()
    named = product >= 0  # while a file is being read, some lines have no product
    returns = np.flatnonzero(named & (lines.quantity.to_numpy() < 0))
    if not len(returns):
        return lines[:0].assign(pair=0)
    returned = pd.DataFrame(
        {"buyer": buyer[returns], "product": product[returns]}
    ).drop_duplicates()
    numbers = np.arange(1, len(returned) + 1)
    shape = buyer.max() + 1, product.max() + 1
    pair_of = sparse.csr_array((numbers, (returned.buyer, returned["product"])), shape=shape)
    has_returns = np.diff(pair_of.indptr) > 0
    rows = np.flatnonzero(named & has_returns[buyer])
    pairs = pair_of[buyer[rows], product[rows]]
    return lines.iloc[rows[pairs > 0]].assign(pair=pairs[pairs > 0])


def label_ranks(labels: "pd.Series[str]", codes: "pd.Series[int]") -> NDArray[np.intp]:
    """Where each code's label stands among the others, shorter first, so that 9 comes before 10."""
    distinct, places = np.unique(codes, return_inverse=True)
    text = labels.take(distinct).reset_index(drop=True)
    order = pd.DataFrame({"size": text.str.len(), "text": text}).sort_values(["size", "text"]).index
    return np.argsort(order.to_numpy())[places]


def _events(some: pd.DataFrame, orders: "pd.Series[str] | None") -> pd.DataFrame:
    """What each order did to each pair, in the order in which it happened."""
    when = some.date.to_numpy().astype(np.int64) if "date" in some else 0
    amount = some.amount if "amount" in some else 0.0
    sold = some.quantity > 0
    steps = some[["pair", "order", "quantity"]].assign(
        line=some.index,
        when=when,
        sold=some.quantity.where(sold, 0),
        paid=np.where(sold, amount, 0),
        refunded=np.where(sold, 0, np.abs(amount)),
        unpriced=~sold & (amount == 0),
    )
    if orders is None:  # only the dates tell a customer's visits apart
        steps["order"] = when
    events = (
        steps.assign(back=~sold)
        .sort_values(["back", "when"], kind="stable")
        .groupby(["pair", "order"], as_index=False, sort=False)
        .agg(
            {"when": "first", "line": "first", "unpriced": "any"}
            | dict.fromkeys(["quantity", "sold", "paid", "refunded"], "sum")
        )
    )
    if orders is not None:
        events["order"] = label_ranks(orders, events["order"])
    return events.assign(back=events.quantity < 0).sort_values(["pair", "when", "back", "order"])


def _net_amounts(events: pd.DataFrame, left: "pd.Series[float]") -> "pd.Series[float]":
    """What a pair's buyer paid less what they got back, shared among the purchases that stayed.

    A return that states no amount is valued at the price that was paid.
    """
    at_price_paid = (events.paid * left / events.sold).fillna(0)
    pairs = events.assign(kept=at_price_paid).groupby("pair")
    totals = pairs[["paid", "refunded", "kept", "unpriced"]].transform("sum")
    scale = (totals.paid - totals.refunded).clip(lower=0) / totals.kept
    return at_price_paid * scale.where((totals.unpriced == 0) & (totals.kept > 0), 1)
