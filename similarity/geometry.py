"""Angles and distances among a few vectors, of which the first is the query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.vectors import Matrix, Metric, cosine, euclidean

Points = NDArray[np.float64]
LETTERS = "ABC"
SAME_ANGLE = 0.05  # degrees; a smaller difference names no winner
SAME_DISTANCE = 0.001  # likewise, as a share of the distance


@dataclass(frozen=True)
class Preset:
    title: str
    points: tuple[tuple[float, float], ...]
    lesson: str


PRESETS = {
    "disagree": Preset(
        "They disagree",
        ((4, 1.2), (9, 4.5), (2, 4)),
        "B is close to A in its proportions, and C in its amounts. "
        "Stretch A, and watch its nearest by distance change while no cosine moves.",
    ),
    "triangle": Preset(
        "Triangle",
        ((1.45, 7.56), (7.81, 12.41), (8.83, 4.48)),
        "The three sides are about equal, so distance cannot tell the points apart. Angle can.",
    ),
    "ray": Preset(
        "One ray",
        ((8, 2), (12, 3), (32, 8)),
        "All three point the same way, so angle cannot tell them apart. Distance can.",
    ),
    "right-angle": Preset(
        "Right angle",
        ((4, 0), (0, 3)),
        "Vectors with nothing in common meet at 90°, and their cosine is 0 at any length.",
    ),
    "opposites": Preset(
        "Opposites",
        ((3, 2), (-3, -2)),
        "Opposite vectors have a cosine of -1. Counts are never negative, so they stop at 0.",
    ),
}


@dataclass(frozen=True, eq=False)
class Scene:
    """Two or three vectors, in the plane or in space."""

    points: Points
    names: Sequence[str] = LETTERS

    def stretched(self, factor: float) -> "Scene":
        return replace(self, points=np.vstack([self.points[0] * factor, self.points[1:]]))

    def on_unit_circle(self) -> "Scene":
        lengths = np.linalg.norm(self.points, axis=1, keepdims=True)
        return replace(self, points=self.points / np.where(lengths > 0, lengths, 1))

    def pairs(self) -> pd.DataFrame:
        """`pair, cosine, angle, distance`. With a zero vector, cosine and angle are NaN."""
        rows = []
        for i, j in combinations(range(len(self.points)), 2):
            a, b = self.points[i], self.points[j]
            similarity = cosine(a, b) if a.any() and b.any() else np.nan
            rows.append((f"{LETTERS[i]}–{LETTERS[j]}", similarity, angle(a, b), euclidean(a, b)))
        return pd.DataFrame(rows, columns=["pair", "cosine", "angle", "distance"])

    def table(self) -> pd.DataFrame:
        """`pairs`, as it is shown."""
        pairs = self.pairs()
        shapes = {"cosine": "{:z.5f}", "angle": "{:.2f}°", "distance": "{:.5f}"}
        for name, shape in shapes.items():
            pairs[name] = ["undefined" if np.isnan(x) else shape.format(x) for x in pairs[name]]
        return pairs.rename(columns=str.capitalize)

    def nearest(self, metric: Metric) -> list[int]:
        """The query's nearest: several if they are about equal, none if no angle is defined."""
        measure = angle if metric == "cosine" else euclidean
        gaps = np.array([measure(self.points[0], point) for point in self.points[1:]])
        least = np.fmin.reduce(gaps)
        slack = SAME_ANGLE if metric == "cosine" else SAME_DISTANCE * least
        return [int(i) + 1 for i in np.flatnonzero(gaps <= least + slack)]

    def verdict(self, metric: Metric) -> str:
        winners = [LETTERS[i] for i in self.nearest(metric)]
        return " and ".join(winners) + ", about equal" * (len(winners) > 1) or "undefined"

    def formulas(self, other: int) -> list[str]:
        """Both measures between the query and another vector, in LaTeX, with their numbers."""
        a, b, name = self.points[0], self.points[other], LETTERS[other]
        products = " + ".join(rf"{_term(x)} \cdot {_term(y)}" for x, y in zip(a, b, strict=True))
        gaps = " + ".join(f"({x:.4g} - {_term(y)})^2" for x, y in zip(a, b, strict=True))
        lengths = rf"{np.linalg.norm(a):.4g} \cdot {np.linalg.norm(b):.4g}"
        value = f"{cosine(a, b):.5f}" if a.any() and b.any() else r"\text{undefined}"
        return [
            rf"\cos(A, {name}) = \frac{{A \cdot {name}}}{{|A|\,|{name}|}} "
            rf"= \frac{{{products}}}{{{lengths}}} = {value}",
            rf"d(A, {name}) = \sqrt{{{gaps}}} = {euclidean(a, b):.5f}",
        ]


def angle(a: Points, b: Points) -> float:
    """In degrees, or NaN for a zero vector. Unlike arccos, this stays exact near 0° and 180°."""
    if not (a.any() and b.any()):
        return np.nan
    u, v = a / euclidean(a, 0 * a), b / euclidean(b, 0 * b)
    return float(np.degrees(2 * np.arctan2(euclidean(u, v), euclidean(u, -v))))


def arc(a: Points, b: Points, radius: float) -> Points:
    """Points along the angle between two vectors that are not zero."""
    u = a / np.linalg.norm(a)
    across = b - (b @ u) * u
    if np.linalg.norm(across) <= 1e-9 * np.linalg.norm(b):  # on one line: any side will do
        across = np.linalg.svd(u[None])[2][-1]
    turns = np.linspace(0, np.radians(angle(a, b)), 40)[:, None]
    return np.asarray(
        radius * (np.cos(turns) * u + np.sin(turns) * across / np.linalg.norm(across))
    )


def place(vectors: Matrix) -> Points:
    """Coordinates in as many dimensions as there are vectors, with every length and angle kept.

    The first lies at (|a|, 0) and the second at |b|(cos θ, sin θ).
    """
    count = vectors.shape[0]
    dense = vectors[:, np.unique(vectors.indices)].toarray().T
    triangle = np.linalg.qr(np.vstack([dense, np.zeros((count, count))])).R
    return np.asarray((triangle * np.where(np.diag(triangle) < 0, -1, 1)[:, None]).T + 0.0)


def _term(number: float) -> str:
    return f"({number:.4g})" if number < 0 else f"{number:.4g}"
