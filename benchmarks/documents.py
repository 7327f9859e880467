"""TF-IDF and one document's neighbours, beside scikit-learn."""

from itertools import cycle

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from benchmarks import datasets
from benchmarks.measure import race, table
from similarity.documents.corpus import Corpus
from similarity.documents.neighbours import rank
from similarity.documents.space import Space, Weighting
from similarity.vectors import METRICS, Metric


def run() -> None:
    texts = datasets.biographies()
    titles = [str(n) for n in range(len(texts))]

    def ours() -> Space:
        return Space(Corpus.of(titles, texts), Weighting("sklearn", single_characters=False))

    space, vectors = ours(), TfidfVectorizer(norm=None).fit_transform(texts)
    if abs(space.vectors[:, space.idf > 0] - vectors).max() > 1e-9:
        raise AssertionError("The vectors differ from scikit-learn's")

    def neighbours(metric: Metric) -> dict[str, float]:
        model = NearestNeighbors(n_neighbors=11, metric=metric).fit(vectors)
        found = rank(space, space.document("7"), metric).table(10)
        np.testing.assert_allclose(
            found.distance, model.kneighbors(vectors[7])[0][0, 1:], atol=1e-6
        )
        mine, theirs = cycle(titles), cycle(range(len(titles)))
        return race(
            {
                "ours": lambda: rank(space, space.document(next(mine)), metric).table(10),
                "theirs": lambda: model.kneighbors(vectors[next(theirs)]),
            },
            rounds=30,
        )

    times = {
        "TF-IDF": race(
            {"ours": ours, "theirs": lambda: TfidfVectorizer(norm=None).fit_transform(texts)}, 3
        )
    }
    times |= {f"One document's neighbours, {metric}": neighbours(metric) for metric in METRICS}
    rows = [
        [name, t["theirs"], t["ours"], f"{t['theirs'] / t['ours']:.1f}×"]
        for name, t in times.items()
    ]
    table([f"{len(texts):,} documents, seconds", "scikit-learn", "Similarity", "Lead"], rows)
