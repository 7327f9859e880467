"""Keeping every visitor's work within what the server can hold."""

import gc
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TypeVar

import pyarrow as pa
import streamlit as st

from similarity import bounded, host
from similarity.errors import InputError
from similarity.purchases.dataset import Purchases
from similarity.tables import File
from similarity.ui import internals
from similarity.ui.state import visits
from similarity.ui.state.turns import turn
from similarity.vectors import Index

T = TypeVar("T")
MOST_WORK = 2e11  # multiplications: a few minutes on two cores
BYTES_PER_LISTED = 500  # of a row of results, while it is made and written
BYTES_PER_LINE = 160  # of an order line, while an answer is worked out
RESERVE = 200e6  # bytes; with less than this free, memory is short
MARGIN = 60e6  # bytes that no job is given; with less than this free, a child process is ended
PATIENCE = 30  # seconds that a job waits for the memory that others are using
IDLE_SERVER, CHILD = 400e6, 80e6  # bytes, before any work
USUAL_PER_BYTE, MOST_PER_BYTE = 3, 30  # what reading takes, as a multiple of a file's size
MOST_UNPACKED = 8e9  # bytes, for a file whose size says nothing of what it holds
_PACKED = (b"PK", b"\x1f\x8b", b"PAR1", b"\xd0\xcf")
_TOO_LARGE = "Run it with the “similarity” command on your own computer, which has no such limit."
NO_ROOM = f"The server has too little memory free for this just now. {_TOO_LARGE}"

# Arrow's own allocator keeps what a finished thread has freed, and every click is a new thread.
pa.set_memory_pool(pa.system_memory_pool())
pa.set_cpu_count(host.cores())


class NoRoomError(InputError):
    """The server lacks the memory, so no correction to the files could help."""


@dataclass(frozen=True, eq=False)
class _Promise:
    size: float
    thread: threading.Thread


_promises: list[_Promise] = []
_waiting: set[threading.Thread] = set()
_promises_changed = threading.Condition()
_one_child = threading.Lock()


def upload_limit() -> int:
    """In megabytes. A file is held twice as it arrives, and some four times while it is read."""
    return max(int((host.total_memory() - IDLE_SERVER) / 5e6), 1)


def read(job: Callable[[], T], files: Sequence[File]) -> T:
    """Run a job that reads these files. Unless the most that it could take is free, it runs in a
    child process, and is ended there before it can take the server down."""
    size = sum(len(file.data) for file in files)
    packed = any(file.data.startswith(_PACKED) for file in files)
    most = MOST_PER_BYTE * size + (MOST_UNPACKED if packed else 0)
    with turn():
        if fits(2 * most + RESERVE):  # what it uses counts again beside its promise
            with room(most):
                return job()
    with _one_child, room(CHILD + USUAL_PER_BYTE * size):
        try:
            return bounded.call(
                job, [file.data for file in files], lambda: host.free_memory() < MARGIN
            )
        except MemoryError as error:
            raise NoRoomError(
                f"This server has too little memory to read it. {_TOO_LARGE}"
            ) from error


def within_reach(index: Index) -> bool:
    return bool(index.rows.work.sum() <= MOST_WORK)


def room_to_compare(index: Index, top: int) -> AbstractContextManager[None]:
    if not within_reach(index):
        raise InputError(f"Comparing everything here would take this server too long. {_TOO_LARGE}")
    return room_for(len(index) * min(top, len(index)))


def room_for(results: int) -> AbstractContextManager[None]:
    return room(results * BYTES_PER_LISTED)


def room_to_answer(purchases: Purchases, answers: int = 1) -> AbstractContextManager[None]:
    """For a job that takes as much as so many answers from these lines."""
    return room(answers * len(purchases.lines) * BYTES_PER_LINE)


@contextmanager
def room(size: float) -> Iterator[None]:
    """Promise so many bytes to one job, so that jobs that start together cannot exhaust them."""
    promise = _Promise(size, threading.current_thread())
    with _promises_changed:
        make_room(size)
        _promises.append(promise)
    try:
        yield
    finally:
        _return_heap()
        with _promises_changed:
            _promises.remove(promise)
            _promises_changed.notify_all()


def fits(size: float) -> bool:
    return _lacking(size) <= 0


def make_room(size: float) -> None:
    """What is lacking is sought first where that costs nobody anything, then by waiting for the
    jobs that are running, and last among the files of absent visitors."""

    def need_not_wait() -> bool:
        return fits(size) or all(promise.thread in _waiting for promise in _promises)

    with _promises_changed:
        if fits(size):
            return
        _let_go(grace=0)
        _waiting.add(threading.current_thread())
        _promises_changed.wait_for(need_not_wait, PATIENCE)
        _waiting.remove(threading.current_thread())
        if not fits(size) and not visits.end_oldest(_lacking(size)):
            raise NoRoomError(NO_ROOM)


@st.cache_resource(show_spinner=False)
def keep_tidy() -> None:
    """Garbage is collected when someone has left, and not after every click (see
    runner.postScriptGC), because a collection stops every visitor for a tenth of a second."""
    kept_for = st.get_option("server.disconnectedSessionTTL")
    pause = max(min(visits.HEARTBEAT, kept_for / 10), 0.1)
    internals.guard_uploads(upload_limit(), make_room, fits)

    def tidy() -> None:
        while True:
            with _promises_changed:
                _let_go(grace=0.8 * kept_for)
                if not _promises:  # or a file that is about to be refused could cost others theirs
                    visits.end_oldest(min(RESERVE - host.free_memory(), visits.held_for_absent()))
            time.sleep(pause)

    threading.Thread(target=tidy, name="tidy", daemon=True).start()


def _lacking(size: float) -> float:
    return size + sum(promise.size for promise in _promises) + MARGIN - host.free_memory()


def _let_go(grace: float) -> None:
    """Of what can be made again: the results of those whose browser went so many seconds ago."""
    closed = internals.close_lapsed_sessions(grace)
    if visits.sweep(closed) or closed or grace == 0:
        gc.collect()
    _return_heap()


def _return_heap() -> None:
    """Arrow's system pool is the C library's heap, which NumPy and Python use too."""
    pa.system_memory_pool().release_unused()
