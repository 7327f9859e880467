"""Doing work for a visitor: once, with progress shown, and within what the server can hold."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import streamlit as st

from similarity.errors import InputError
from similarity.tables import File
from similarity.vectors import Index, Progress

T = TypeVar("T")
MOST_WORK = 2e11  # multiplications: a few minutes on two cores
BYTES_PER_LISTED = 500  # of a row of results, while it is made and written
_TOO_LARGE = "Run it with the “similarity” command on your own computer, which has no such limit."
_lock, _promised = threading.Lock(), [0.0]


def remember(name: str, key: Hashable, build: Callable[[], T]) -> T:
    """One result for each page and name, this visitor's alone, until the key changes."""
    shelf = _shelf(st.session_state["page"])
    if recall(name, key) is None:
        shelf.pop(name, None)  # let go of the old one first
        shelf[name] = key, build()
    result: T = shelf[name][1]
    return result


def recall(name: str, key: Hashable) -> Any:
    known, result = latest(st.session_state["page"], name) or (None, None)
    return result if known == key else None


def latest(page: str, name: str) -> tuple[Any, Any] | None:
    return _shelf(page).get(name)


def forget(page: str) -> None:
    """A page's results, and what Geometry has made of them."""
    for each in page, "geometry":
        _shelf(each).clear()


@st.cache_resource(scope="session", show_spinner=False, max_entries=3)
def _shelf(page: str) -> dict[str, tuple[Hashable, Any]]:
    return {}


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """A bar, once the work has proved slow."""
    place, last = st.empty(), [time.monotonic()]

    def advance(done: float) -> None:
        if time.monotonic() - last[0] > 0.2:
            last[0] = time.monotonic()
            place.progress(done, label)

    try:
        yield advance
    finally:
        place.empty()


def room_to_read(files: list[File]) -> AbstractContextManager[None]:
    """Reading takes about six times a file's size, and a packed file is about a tenth of that."""
    packed = (b"PK", b"\x1f\x8b", b"PAR1")
    return _room(sum(len(f.data) * (60 if f.data.startswith(packed) else 6) for f in files))


def within_reach(index: Index) -> bool:
    return bool(index.rows.work.sum() <= MOST_WORK)


def room_to_compare(index: Index, top: int) -> AbstractContextManager[None]:
    if not within_reach(index):
        raise InputError(f"Comparing everything here would take this server too long. {_TOO_LARGE}")
    return room_for(len(index) * min(top, len(index)))


def room_for(results: int) -> AbstractContextManager[None]:
    return _room(results * BYTES_PER_LISTED)


@contextmanager
def _room(size: float) -> Iterator[None]:
    """Promise memory to one job, so that jobs that start together cannot exhaust it."""
    with _lock:
        if size > _available() - _promised[0]:
            raise InputError(
                f"The server has too little memory free for this just now. {_TOO_LARGE}"
            )
        _promised[0] += size
    try:
        yield
    finally:
        with _lock:
            _promised[0] -= size


def _available() -> float:
    free = float(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's own limit, where it has one
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return free
