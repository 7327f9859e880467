"""Term counts. Arrow cuts the texts at spaces, and each distinct piece is tokenised only once."""

import string
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from similarity.documents import tokens
from similarity.vectors import Matrix, chunks

BATCH = 8e6  # characters


@dataclass(frozen=True, eq=False)
class Counts:
    matrix: Matrix  # documents × terms
    terms: Any  # Arrow text, sorted
    words: NDArray[np.int64]  # each document's length


def count_terms(texts: Sequence[str], contractions: bool = True) -> Counts:
    sizes = np.array([len(text) for text in texts], dtype=float)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        batches = [texts[part] for part in chunks(sizes, BATCH)]
        pieces, uses = zip(*pool.map(_cut, batches), strict=True)  # of each batch
        distinct = pa.chunked_array(pieces).dictionary_encode().combine_chunks()
        by_piece, terms, lengths = _tokenise(distinct.dictionary, contractions)
        starts = np.cumsum([0, *map(len, pieces)])

        def count(batch: int) -> tuple[Matrix, NDArray[np.int64]]:
            own = distinct.indices.to_numpy()[starts[batch] : starts[batch + 1]]
            # Transposing twice sorts each row's columns in linear time.
            return (uses[batch] @ by_piece[own]).T.tocsr().T.tocsr(), uses[batch] @ lengths[own]

        matrices, words = zip(*pool.map(count, range(len(batches))), strict=True)
    return Counts(sparse.vstack(matrices, format="csr"), terms, np.concatenate(words))


def _cut(texts: Sequence[str]) -> tuple[Any, Matrix]:
    """The distinct pieces of some texts, and a texts × pieces matrix with an entry for each use."""
    lists = pc.ascii_split_whitespace(pc.ascii_lower(pa.array(texts, pa.string())))
    pieces = lists.values.dictionary_encode()
    used = np.ones(len(pieces), np.int32), pieces.indices.to_numpy(), lists.offsets.to_numpy()
    return pieces.dictionary, Matrix(used, shape=(len(texts), len(pieces.dictionary)))


def _tokenise(pieces: Any, contractions: bool) -> tuple[Matrix, Any, NDArray[np.int64]]:
    """A pieces × terms matrix, the sorted terms, and each piece's length in words."""
    bare = pc.ascii_trim(pieces, string.punctuation.replace("_", ""))
    simple = np.asarray(pc.ascii_is_alnum(bare))  # most pieces are one word and its punctuation
    others = pieces.filter(~simple).to_pylist()
    found = [tokens.terms(piece, contractions) for piece in others]
    flat = pa.array(list(chain.from_iterable(found)), pa.string())
    encoded = pa.concat_arrays([bare.filter(simple), flat]).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    columns = np.argsort(order).astype(np.int32)[encoded.indices.to_numpy()]
    rest = np.repeat(np.flatnonzero(~simple), np.array([len(some) for some in found], np.intp))
    rows = np.append(np.flatnonzero(simple), rest).astype(np.int32)
    matrix = Matrix(
        (np.ones(len(rows), np.int32), (rows, columns)), shape=(len(pieces), len(order))
    )
    lengths = np.ones(len(pieces), np.int64)
    lengths[~simple] = [tokens.length(piece) for piece in others]
    return matrix, encoded.dictionary.take(order), lengths
