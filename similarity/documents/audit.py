"""Each metric's bias over a whole corpus: how long its neighbours are, and who they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from similarity.documents.neighbours import nearest_rows
from similarity.documents.space import Space
from similarity.vectors import METRICS, Index, Metric

SAMPLE = 2000
HUBS = 5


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
    rows = np.sort(np.random.default_rng(0).permutation(count)[:SAMPLE])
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
        biggest = np.argsort(-lists, kind="stable")[:HUBS]
        titles = [space.titles[row] for row in rows[biggest]]
        hubs[metric] = pd.DataFrame(
            {"title": titles, "lists": lists[biggest], "words": words[biggest]}
        )
    return Audit(
        len(rows), len(rows) < count, float(np.median(words)), pd.DataFrame(summary).T, hubs
    )
