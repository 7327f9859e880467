"""The documents nearest to a query, under each metric. Cosine distance is 1 minus the cosine."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.documents.space import Query, Space
from similarity.errors import InputError
from similarity.vectors import METRICS, Metric, Progress, best


@dataclass(frozen=True, eq=False)
class Ranked:
    """One query's distance to every document, under one metric."""

    space: Space
    distances: NDArray[np.float64]
    scores: NDArray[np.float64]  # higher is nearer
    candidates: NDArray[np.intp]  # not the query, and by cosine none with no word in common

    def rows(self, top: int) -> NDArray[np.intp]:
        return self.candidates[best(self.scores[self.candidates], self.candidates, top)]

    def table(self, top: int) -> pd.DataFrame:
        rows = self.rows(top)
        return pd.DataFrame(
            {
                "rank": np.arange(len(rows)) + 1,
                "title": [self.space.titles[row] for row in rows],
                "distance": self.distances[rows],
                "words": self.space.words[rows],
            }
        )

    def rank_of(self, row: int) -> int | None:
        places = np.flatnonzero(self.rows(len(self.candidates)) == row)
        return int(places[0]) + 1 if len(places) else None


def rank(space: Space, query: Query, metric: Metric) -> Ranked:
    if metric not in METRICS:
        raise InputError(f"Expected the metric 'cosine' or 'euclidean', got {metric!r}.")
    if query.row is not None and not space.connected[query.row]:
        raise InputError(f"“{query.title}” has no word in common with any other document.")
    others = np.arange(len(space.titles)) != query.row
    if metric == "cosine":
        cosines = space.index.cosines(query.vector)
        return Ranked(space, 1 - cosines, cosines, np.flatnonzero(others & (cosines > 0)))
    distances = space.index.distances(query.vector)
    return Ranked(space, distances, -(distances**2), np.flatnonzero(others))


def all_neighbours(
    space: Space, metric: Metric, top: int = 10, progress: Progress | None = None
) -> pd.DataFrame:
    """`query, rank, title, distance, words` for each document that shares a word with another."""
    queries = np.flatnonzero(space.connected)
    found = space.index.top_k(min(top, len(space.titles)), metric, rows=queries, progress=progress)
    filled = found.indices >= 0
    place, position = np.nonzero(filled)
    titles, scores = pd.array(space.titles, dtype="str"), found.scores[filled]
    return pd.DataFrame(
        {
            "query": titles.take(queries[place]),
            "rank": position + 1,
            "title": titles.take(found.indices[filled]),
            "distance": 1 - scores if metric == "cosine" else scores,
            "words": space.words[found.indices[filled]],
        }
    )
