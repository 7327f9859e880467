"""Neighbours and themes on Banking77, beside a plain onnxruntime loop and scikit-learn."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import NearestNeighbors

from benchmarks import datasets
from benchmarks.measure import table
from similarity.documents import model
from similarity.documents.corpus import Corpus
from similarity.documents.meaning import Embeddings, MeaningSpace
from similarity.documents.themes import ThemeFinder
from similarity.documents.words import WordSpace
from similarity.errors import InputError


def run() -> None:
    questions = pd.read_csv(datasets.public("banking77.csv.gz"))
    try:
        model.load()
    except InputError as error:
        raise datasets.MissingError(str(error)) from error
    header = ["Vectors, s", "Top 10s, s", "Themes, s", "Same intent", "Themes", "NMI"]
    table([f"{len(questions):,} questions", *header], _rows(questions))


def _rows(questions: pd.DataFrame) -> Iterator[list[object]]:
    texts, intents = questions.text.tolist(), questions.category.to_numpy()
    titles = [str(n) for n in range(len(texts))]

    def row(name: str, *steps: Callable[..., Any]) -> list[object]:
        vectors, making = _timed(steps[0])
        nearest, searching = _timed(steps[1], vectors)
        themes, grouping = _timed(steps[2], vectors)
        same = float(np.mean(intents[nearest[:, 0]] == intents))
        agreement = normalized_mutual_info_score(intents, themes)
        return [name, making, searching, grouping, same, len(set(themes)), agreement]

    ours = (
        lambda space: space.index.top_k(10).indices,
        lambda space: ThemeFinder(space).themes().numbers,
    )
    yield row("Same words", lambda: WordSpace(Corpus.of(titles, texts)), *ours)
    embeddings = Embeddings(model.load())
    yield row("Same meaning", lambda: MeaningSpace(Corpus.of(titles, texts), embeddings), *ours)
    yield row(
        "onnxruntime loop, scikit-learn (told the number of intents)",
        lambda: _plain_loop(texts),
        lambda v: NearestNeighbors(n_neighbors=10, metric="cosine").fit(v).kneighbors()[1],
        lambda v: KMeans(len(set(intents)), random_state=0).fit_predict(v),
    )


def _plain_loop(texts: list[str]) -> Any:
    """As it is usually written: sorted by length, in padded batches of 32, on every core."""
    import onnxruntime
    from tokenizers import Padding, Tokenizer

    files = model.local_files(model.chosen())
    assert files
    tokenizer, session = (
        Tokenizer.from_file(files[0]).compile(),
        onnxruntime.InferenceSession(files[1]),
    )
    order, parts = np.argsort([len(text) for text in texts]), []
    for start in range(0, len(texts), 32):
        batch = tokenizer.encode_batch(
            [texts[i] for i in order[start : start + 32]], padding=Padding()
        )
        ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        parts.append((session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1))
    vectors = np.vstack(parts).astype(np.float32)[np.argsort(order)]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _timed(work: Callable[..., Any], *given: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(*given), time.perf_counter() - start
