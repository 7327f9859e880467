"""Documents as TF-IDF vectors: term counts times IDF, and not normalised unless asked."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from similarity.documents import tokens
from similarity.documents.corpus import Corpus
from similarity.errors import InputError
from similarity.tables import listed, tidy
from similarity.vectors import Index, Matrix, unit_rows, with_values

Idf = Literal["plus-one", "classic", "sklearn"]
FORMULAS: dict[Idf, str] = {
    "plus-one": "ln((N + 1) / df)",
    "classic": "ln(N / df)",
    "sklearn": "ln((N + 1) / (df + 1)) + 1",
}


@dataclass(frozen=True)
class Weighting:
    """The default IDF needs no stop list, and stays positive for a word in every text."""

    idf: Idf = "plus-one"
    stop_words: bool = False  # leave out scikit-learn's English list
    single_characters: bool = True  # keep words such as the C of vitamin C
    normalise: bool = False

    def in_words(self) -> str:
        parts = [
            f"{'Normalised' if self.normalise else 'Unnormalised'} TF-IDF",
            f"IDF {FORMULAS[self.idf]}",
        ]
        parts += ["no English stop words"] * self.stop_words
        parts += ["no one-character words"] * (not self.single_characters)
        return "; ".join(parts) + "."


@dataclass(frozen=True, eq=False)
class Query:
    title: str
    text: str
    words: int
    vector: Matrix
    row: int | None = None  # None for a text from outside the corpus
    unknown: tuple[str, ...] = ()  # its words that no document has


class Space:
    """The documents that have a word that counts. The titles of the rest are in `blank`."""

    def __init__(self, corpus: Corpus, weighting: Weighting = Weighting()) -> None:
        self.weighting, self.terms = weighting, corpus.counts.terms
        counts = corpus.counts.matrix
        self.frequency = np.bincount(counts.indices, minlength=counts.shape[1])
        self.idf = _idf(
            self.frequency, int(np.count_nonzero(np.diff(counts.indptr))), weighting.idf
        )
        if weighting.stop_words:
            from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

            self.idf[np.asarray(pc.is_in(self.terms, pa.array(ENGLISH_STOP_WORDS)))] = 0
        if not weighting.single_characters:
            self.idf[np.asarray(pc.utf8_length(self.terms)) == 1] = 0
        vectors = self._weighted(counts)
        live = np.diff(vectors.indptr) > 0
        if live.sum() < 2:
            raise InputError(
                "It takes two documents with words to compare, "
                f"and there are {live.sum()} (of {len(live):,})."
            )
        self.index = Index(vectors if live.all() else vectors[live])
        self.blank = [corpus.titles[row] for row in np.flatnonzero(~live)]
        self.titles = [corpus.titles[row] for row in np.flatnonzero(live)]
        self.texts = [corpus.texts[row] for row in np.flatnonzero(live)]
        self.words = corpus.counts.words[live]
        self._rows = {title: row for row, title in enumerate(self.titles)}

    @property
    def vectors(self) -> Matrix:
        return self.index.rows.matrix

    @cached_property
    def connected(self) -> NDArray[np.bool_]:
        """Which documents have a word in common with another."""
        common = (self.frequency > 1)[self.vectors.indices]
        return np.logical_or.reduceat(common, self.vectors.indptr[:-1])

    def document(self, title: str) -> Query:
        """The document with this title, in any letter case."""
        title = " ".join(tidy(title).split())
        if title in self.blank:
            raise InputError(f"“{title}” has no word that counts, so nothing is near it.")
        if title not in self._rows:
            alike = [t for t in self.titles if title.casefold() in t.casefold()]
            same = [t for t in alike if t.casefold() == title.casefold()]
            if len(same) != 1:
                hint = f" Give one of {listed(alike, 5)}." if alike else ""
                raise InputError(f"No single document is called “{title}”.{hint}")
            title = same[0]
        row = self._rows[title]
        return Query(title, self.texts[row], int(self.words[row]), self.vectors[[row]], row)

    def pasted(self, text: str) -> Query:
        """Any text, weighted as the corpus is."""
        counted = Counter(tokens.terms(text := tidy(text)))
        found = (
            pc.index_in(pa.array(list(counted), pa.string()), self.terms).fill_null(-1).to_numpy()
        )
        known = found >= 0
        cells = (
            np.array(list(counted.values()))[known],
            (np.zeros(known.sum(), np.int32), found[known]),
        )
        vector = self._weighted(Matrix(cells, shape=(1, len(self.terms))))
        if not vector.nnz:
            raise InputError("The corpus knows no word of that text, so nothing is near it.")
        unknown = tuple(term for term, ok in zip(counted, known, strict=True) if not ok)
        return Query("Your text", text, tokens.length(text), vector, None, unknown)

    def _weighted(self, counts: Matrix) -> Matrix:
        vectors = with_values(counts, counts.data * self.idf[counts.indices])
        if not vectors.data.all():
            vectors = vectors.copy()
            vectors.eliminate_zeros()
        return unit_rows(vectors) if self.weighting.normalise else vectors


def _idf(frequency: NDArray[np.intp], documents: int, formula: Idf) -> NDArray[np.float64]:
    if formula not in FORMULAS:
        raise InputError(f"Expected the IDF formula {listed(list(FORMULAS))}, got {formula!r}.")
    if formula == "sklearn":
        return np.log((documents + 1) / (frequency + 1)) + 1
    return np.log((documents + (formula == "plus-one")) / frequency)
