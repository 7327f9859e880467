"""Why two documents are as near as they are, exactly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.documents import tokens
from similarity.documents.space import Query
from similarity.documents.words import WordSpace
from similarity.vectors import sum_squares, unit_rows


@dataclass(frozen=True, eq=False)
class Pair:
    """d² = (|a| - |b|)² + 2|a||b|(1 - cos): a size part and a direction part."""

    words: pd.DataFrame  # word, contribution: largest first, adding up to the cosine
    cosine: float
    size_part: float
    direction_part: float

    @property
    def distance(self) -> float:
        return float(np.sqrt(self.size_part + self.direction_part))

    def parts(self) -> pd.DataFrame:
        values = np.array([self.size_part, self.direction_part])
        return pd.DataFrame(
            {"part": ["Size", "Direction"], "value": values, "share": values / (values.sum() or 1)}
        )


def explain(space: WordSpace, a: Query, b: Query) -> Pair:
    x, y = unit_rows(a.vector), unit_rows(b.vector)
    shared = x.multiply(y).tocsr()
    words = pd.DataFrame(
        {"word": space.terms.take(shared.indices).to_pandas(), "contribution": shared.data}
    )
    words = words.sort_values(["contribution", "word"], ascending=[False, True], ignore_index=True)
    p, q = (float(np.sqrt(sum_squares(query.vector)[0])) for query in (a, b))
    chord = float(sum_squares(x - y)[0])  # 2(1 - cos), without the cancellation
    return Pair(words, min(float(shared.sum()), 1.0), (p - q) ** 2, p * q * chord)


def marked(text: str, weights: dict[str, float]) -> list[tuple[str, float]]:
    """The whole text in pieces, each with the weight of the heaviest term that covers it."""
    heat = np.zeros(len(text))
    for start, end, term in chain(tokens.spans(text), tokens.spans(text, contractions=False)):
        if term in weights:
            heat[start:end] = np.maximum(heat[start:end], weights[term])
    return _pieces(text, heat)


def marked_passages(text: str, passages: Sequence[str]) -> list[tuple[str, float]]:
    """Likewise for passages, best first, whose spacing may differ from the text's."""
    heat = np.zeros(len(text))
    for place, passage in enumerate(passages):
        for found in re.finditer(r"\s*".join(map(re.escape, passage.split())), text):
            heat[found.start() : found.end()] = 0.6 / (place + 1)
    return _pieces(text, heat)


def _pieces(text: str, heat: NDArray[np.float64]) -> list[tuple[str, float]]:
    starts = np.flatnonzero(np.diff(heat, prepend=-1)).tolist()
    return [(text[a:b], float(heat[a])) for a, b in pairwise([*starts, len(text)])]
