"""Run a search on the path that suits its size, in chunks, on every core."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from similarity import host
from similarity.vectors import blocks
from similarity.vectors.ranking import Neighbours, Overlaps, Progress, Ranking
from similarity.vectors.rows import Matrix, Rows

COMPILE_FROM = 2e7  # multiplications; SciPy finishes a smaller job before Numba has loaded
ROW_COST = 2_000  # what the SciPy path spends on any row, in multiplications
BLOCK = 4e6  # multiplications in a SciPy block, which bounds its memory
WEIGHT_STEP = 2.0**-10  # weights in these steps are summed exactly, as integers
THREADS = host.cores()

Task = Callable[[slice], None]


def by_cosine(
    rows: Rows,
    queries: NDArray[np.intp],
    ranking: Ranking,
    out: Neighbours,
    progress: Progress | None,
) -> None:
    work = rows.work[queries]
    if not compiles(work):
        run(lambda s: blocks.by_cosine(rows, queries[s], ranking, _part(out, s)), work, progress)
        return
    from similarity.vectors import kernel

    n = rows.matrix.shape[0]
    factors, unit = _factors(rows, ranking.weights)
    boost = np.ones(n) if ranking.boost is None else ranking.boost
    reach = boost / np.sqrt(np.where(rows.squares > 0, rows.squares, 1))
    same = np.zeros(n, np.int32) if ranking.same is None else ranking.same.astype(np.int32)
    apart = np.array(ranking.apart, np.int32).reshape(-1, n)
    if factors.dtype == np.uint32 and rows.small_columns is not None:
        columns = rows.small_columns
    else:
        columns = rows.columns
    fixed = (
        unsigned(rows.matrix),
        factors,
        unsigned(columns),
        None if rows.binary else columns.data,
        kernel.PerRow(rows.squares, boost, reach.astype(np.float32), rows.work),
        kernel.Rules(unit, float(ranking.damping), ranking.min_shared, same, apart),
    )
    run(
        lambda s: kernel.by_cosine(queries[s], *fixed, out.indices[s], out.scores[s]),
        work,
        progress,
    )


def by_distance(
    rows: Rows, queries: NDArray[np.intp], out: Neighbours, progress: Progress | None
) -> None:
    work = rows.work[queries] + rows.matrix.shape[0]
    if not compiles(work):
        run(lambda s: blocks.by_distance(rows, queries[s], _part(out, s)), work, progress)
        return
    from similarity.vectors import kernel

    by_row = (unsigned(rows.matrix), rows.matrix.data)
    fixed = (*by_row, unsigned(rows.columns), rows.columns.data, rows.squares)
    run(
        lambda s: kernel.by_distance(queries[s], *fixed, out.indices[s], out.scores[s]),
        work,
        progress,
    )


def overlaps(
    rows: Rows,
    queries: NDArray[np.intp],
    others: NDArray[np.intp],
    groups: NDArray[np.int32],
    weights: NDArray[np.float64] | None,
    out: Overlaps,
) -> None:
    work = rows.work[queries] + ROW_COST * (others >= 0).sum(axis=1)  # SciPy's is by the pair

    def part(s: slice) -> tuple[NDArray[Any], ...]:
        return out.shared[s], out.groups[s], out.dot[s], out.largest[s], out.weight[s]

    if not compiles(work):
        blocks.overlaps(rows, queries, others, groups, weights, out)
        return
    from similarity.vectors import kernel

    by_row = (unsigned(rows.matrix), rows.matrix.data)
    fixed = (*by_row, unsigned(rows.columns), None if rows.binary else rows.columns.data, groups)
    run(lambda s: kernel.overlaps(queries[s], others[s], *fixed, weights, part(s)), work, None)


def chunks(work: NDArray[np.float64], size: float) -> list[slice]:
    """Consecutive runs of rows, each with about `size` of the work."""
    cuts = np.flatnonzero(np.diff(np.cumsum(work) // size)) + 1
    return [slice(a, b) for a, b in pairwise([0, *cuts.tolist(), len(work)])]


def compiles(work: NDArray[np.float64]) -> bool:
    """Whether rows with this much work each are for the kernel."""
    large = len(work) > 1 and work.sum() + ROW_COST * len(work) >= COMPILE_FROM
    return bool(large) and find_spec("numba") is not None


def run(task: Task, work: NDArray[np.float64], progress: Progress | None) -> None:
    """Call the task with slices of the rows, from several threads."""
    size = min(max(work.sum() / 64, BLOCK), 50 * BLOCK) if compiles(work) else BLOCK
    parts = chunks(work, size)
    if len(parts) == 1:
        task(parts[0])
        return
    with ThreadPoolExecutor(THREADS) as pool:
        try:
            for done, _ in enumerate(pool.map(task, parts), start=1):
                if progress:
                    progress(done / len(parts))
        finally:  # an interrupted caller should not wait for the rest
            pool.shutdown(cancel_futures=True)


def _factors(rows: Rows, weights: NDArray[np.float64] | None) -> tuple[NDArray[Any], float]:
    """Each stored value times its column's weight, and the unit that they are counted in."""
    matrix = rows.matrix
    if weights is None:
        whole = rows.binary or rows.small_columns is not None
        return (matrix.data.astype(np.uint32) if whole else matrix.data), 1.0
    steps = weights / WEIGHT_STEP
    if rows.binary and rows.squares.max() < 2**32 * WEIGHT_STEP and (steps == steps.round()).all():
        return steps.astype(np.uint32)[matrix.indices], WEIGHT_STEP
    return matrix.data * weights[matrix.indices], 1.0


def unsigned(matrix: Matrix) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    return matrix.indptr.view(np.uint32), matrix.indices.view(np.uint32)


def _part(out: Neighbours, s: slice) -> Neighbours:
    return Neighbours(out.indices[s], out.scores[s])
