"""What a snapshot of documents holds of the sender's open tab, beyond the lists.

A word or a passage from the texts goes in only `with_words`.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from similarity.documents.audit import Audit
from similarity.documents.meaning import MeaningSpace
from similarity.documents.neighbours import Ranked
from similarity.documents.pairs import explain
from similarity.documents.space import Query
from similarity.documents.words import WordSpace
from similarity.vectors import Metric

MOST_WORDS, MOST_DOTS = 30, 1000
QUOTING = "why", "themes"  # the tabs that show words from the texts


@dataclass(frozen=True, eq=False)
class OpenTab:
    """Titles stand only in columns called `title`, so that numbers can take their place."""

    name: str = "nearest"
    about: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def why(ranked: dict[Metric, Ranked], query: Query, other: Query, with_words: bool) -> OpenTab:
    space, row = ranked["cosine"].space, ranked["cosine"].space.rows[other.title]
    about = {
        "cosine": float(ranked["cosine"].scores[row]),
        "ranks": {metric: each.rank_of(row) for metric, each in ranked.items()},
    }
    tables = {"pair": pd.DataFrame({"title": [query.title, other.title]})}
    if isinstance(space, WordSpace):
        pair = explain(space, query, other)
        about |= {"distance": pair.distance, "shared_words": len(pair.words)}
        tables["distance_parts"] = pair.parts()
        if with_words:
            tables["shared_words"] = pair.words.head(MOST_WORDS)
    elif isinstance(space, MeaningSpace) and with_words:
        tables["passages"] = space.matching_passages(query, other)
    return OpenTab("why", about, tables)


def themes(summary: pd.DataFrame, with_words: bool) -> OpenTab:
    table = summary[["theme", "name", "documents", "share", "title"]]
    if not with_words:
        table = table.assign(
            name=table.name.mask(table.theme > 0, "Theme " + table.theme.astype("str"))
        )
    return OpenTab("themes", {"named": with_words}, {"themes": table})


def duplicates(groups: pd.DataFrame, threshold: float) -> OpenTab:
    table = groups[["group", "title", "words", "cosine_to_first", "weakest_link"]]
    return OpenTab("duplicates", {"threshold": threshold}, {"duplicates": table})


def length_bias(ranked: dict[Metric, Ranked], query: Query, top: int) -> OpenTab:
    """Each metric's neighbours, and an even sample of the other documents."""
    dots = []
    for metric, each in ranked.items():
        near = each.rows(top)
        rest = np.setdiff1d(each.candidates[:: len(each.candidates) // MOST_DOTS + 1], near)
        rows = np.append(rest, near)
        figures = {"words": each.space.words[rows], "distance": each.distances[rows]}
        dots.append(pd.DataFrame(figures).assign(metric=metric, near=np.isin(rows, near)))
    tables = {"dots": pd.concat(dots), "pair": pd.DataFrame({"title": [query.title]})}
    return OpenTab("length", {}, tables)


def audit(found: Audit, top: int) -> OpenTab:
    hubs = pd.concat([table.assign(metric=metric) for metric, table in found.hubs.items()])
    about = {"documents": found.documents, "median_words": found.median_words, "top": top}
    return OpenTab(
        "audit", about, {"audit": found.summary.reset_index(names="metric"), "hubs": hubs}
    )
