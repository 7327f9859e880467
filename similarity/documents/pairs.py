"""Why two documents are as near as they are, exactly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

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
