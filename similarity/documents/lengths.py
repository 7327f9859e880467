"""How one query's neighbours, under each metric, compare in length with the corpus."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.vectors import Metric

Lengths = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class LengthView:
    corpus: Lengths
    neighbours: dict[Metric, Lengths]
    query: int
    agree: bool = False  # whether the two lists are one

    @classmethod
    def of(cls, corpus: Lengths, lists: dict[Metric, pd.DataFrame], query: int) -> "LengthView":
        lengths = {metric: table.words.to_numpy() for metric, table in lists.items()}
        agree = lists["cosine"].title.tolist() == lists["euclidean"].title.tolist()
        return cls(corpus, lengths, query, agree)

    def histogram(self, bins: int = 24) -> pd.DataFrame:
        """`group, start, end, share` on shared bins, which grow by a ratio: lengths are skewed."""
        low = max(min(self.corpus.min(), self.query), 1)
        high = max(self.corpus.max(), self.query) + 1
        edges = np.unique(np.geomspace(low, high, bins + 1).round())
        groups = [("corpus", self.corpus), *self.neighbours.items()]
        parts = [
            pd.DataFrame(
                {
                    "group": group,
                    "start": edges[:-1],
                    "end": edges[1:],
                    "share": np.histogram(lengths, edges)[0] / len(lengths),
                }
            )
            for group, lengths in groups
        ]
        return pd.concat(parts, ignore_index=True)

    def sentence(self) -> str:
        by_angle = self.neighbours["cosine"].mean()
        by_distance = self.neighbours["euclidean"].mean()
        lengths = (
            f"The query has {self.query:,} words and the corpus averages {self.corpus.mean():,.0f}."
        )
        if self.agree:
            return f"{lengths} Both metrics give one list, which averages {by_angle:,.0f} words."
        facts = (
            f"{lengths} Its Euclidean neighbours average {by_distance:,.0f} words, "
            f"and its cosine neighbours {by_angle:,.0f}"
        )
        if by_distance < 0.8 * by_angle:
            return f"{facts}: distance favours short documents, whose vectors lie near the origin."
        if by_angle < 0.8 * by_distance:
            return f"{facts}: here it is cosine, which ignores length, that picks the shorter ones."
        return f"{facts}: here length hardly separates the two metrics."
