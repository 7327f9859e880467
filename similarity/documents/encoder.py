"""A sentence model at work: it turns passages into unit vectors.

It runs on this machine. Its libraries are imported only when it is asked for.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from similarity import host

BATCH = 256  # tokens
ENGLISH_VOCABULARY = 30_522  # the size of English BERT's, which English-only models share

Vectors = NDArray[np.float32]
Tokens = tuple[int, ...]


class Encoder:
    def __init__(self, name: str, tokenizer: Path, network: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read as the library loads
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch on each core is faster than a shared batch
        self.name = name
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        editable = Tokenizer.from_file(tokenizer)
        editable.padding, editable.truncation = None, None
        self._tokenizer = editable.compile()
        self._unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        self.english_only = self._tokenizer.get_vocab_size() == ENGLISH_VOCABULARY
        self.dimensions = self._run(self._tokens(["A first run."])).shape[1]

    def sizes(self, texts: Sequence[str]) -> list[int]:
        """Each text's length in tokens."""
        return [len(tokens) for tokens in self._tokens(texts, framed=False)]

    def unknown_share(self, text: str) -> float:
        """How much of a text is outside the vocabulary. All of an empty one is."""
        tokens = self._tokens([text], framed=False)[0]
        return sum(token in self._unknown for token in tokens) / len(tokens) if tokens else 1.0

    def embed(self, passages: Sequence[str]) -> Iterator[tuple[list[str], Vectors]]:
        """Some of the passages and their unit vectors, until all are done.

        A quantised network rounds by batch. So batches hold passages of one length, with no
        padding, and in an order that does not depend on the order given.
        """
        spellings: dict[Tokens, list[str]] = {}
        for passage, tokens in zip(passages, self._tokens(passages), strict=True):
            spellings.setdefault(tokens, []).append(passage)
        batches = []
        for length, group in groupby(sorted(spellings, key=lambda t: (len(t), t)), key=len):
            alike, step = list(group), max(BATCH // length, 1)
            batches += [alike[start : start + step] for start in range(0, len(alike), step)]
        with ThreadPoolExecutor(host.cores()) as pool:
            try:
                for batch, vectors in zip(batches, pool.map(self._run, batches), strict=True):
                    copies = [len(spellings[tokens]) for tokens in batch]
                    done = [passage for tokens in batch for passage in spellings[tokens]]
                    yield done, np.repeat(vectors, copies, axis=0)
            finally:  # an interrupted caller should not wait for the rest
                pool.shutdown(cancel_futures=True)

    def _tokens(self, texts: Sequence[str], framed: bool = True) -> list[Tokens]:
        return [tuple(self._tokenizer.encode(t, add_special_tokens=framed).ids) for t in texts]

    def _run(self, batch: Sequence[Tokens]) -> Vectors:
        """The mean of each passage's token vectors, at length 1."""
        ids = np.array(batch, np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        wanted = {each.name: inputs[each.name] for each in self._session.get_inputs()}
        output = self._session.run(None, wanted)[0]
        vectors = output.mean(axis=1) if output.ndim == 3 else output
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
