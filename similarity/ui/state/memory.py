"""Keeping every visitor's work within what the server can hold."""

import gc
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

import pyarrow as pa
import streamlit as st

from similarity import bounded, host
from similarity.errors import InputError
from similarity.tables import File
from similarity.ui import internals
from similarity.ui.state import visits
from similarity.vectors import Index

T = TypeVar("T")
MOST_WORK = 2e11  # multiplications: a few minutes on two cores
BYTES_PER_LISTED = 500  # of a row of results, while it is made and written
RESERVE = 200e6  # bytes; with less than this free, memory is short
MARGIN = 60e6  # bytes; with less than this free, a child process is ended
IDLE_SERVER, CHILD = 400e6, 130e6  # bytes, before any work
LEAST_PER_BYTE, MOST_PER_BYTE = 3, 30  # what reading takes, as a multiple of a file's size
MOST_UNPACKED = 8e9  # bytes, for a file whose size says nothing of what it holds
_PACKED = (b"PK", b"\x1f\x8b", b"PAR1", b"\xd0\xcf")
_TOO_LARGE = "Run it with the “similarity” command on your own computer, which has no such limit."
_lock, _one_child = threading.Lock(), threading.Lock()
_promised: list[float] = []

# Arrow's own allocator keeps what a finished thread has freed, and every click is a new thread.
pa.set_memory_pool(pa.system_memory_pool())
pa.set_cpu_count(host.cores())


class NoRoomError(InputError):
    """The server lacks the memory, so no correction to the files could help."""


def upload_limit() -> int:
    """In megabytes. A file is held twice as it arrives, and some four times while it is read."""
    return max(int((host.total_memory() - IDLE_SERVER) / 5e6), 1)


def read(job: Callable[[], T], files: Sequence[File]) -> T:
    """Run a job that reads these files. Unless the most that it could take is free, it runs in a
    child process, and is ended there before it can take the server down."""
    size = sum(len(file.data) for file in files)
    packed = any(file.data.startswith(_PACKED) for file in files)
    most = MOST_PER_BYTE * size + (MOST_UNPACKED if packed else 0)
    if most + sum(_promised) + RESERVE < host.free_memory():
        with room(most):
            return job()
    with _one_child, room(CHILD + LEAST_PER_BYTE * size):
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


@contextmanager
def room(size: float) -> Iterator[None]:
    """Promise so many bytes to one job, so that jobs that start together cannot exhaust them."""
    with _lock:
        if size + sum(_promised) > host.free_memory():  # what is merely unreturned is not lacking
            gc.collect()
            pa.system_memory_pool().release_unused()
        lacking = size + sum(_promised) - host.free_memory()
        if lacking > 0 and not visits.make_room(lacking):
            raise NoRoomError(
                f"The server has too little memory free for this just now. {_TOO_LARGE}"
            )
        _promised.append(size)
    try:
        yield
    finally:
        with _lock:
            _promised.remove(size)


@st.cache_resource(show_spinner=False)
def keep_tidy() -> None:
    """Garbage is collected when someone has left, and not after every click (see
    runner.postScriptGC), because a collection stops every visitor for a tenth of a second."""
    pause = min(visits.HEARTBEAT, st.get_option("server.disconnectedSessionTTL") / 10)

    internals.limit_uploads(upload_limit())

    def tidy() -> None:
        while True:
            closed, swept = internals.close_lapsed_sessions(), visits.sweep()
            time.sleep(max(pause, 0.1))  # in which Streamlit does the closing
            if closed or swept:
                gc.collect()
            pa.system_memory_pool().release_unused()  # the C library's heap, which NumPy uses too
            visits.make_room(min(RESERVE - host.free_memory(), visits.held_for_absent()))

    threading.Thread(target=tidy, name="tidy", daemon=True).start()
