"""How a metric's neighbours compare in length with the corpus: for one query, and for all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.documents.neighbours import nearest_rows
from similarity.documents.space import Space
from similarity.vectors import METRICS, Index, Metric

AUDIT_SAMPLE = 2000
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
        low, high = (
            max(min(self.corpus.min(), self.query), 1),
            max(self.corpus.max(), self.query) + 1,
        )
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
        by_angle, by_distance = (self.neighbours[metric].mean() for metric in METRICS)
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


@dataclass(frozen=True, eq=False)
class Audit:
    documents: int  # how many were audited
    sampled: bool
    median_words: float  # of those documents, not of their neighbours
    summary: pd.DataFrame  # by metric: median_words, shorter_than_query, never_retrieved
    hubs: dict[Metric, pd.DataFrame]  # title, lists, words


def audit(space: Space, top: int = 10) -> Audit:
    """Look at every document's list. A large corpus is stood in for by a seeded sample of it."""
    count = len(space.titles)
    rows = np.sort(np.random.default_rng(0).permutation(count)[:AUDIT_SAMPLE])
    index, words = Index(space.vectors[rows]), space.words[rows]
    summary, hubs = {}, {}
    for metric in METRICS:
        found = nearest_rows(index, metric, space.normalised, top).indices
        query, neighbour = np.nonzero(found >= 0)[0], found[found >= 0]
        lists = np.bincount(neighbour, minlength=len(rows))
        summary[metric] = {
            "median_words": pd.Series(words[neighbour]).median(),
            "shorter_than_query": pd.Series(words[neighbour] < words[query]).mean(),
            "never_retrieved": (lists == 0).mean(),
        }
        biggest = np.argsort(-lists, kind="stable")[:5]
        titles = [space.titles[row] for row in rows[biggest]]
        hubs[metric] = pd.DataFrame(
            {"title": titles, "lists": lists[biggest], "words": words[biggest]}
        )
    return Audit(
        len(rows), len(rows) < count, float(np.median(words)), pd.DataFrame(summary).T, hubs
    )
