"""One call from a file or a DataFrame to a DataFrame of results."""

from collections.abc import Sequence

import pandas as pd

from similarity.documents.corpus import read_corpus
from similarity.documents.neighbours import all_neighbours, rank
from similarity.documents.space import Space
from similarity.purchases.answers.together import Recommender
from similarity.purchases.reading.read import read_purchases
from similarity.purchases.settings import Basis, Score, Settings
from similarity.sections import changed
from similarity.tables import Source, Sources
from similarity.vectors import Metric


def recommend(
    source: Sources,
    product: str | None = None,
    *,
    top: int = 10,
    by: Basis | None = None,
    score: Score = "damped",
    fill: bool = False,
) -> pd.DataFrame:
    """The products most like one product (by code or name), or most like each, with the evidence.

    >>> lines = pd.DataFrame({"order": [1, 1, 2, 2], "product": ["Mug", "Tea", "Mug", "Tea"]})
    >>> recommend(lines, "Mug")[["similar", "cosine", "shared"]].values.tolist()
    [['Tea', 1.0, 2]]
    """
    settings = changed(Settings(), top=top, scoring={"by": by, "score": score})
    recommender = Recommender(read_purchases(source), settings.scoring)
    if product is None:
        return recommender.table(top, fill=fill)
    return recommender.similar(product, top, fill=fill)


def nearest_documents(
    source: Source | Sequence[Source],
    query: str | None = None,
    *,
    top: int = 10,
    metric: Metric = "cosine",
) -> pd.DataFrame:
    """The documents nearest to the one with this title, or to each, on unnormalised TF-IDF."""
    space = Space(read_corpus(source))
    if query is None:
        return all_neighbours(space, metric, top)
    return rank(space, space.document(str(query)), metric).table(top)
