"""Take returns off the purchases that they undo."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.lines import Lines


def unmatched(lines: Lines, counted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The returns of something that their buyer never bought, in the lines that count."""
    rows, pairs = _affected(lines)
    rows, pairs = rows[counted[rows]], pairs[counted[rows]]
    found = np.zeros(len(lines), dtype=bool)
    found[rows] = ~pd.Series(pairs).isin(pairs[lines.quantity[rows] > 0]).to_numpy()
    return found


def net(lines: Lines, order_ids: Any) -> Lines:
    """The same lines with what stayed bought: none is negative, and returns are at 0.

    A return undoes its own order first, then the buyer's latest earlier purchases, then later ones.
    """
    rows, pairs = _affected(lines)
    if not len(rows):
        return lines
    some = lines.take(rows)
    orders = np.zeros(len(rows), np.int32) if some.order is None else some.order
    when = np.zeros(len(rows), np.int64) if some.date is None else some.date.astype(np.int64)
    events = pd.DataFrame({"pair": pairs, "order": orders, "when": when, "row": rows})
    if some.order is None:
        events["order"] = when
    events = (
        events.assign(quantity=some.quantity)
        .sort_values("when", kind="stable")
        .groupby(["pair", "order"], as_index=False, sort=False)
        .agg(when=("when", "first"), row=("row", "first"), quantity=("quantity", "sum"))
    )
    if some.order is not None:
        events["order"] = label_ranks(order_ids, events["order"].to_numpy())
    events = events.assign(back=events.quantity < 0).sort_values(["pair", "when", "back", "order"])

    # Picture a stack: a purchase survives as far as the level never again falls below it.
    level = events.groupby("pair").quantity.cumsum()
    lowest_later = level[::-1].groupby(events.pair[::-1]).cummin()[::-1]
    left = (lowest_later - (level - events.quantity).clip(lower=0)).round(9)

    quantity = lines.quantity.copy()
    quantity[rows] = 0
    quantity[events.row] = left.clip(lower=0)
    return replace(lines, quantity=quantity)


def label_ranks(labels: Any, codes: NDArray[np.int32]) -> NDArray[np.intp]:
    """Where each code's label stands among the others, shorter first, so that 9 comes before 10."""
    distinct, places = np.unique(codes, return_inverse=True)
    text = labels.take(distinct).to_pandas()
    order = pd.DataFrame({"size": text.str.len(), "text": text}).sort_values(["size", "text"]).index
    return np.argsort(order.to_numpy())[places]


def _affected(lines: Lines) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The lines whose buyer returned their product, and a number for each such pair."""
    returns = lines.quantity < 0
    if not returns.any():
        return np.zeros(0, np.intp), np.zeros(0, np.int64)
    returners = np.zeros(lines.buyer.max() + 1, dtype=bool)
    returners[lines.buyer[returns]] = True
    rows = np.flatnonzero(returners[lines.buyer])
    pairs = lines.buyer[rows].astype(np.int64) << 32 | lines.product[rows]
    affected = pd.Series(pairs).isin(pairs[returns[rows]]).to_numpy()
    return rows[affected], pairs[affected]
