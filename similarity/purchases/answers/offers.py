"""What to add to a basket, or offer a customer: the sum of their products' lists."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.answers.together import Recommender
from similarity.tables import listed
from similarity.vectors import Neighbours, Progress, best

DEPTH = 100  # how far down each product's list the sum reaches

Summed = tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.intp]]


def for_basket(recommender: Recommender, products: Sequence[str], top: int = 10) -> pd.DataFrame:
    rows = np.unique([recommender.find(product) for product in products]).astype(np.intp)
    lists = recommender.neighbours(rows, max(DEPTH, top + len(rows)))
    return _frame(recommender, [summed(rows, lists.indices, lists.scores, top, new_only=True)])


def for_customers(
    recommender: Recommender,
    customer: str | None = None,
    top: int = 10,
    new_only: bool = True,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Offers for one customer, or for every named one. Guests cannot be reached, and get none."""
    buyers = recommender.purchases.buyers
    if "customer" not in recommender.purchases.bases:
        raise InputError("The file names no customers.")
    matrix = recommender.purchases.matrix("customer")
    histories = matrix.presence.rows
    columns = np.flatnonzero(~buyers.guest.take(matrix.codes))
    names = pa.array(buyers.id.take(matrix.codes[columns]))
    order = pc.sort_indices(names).to_numpy() if customer is None else _find(names, customer)
    bought = histories.columns[columns[order]]

    needed, places = np.unique(bought.indices, return_inverse=True)
    lists: Neighbours = recommender.neighbours(needed, max(DEPTH, top))
    results = []
    for i in range(len(order)):
        own = places[bought.indptr[i] : bought.indptr[i + 1]]
        results.append(summed(needed[own], lists.indices[own], lists.scores[own], top, new_only))
        if progress and i % 500 == 0:
            progress(i / len(order))
    frame = _frame(recommender, results)
    owners = np.repeat(order, [len(result[0]) for result in results])
    frame.insert(0, "customer", names.take(owners).to_pandas())
    return frame


def customer_names(recommender: Recommender) -> "pd.Series[str]":
    """The named customers who bought something, those with the most products first."""
    if "customer" not in recommender.purchases.bases:
        return pd.Series([], dtype="str")
    matrix = recommender.purchases.matrix("customer")
    order = np.argsort(-matrix.sizes, kind="stable")
    buyers = recommender.purchases.buyers.take(matrix.codes[order])
    return buyers.id[~buyers.guest].reset_index(drop=True)


def summed(
    own: NDArray[Any],
    indices: NDArray[np.intp],
    scores: NDArray[np.float64],
    top: int,
    new_only: bool,
) -> Summed:
    """The best products over the lists of `own`, their summed scores, and who adds most to each."""
    usable = (indices >= 0) & ~(np.isin(indices, own) & new_only)
    giver, values = own[np.nonzero(usable)[0]], scores[usable]
    offered, which = np.unique(indices[usable], return_inverse=True)
    totals = np.bincount(which, values).astype(np.float64)
    chosen = best(totals, offered, top)
    because = [giver[which == c][values[which == c].argmax()] for c in chosen]
    return offered[chosen], totals[chosen], np.array(because, np.intp)


def _find(names: Any, customer: str) -> NDArray[np.intp]:
    for text, wanted in (names, customer), (pc.utf8_lower(names), customer.strip().lower()):
        if (row := pc.index(text, wanted).as_py()) >= 0:
            return np.array([row])
    alike = names.filter(pc.match_substring(names, customer.strip(), ignore_case=True))
    hint = f" The file has {listed(alike.to_pylist(), 3)}." if len(alike) else ""
    raise InputError(f"No customer with purchases in this period is called “{customer}”.{hint}")


def _frame(recommender: Recommender, results: list[Summed]) -> pd.DataFrame:
    nothing = np.zeros(0, np.intp)
    offered, totals, because = (
        np.concatenate([nothing, *(r[i] for r in results)]) for i in range(3)
    )
    ids, names = recommender.products.id.array, recommender.products.name.array
    return pd.DataFrame(
        {
            "rank": np.concatenate([nothing, *(np.arange(len(r[0])) + 1 for r in results)]),
            "product_id": ids.take(offered),
            "product": names.take(offered),
            "score": totals,
            "because_id": ids.take(because),
            "because": names.take(because),
        }
    )
