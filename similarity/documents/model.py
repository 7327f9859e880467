"""The sentence model: where it comes from, and how it turns a passage into a vector.

It runs on this machine. Its libraries are imported only when it is asked for.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.vectors.jobs import THREADS

DEFAULT = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_SIZE = "24 MB"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
BATCH = 256  # tokens
ENGLISH_VOCABULARY = 30_522  # the size of English BERT's, which English-only models share
STILL_WORKS = "Matching by words still works."

Vectors = NDArray[np.float32]
Tokens = tuple[int, ...]


class Model:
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
        with ThreadPoolExecutor(THREADS) as pool:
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


def chosen() -> str:
    """A model's name on Hugging Face, or a folder."""
    return os.environ.get("SIMILARITY_MODEL") or DEFAULT


def needs_download() -> bool:
    return not _is_folder(chosen()) and local_files(chosen()) is None


def download_notice() -> str:
    size = f" ({DEFAULT_SIZE})" if chosen() == DEFAULT else ""
    return (
        f"Matching by meaning downloads the model {chosen()}{size} once from Hugging Face. "
        "It runs on this machine, and no text is sent anywhere."
    )


def load() -> Model:
    """The chosen model, which is downloaded if it is not here yet."""
    return _load(chosen())


@lru_cache(maxsize=1)
def _load(name: str) -> Model:
    files = local_files(name)
    if files is None and _is_folder(name):
        raise InputError(
            f"SIMILARITY_MODEL names a folder that does not hold {TOKENIZER} and model.onnx or "
            f"onnx/model.onnx. {STILL_WORKS}"
        )
    files = files or _download(name)
    try:
        return Model(Path(name).name, *files)
    except Exception as error:  # onnxruntime's errors have no base class of their own
        raise InputError(
            f"“{Path(name).name}” does not run as a sentence model ({error}). {STILL_WORKS}"
        ) from error


def _is_folder(name: str) -> bool:
    return name.startswith((".", "~")) or Path(name).is_absolute() or Path(name).is_dir()


def _revision(name: str) -> str | None:
    return DEFAULT_REVISION if name == DEFAULT else None


def local_files(name: str) -> tuple[Path, Path] | None:
    """The tokenizer and the network, if no download is needed."""
    found = [_local_file(name, file) for file in (TOKENIZER, *NETWORKS)]
    tokenizer, network = found[0], next(filter(None, found[1:]), None)
    return (tokenizer, network) if tokenizer and network else None


def _local_file(name: str, file: str) -> Path | None:
    if _is_folder(name):
        path = Path(name).expanduser() / file
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file, revision=_revision(name))
    except ValueError:  # no model could have that name
        return None
    return Path(cached) if isinstance(cached, str) else None


def _download(name: str) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    def fetch(file: str) -> Path:
        return Path(hf_hub_download(name, file, revision=_revision(name)))

    try:
        tokenizer = fetch(TOKENIZER)
        for network in NETWORKS:
            try:
                return tokenizer, fetch(network)
            except RemoteEntryNotFoundError:
                continue
    except Exception as error:  # the hub passes on those of its HTTP library, and of the disk
        raise InputError(
            f"The model {name} could not be downloaded from Hugging Face. Check the network and "
            f"the name, or set SIMILARITY_MODEL to a folder that holds a model. {STILL_WORKS}"
        ) from error
    raise InputError(f"{name} has no ONNX file, such as onnx/model.onnx. {STILL_WORKS}")
