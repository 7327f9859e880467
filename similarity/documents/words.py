"""Documents as TF-IDF vectors: term counts times IDF, and not normalised unless asked."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from similarity.documents import tokens
from similarity.documents.corpus import Corpus
from similarity.documents.space import Query, Space
from similarity.errors import InputError
from similarity.tables import listed, tidy
from similarity.vectors import Matrix, unit_rows, with_values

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

    @property
    def contractions(self) -> bool:
        """Without one-character words the words are scikit-learn's, which end at an apostrophe."""
        return self.single_characters

    def in_words(self) -> str:
        parts = [
            f"{'Normalised' if self.normalise else 'Unnormalised'} TF-IDF",
            f"IDF {FORMULAS[self.idf]}",
        ]
        if self.stop_words:
            parts.append("no English stop words")
        if not self.single_characters:
            parts.append("no one-character words")
        return "; ".join(parts) + "."


class WordSpace(Space):
    """The documents that have a word that counts."""

    match = "words"
    lacking = "no word that counts"

    def __init__(self, corpus: Corpus, weighting: Weighting = Weighting()) -> None:
        tallies = corpus.counts if weighting.contractions else corpus.counts_cut_at_apostrophes
        self.weighting, self.terms, counts = weighting, tallies.terms, tallies.matrix
        self.frequency = np.bincount(counts.indices, minlength=counts.shape[1])
        documents = int(np.count_nonzero(np.diff(counts.indptr)))  # that have a word
        self.idf = _idf(self.frequency, documents, weighting.idf)
        if weighting.stop_words:
            self.idf[np.asarray(pc.is_in(self.terms, pa.array(tokens.stop_words())))] = 0
        if not weighting.single_characters:
            self.idf[np.asarray(pc.utf8_length(self.terms)) == 1] = 0
        vectors = self._weighted(counts)
        live = np.diff(vectors.indptr) > 0
        super().__init__(corpus, vectors, live, tallies.words, weighting.normalise)

    def method(self) -> dict[str, Any]:
        return {"weighting": asdict(self.weighting)}

    @cached_property
    def connected(self) -> NDArray[np.bool_]:
        """Which documents have a word in common with another."""
        common = (self.frequency > 1)[self.vectors.indices]
        return np.logical_or.reduceat(common, self.vectors.indptr[:-1])

    def pasted(self, text: str) -> Query:
        """Any text, weighted as the corpus is."""
        text = tidy(text)
        counted = Counter(tokens.terms(text, self.weighting.contractions))
        places = pc.index_in(pa.array(list(counted), pa.string()), self.terms)
        known, columns = np.asarray(places.is_valid()), places.drop_null().to_numpy()
        counts = np.array(list(counted.values()))[known]
        cells = counts, (np.zeros_like(columns), columns)
        vector = self._weighted(Matrix(cells, shape=(1, len(self.terms))))
        if not vector.nnz:
            raise InputError("The corpus knows no word of that text, so nothing is near it.")
        unknown = [term for term, ok in zip(counted, known, strict=True) if not ok]
        notes = (f"Not in the corpus: {listed(unknown, 40)}.",) if unknown else ()
        return Query("Your text", text, tokens.length(text), vector, None, notes)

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
    if formula == "plus-one":
        return np.log((documents + 1) / frequency)
    return np.log(documents / frequency)
