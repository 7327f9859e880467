"""The SciPy path: no start-up cost, and the same answers as the compiled kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from similarity.vectors.ranking import CLOSE, Neighbours, Overlaps, Ranking, best, score
from similarity.vectors.rows import Matrix, Rows, pattern, sum_squares, with_values


def by_cosine(rows: Rows, queries: NDArray[np.intp], ranking: Ranking, out: Neighbours) -> None:
    block = rows.matrix[queries]
    if ranking.weights is not None:
        block = with_values(block, block.data * ranking.weights[block.indices])
    dots = block @ rows.columns
    for place, i in enumerate(queries):
        span = slice(dots.indptr[place], dots.indptr[place + 1])
        others = dots.indices[span]
        boost = 1.0 if ranking.boost is None else ranking.boost[others]
        squares = rows.squares[i] * rows.squares[others]
        scores = score(dots.data[span], squares, ranking.damping, boost)
        allowed = (scores != 0) & ranking.permits(i, others)
        if ranking.min_shared > 1:
            shared = pattern(rows.columns[rows.row(i)[0]]).sum(axis=0)
            allowed &= shared[others] >= ranking.min_shared
        _fill(out, place, others[allowed], scores[allowed])


def by_distance(rows: Rows, queries: NDArray[np.intp], out: Neighbours) -> None:
    """Scores are minus the squared distance, so that higher is better here too."""
    for place, i in enumerate(queries):
        others = np.delete(np.arange(rows.matrix.shape[0]), i)
        _fill(out, place, others, -squared_distances(rows, rows.matrix[[i]])[others])


def dots(rows: Rows, vector: Matrix) -> NDArray[np.float64]:
    """The dot product of a one-row matrix with every row."""
    if vector.nnz == vector.shape[1]:  # no column can be skipped, so the transpose is no help
        return np.asarray(rows.matrix @ vector.data)
    return np.asarray(rows.columns[vector.indices].T @ vector.data)


def squared_distances(rows: Rows, vector: Matrix) -> NDArray[np.float64]:
    squares = sum_squares(vector)[0] + rows.squares
    squared: NDArray[np.float64] = squares - 2 * dots(rows, vector)
    close = np.flatnonzero(squared < CLOSE * squares)
    squared[close] = sum_squares(rows.matrix[close] - vector[np.zeros_like(close)])
    return squared


def overlaps(
    rows: Rows,
    queries: NDArray[np.intp],
    others: NDArray[np.intp],
    groups: NDArray[np.int32],
    weights: NDArray[np.float64] | None,
    out: Overlaps,
) -> None:
    for place, slot in zip(*np.nonzero(others >= 0), strict=True):
        (columns, a), (theirs, b) = rows.row(queries[place]), rows.row(others[place, slot])
        if len(columns) > len(theirs):
            columns, a, theirs, b = theirs, b, columns, a
        at = theirs.searchsorted(columns).clip(max=len(theirs) - 1)
        both = theirs[at] == columns
        if not both.any():
            continue
        owners = groups[columns[both]]
        parts = np.bincount(np.unique(owners).searchsorted(owners), a[both] * b[at[both]])
        out.shared[place, slot], out.groups[place, slot] = len(owners), len(parts)
        out.dot[place, slot], out.largest[place, slot] = parts.sum(), parts.max()
        out.weight[place, slot] = len(owners) if weights is None else weights[columns[both]].sum()


def _fill(out: Neighbours, place: int, others: NDArray[Any], scores: NDArray[np.float64]) -> None:
    chosen = best(scores, others, out.indices.shape[1])
    out.indices[place, : len(chosen)] = others[chosen]
    out.scores[place, : len(chosen)] = scores[chosen]
