"""Angles and distances among a few vectors, of which the first is the query."""

import math
from collections.abc import Callable, Sequence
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
        shapes: dict[str, Callable[[float], str]] = {
            "cosine": "{:z.5f}".format,
            "angle": "{:.2f}°".format,
            "distance": _distance,
        }
        for name, shape in shapes.items():
            pairs[name] = ["undefined" if np.isnan(x) else shape(x) for x in pairs[name]]
        return pairs.rename(columns=str.capitalize)

    def nearest(self, metric: Metric) -> list[int]:
        """The query's nearest: several if they are about equal, none if no angle is defined."""
        measure = angle if metric == "cosine" else euclidean
        gaps = np.array([measure(self.points[0], point) for point in self.points[1:]])
        least = np.fmin.reduce(gaps)  # of those that are defined
        slack = SAME_ANGLE if metric == "cosine" else SAME_DISTANCE * least
        return [int(i) + 1 for i in np.flatnonzero(gaps <= least + slack)]

    def verdict(self, metric: Metric) -> str:
        winners = [LETTERS[i] for i in self.nearest(metric)]
        if len(winners) > 1:
            return f"{' and '.join(winners)}, about equal"
        return winners[0] if winners else "undefined"

    def unit_lesson(self) -> str:
        """What to say of the vectors once they are on the unit circle."""
        zeros = [LETTERS[i] for i, point in enumerate(self.points) if not point.any()]
        if not zeros:
            return "Every vector now has length 1, so distance depends on the angle alone."
        return (
            f"A zero vector ({', '.join(zeros)}) has no direction, so it stays at the origin. "
            "Any other has been scaled to the unit circle."
        )

    def formulas(self, other: int) -> list[list[str]]:
        """Both measures between the query and another vector, each as steps in LaTeX."""
        a, b, name = self.points[0], self.points[other], LETTERS[other]
        products = " + ".join(rf"{_term(x)} \cdot {_term(y)}" for x, y in zip(a, b, strict=True))
        gaps = " + ".join(f"({readable(x)} - {_term(y)})^2" for x, y in zip(a, b, strict=True))
        if len(a) > 2:  # three subtractions would be wider than a phone
            gaps = " + ".join(f"{readable(gap)}^2" for gap in np.abs(a - b))
        lengths = rf"{readable(_length(a))} \cdot {readable(_length(b))}"
        value = f"{cosine(a, b):z.5f}" if a.any() and b.any() else r"\text{undefined}"
        by_angle = [
            rf"= \frac{{A \cdot {name}}}{{|A| \cdot |{name}|}}",
            rf"= \frac{{{products}}}{{{lengths}}}",
            f"= {value}",
        ]
        by_distance = [rf"= \sqrt{{{gaps}}}", f"= {_distance(euclidean(a, b))}"]
        return [
            [start, *(step.replace(",", "{,}") for step in steps)]
            for start, steps in ((rf"\cos(A, {name})", by_angle), (f"d(A, {name})", by_distance))
        ]


def readable(number: float, digits: int = 4) -> str:
    """To so many significant digits, or whole if it is larger, and never with an exponent."""
    if abs(number) >= 1000:
        return f"{number:,.0f}"
    number = round(number, 12) + 0.0  # adding 0 turns -0 into 0
    return np.format_float_positional(number, digits, fractional=False, trim="-")


def located(point: Points) -> str:
    """Its commas part the coordinates, so none marks thousands."""
    return f"({', '.join(readable(x, 6).replace(',', '') for x in point)})"


def angle(a: Points, b: Points) -> float:
    """In degrees, or NaN for a zero vector. Unlike arccos, this stays exact near 0° and 180°."""
    if not (a.any() and b.any()):
        return np.nan
    u, v = a / _length(a), b / _length(b)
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
    signs = np.where(np.diag(triangle) < 0, -1, 1)
    return np.asarray(triangle.T * signs + 0.0)  # adding 0 turns -0 into 0


def _length(vector: Points) -> float:
    return math.hypot(*vector)


def _term(number: float) -> str:
    return f"({readable(number)})" if number < 0 else readable(number)


def _distance(number: float) -> str:
    return f"{number:.5f}" if number < 1000 else f"{number:,.2f}"
