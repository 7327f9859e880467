"""The two measures for one pair of vectors."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from similarity.errors import InputError


def cosine(a: ArrayLike, b: ArrayLike) -> float:
    """a·b / (|a||b|), from -1 to 1. A zero vector has no direction and gives 0.

    >>> cosine([1, 0], [3, 4])
    0.6
    """
    # Scaling by a power of two loses nothing, and keeps the squares from overflowing.
    x, y = (np.ldexp(v, -np.frexp(np.abs(v).max(initial=0))[1]) for v in _vectors(a, b))
    lengths = math.sqrt((x @ x) * (y @ y))
    return float(np.clip(x @ y / lengths, -1, 1)) if lengths else 0.0


def euclidean(a: ArrayLike, b: ArrayLike) -> float:
    """|a - b|, the straight-line distance.

    >>> euclidean([0, 0], [3, 4])
    5.0
    """
    x, y = _vectors(a, b)
    return math.hypot(*(x - y))


def _vectors(a: ArrayLike, b: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    try:
        x, y = np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"Expected two vectors of numbers: {error}") from error
    if x.ndim != 1 or x.shape != y.shape:
        raise InputError(f"Expected two vectors of one length, got shapes {x.shape} and {y.shape}.")
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise InputError("Expected finite numbers, got NaN or infinity.")
    return x, y
