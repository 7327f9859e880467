"""Rank what to offer for many histories at once, a block at a time so that memory is bounded.

Every score is a sum with one part for each product in the history, and `because` is the product
with the largest part.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from similarity.purchases.answers import histories
from similarity.purchases.answers.histories import Model
from similarity.purchases.answers.together import Recommender
from similarity.vectors import (
    Matrix,
    Neighbours,
    Progress,
    best_in_rows,
    chunks,
    pattern,
    with_values,
)

DEPTH = 100  # how far down each product's list a plain sum reaches
RARE_DEPTH = 10  # the same, for a product outside the model's core
BLOCK = 2e6  # scores held at once
NO_MODEL = Model(np.zeros(0, np.intp), np.zeros((0, 0), np.float32))


@dataclass(frozen=True, eq=False)
class Offers:
    """Arrays of shape (histories, top), best first. An unfilled place has the product -1."""

    products: NDArray[np.intp]
    scores: NDArray[np.float64]
    because: NDArray[np.intp]  # the product itself, for a repeat purchase


@dataclass(frozen=True, eq=False)
class Links:
    """What having one product adds to the score of another."""

    model: Model  # between the products of its core
    listed: Matrix  # products × products, from any other product to those in its list


def from_lists(
    recommender: Recommender,
    owned: Matrix,
    top: int,
    new_only: bool = True,
    depth: int = DEPTH,
    progress: Progress | None = None,
) -> Offers:
    """For each row of `owned`, the sum of its products' lists."""
    rows = np.unique(owned.indices).astype(np.intp)
    lists = recommender.neighbours(rows, max(depth, top))
    links = Links(NO_MODEL, _as_matrix(rows, lists.indices, lists.scores, owned.shape[1]))
    return _ranked(links, pattern(owned), None, np.ones(owned.shape[1]), top, new_only, progress)


def for_buyers(
    recommender: Recommender,
    buyers: NDArray[np.intp],
    top: int,
    new_only: bool = True,
    progress: Progress | None = None,
) -> Offers:
    """By the model; or by summed lists, for a plain cosine or where the settings ask for that."""
    known, scoring = histories.histories(recommender.purchases), recommender.scoring
    lately = known.lately[buyers]
    if scoring.score != "damped" or scoring.offers == "lists":
        return from_lists(recommender, lately, top, new_only, progress=progress)
    tastes = _shares(histories.taste(lately))
    links = _links(recommender, np.unique(lately.indices).astype(np.intp), top)
    boost = recommender.trend * recommender.allowed
    if new_only:
        return _ranked(links, tastes, None, boost, top, new_only, progress)
    # Habits weigh as much against the model as this shop's customers are loyal. A habit fades
    # more slowly than a taste, and follows the shop's trend half as much.
    again, habits = known.loyalty, (_shares(lately) + _shares(known.times[buyers])) / 2
    repeats = with_values(habits, again * habits.data / np.sqrt(recommender.trend[habits.indices]))
    return _ranked(links, (1 - again) * tastes, repeats, boost, top, new_only, progress)


def _links(recommender: Recommender, owned: NDArray[np.intp], top: int) -> Links:
    """The model within the filters, and lists for the owned products that it does not cover."""
    model, ranking = histories.model(recommender.purchases), recommender.ranking
    core, weights = model.core, model.weights
    if ranking.same is not None or ranking.apart:
        weights = weights * ranking.permits(core[:, None], core)
    if ranking.min_shared > 1:
        present = recommender.matrix.presence.rows.matrix[core]
        weights = weights * ((present @ present.T).toarray() >= ranking.min_shared)

    rare = np.setdiff1d(owned, core)
    lists = recommender.neighbours(rare, max(RARE_DEPTH, min(top, DEPTH))).indices
    shared = recommender.index.overlaps(rare, lists, recommender.matrix.owners).shared
    # The model's own regression, with one product at a time.
    slopes = shared / (recommender.matrix.counts[rare, None] + histories.RIDGE)
    return Links(Model(core, weights), _as_matrix(rare, lists, slopes, len(recommender.products)))


def _ranked(
    links: Links,
    owned: Matrix,
    repeats: Matrix | None,
    boost: NDArray[np.float64],
    top: int,
    new_only: bool,
    progress: Progress | None,
) -> Offers:
    """The best of (owned × links + repeats) × boost, in each row."""
    shape = owned.shape[0], min(top, owned.shape[1])
    out = Offers(np.full(shape, -1), np.zeros(shape), np.full(shape, -1))
    per_product = shape[1] + np.diff(links.listed.indptr)
    blocks = chunks(len(links.model.core) + pattern(owned) @ per_product, BLOCK)
    for done, block in enumerate(blocks):
        if progress:
            progress(done / len(blocks))
        own = owned[block]
        extra = own @ links.listed
        if repeats is not None:
            extra += repeats[block]
        found = _best(links.model, own, extra, boost, shape[1], new_only)
        because = _largest_parts(links, own, found.indices)
        if repeats is not None:
            because = np.where(holds(own, found.indices), found.indices, because)
        out.products[block], out.scores[block] = found.indices, found.scores
        out.because[block] = because
    return out


def holds(matrix: Matrix, products: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each row of the matrix has each of the products in that row of `products`."""
    rows, places = np.nonzero(products >= 0)
    held = np.zeros(products.shape, dtype=bool)
    if len(rows):
        held[rows, places] = matrix[rows, products[rows, places]] > 0
    return held


def _best(
    model: Model, owned: Matrix, extra: Matrix, boost: NDArray[np.float64], top: int, new_only: bool
) -> Neighbours:
    """The core's scores are dense and the others sparse. The best of the first join the second."""
    core, in_core, extra_in_core = model.core, owned[:, model.core], extra[:, model.core].tocoo()
    dense = in_core.astype(np.float32) @ model.weights
    dense[extra_in_core.coords] += extra_in_core.data
    dense *= boost[core].astype(np.float32)
    boost_outside = boost.copy()
    boost_outside[core] = 0
    sparse = with_values(extra, extra.data * boost_outside[extra.indices])
    if new_only:
        dense[in_core.nonzero()] = 0
        sparse -= sparse.multiply(pattern(owned))

    floor = np.full((len(dense), 1), np.finfo(np.float32).tiny)
    if len(core) > top:
        floor = np.maximum(floor, np.partition(dense, -top, axis=1)[:, [-top]])
    rows, places = np.divmod(np.flatnonzero(dense >= floor), max(len(core), 1))
    leaders = Matrix((dense[rows, places], (rows, core[places])), shape=owned.shape)
    return best_in_rows(sparse + leaders, top)


def _largest_parts(links: Links, owned: Matrix, offered: NDArray[np.intp]) -> NDArray[np.intp]:
    """The owned product that adds most to each offer. Every row of `owned` must hold one."""
    if not owned.nnz:
        return offered
    row_of = np.repeat(np.arange(owned.shape[0]), np.diff(owned.indptr))
    givers, targets = owned.indices, offered[row_of]  # a row for each owned product
    place = np.full(owned.shape[1], -1)
    place[links.model.core] = np.arange(len(links.model.core))
    parts, modelled = np.zeros(targets.shape), place[givers] >= 0

    to = place[targets[modelled]]
    parts[modelled] = links.model.weights[place[givers[modelled], None], to] * (to >= 0)
    if not modelled.all():
        to = targets[~modelled]
        listed = links.listed[np.repeat(givers[~modelled], to.shape[1]), to.ravel()]
        parts[~modelled] = listed.reshape(to.shape)
    parts *= owned.data[:, None]

    starts = owned.indptr[:-1]
    largest = parts == np.maximum.reduceat(parts, starts)[row_of]
    first = np.minimum.reduceat(np.where(largest, givers[:, None], owned.shape[1]), starts)
    return np.where(offered >= 0, first, -1)


def _as_matrix(
    rows: NDArray[np.intp], lists: NDArray[np.intp], values: NDArray[np.float64], products: int
) -> Matrix:
    listed = lists >= 0
    cells = rows[np.nonzero(listed)[0]], lists[listed]
    return Matrix((values[listed], cells), shape=(products, products))


def _shares(matrix: Matrix) -> Matrix:
    """Each row scaled to add up to 1."""
    return with_values(matrix, matrix.data / np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr)))
