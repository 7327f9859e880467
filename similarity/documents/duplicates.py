"""Groups of near-duplicates: documents joined by chains of cosines at or above a threshold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from similarity.documents.space import Space
from similarity.errors import InputError
from similarity.vectors import Index, Matrix, Progress, chunks, sum_squares, unit_rows, with_values

TOLERANCE = 1e-12
BLOCK = 4e6  # multiplications at a time

Links = tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]


def near_duplicates(
    space: Space, threshold: float = 0.9, progress: Progress | None = None
) -> pd.DataFrame:
    """`group, title, words, cosine_to_first, weakest_link`, with the largest group first.

    The weakest link is the highest threshold at which the group would still hold together.
    """
    if not 0 < threshold <= 1:
        raise InputError(f"Expected a threshold above 0 and at most 1, got {threshold}.")
    units, count = unit_rows(space.vectors), len(space.titles)
    first = (
        pd.Series(np.arange(count))
        .groupby(pd.factorize(pd.Series(space.texts))[0])
        .transform("first")
        .to_numpy()
    )
    originals, copies = (
        np.flatnonzero(first == np.arange(count)),
        np.flatnonzero(first != np.arange(count)),
    )

    # Keep only the strongest links that hold each group together. Costs are 2 - cosine, never 0.
    forest = Matrix((np.ones(len(copies)), (first[copies], copies)), shape=(count, count))
    for a, b, cosines in _links(units[originals], space.frequency, threshold, progress):
        if len(a):
            found = Matrix((2 - cosines, (originals[a], originals[b])), shape=forest.shape)
            forest = sparse.csgraph.minimum_spanning_tree(forest + found)
    labels = sparse.csgraph.connected_components(forest, directed=False)[1]
    edges = forest.tocoo()
    weakest = pd.Series(2 - edges.data).groupby(labels[edges.row]).min()

    members = pd.DataFrame({"label": labels, "row": np.arange(count)})
    members = members[members.label.isin(weakest.index)]
    groups = members.groupby("label").row
    members = members.assign(size=-groups.transform("size"), first=groups.transform("min"))
    members = members.sort_values(["size", "first", "row"])
    rows = members.row.to_numpy()
    return pd.DataFrame(
        {
            "group": pd.factorize(members.label)[0] + 1,
            "title": pd.array(space.titles, dtype="str").take(rows),
            "words": space.words[rows],
            "cosine_to_first": _cosines(units, rows, members["first"].to_numpy()),
            "weakest_link": members.label.map(weakest).to_numpy(),
        }
    )


def _links(
    units: Matrix, frequency: NDArray[np.intp], threshold: float, progress: Progress | None
) -> Iterator[Links]:
    """Every pair at or above the threshold, without comparing every pair.

    Each unit vector is cut into its rare terms and a tail of common ones. The tail of the one that
    is cut earlier can add no more than its length, so the rare terms must supply the rest.
    """
    ordered = units[:, np.argsort(-frequency, kind="stable")]
    ordered.sort_indices()
    running = np.append(0, np.cumsum(ordered.data**2))
    within = running[1:] - np.repeat(running[ordered.indptr[:-1]], np.diff(ordered.indptr))
    in_tail = within <= (0.75 * threshold) ** 2
    tail = np.sqrt(sum_squares(with_values(ordered, ordered.data * in_tail)))
    rare = Index(with_values(ordered, ordered.data * ~in_tail)).rows
    blocks = chunks(rare.work, BLOCK)
    for done, block in enumerate(blocks):
        if progress:
            progress(done / len(blocks))
        partial = (rare.matrix[block] @ rare.columns).tocoo()
        a, b = partial.row + block.start, partial.col
        likely = (a < b) & (partial.data + np.maximum(tail[a], tail[b]) >= threshold - TOLERANCE)
        a, b = a[likely].astype(np.intp), b[likely].astype(np.intp)
        cosines = _cosines(units, a, b)
        linked = cosines >= threshold - TOLERANCE
        yield a[linked], b[linked], cosines[linked]


def _cosines(units: Matrix, a: NDArray[np.intp], b: NDArray[np.intp]) -> NDArray[np.float64]:
    sizes = np.diff(units.indptr).astype(float)
    parts = [
        units[a[s]].multiply(units[b[s]]).sum(axis=1) for s in chunks(sizes[a] + sizes[b], BLOCK)
    ]
    return np.asarray(np.concatenate(parts).clip(max=1))
