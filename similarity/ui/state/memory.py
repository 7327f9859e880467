"""Keeping every visitor's work within what the server can hold."""

import gc
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import psutil
import pyarrow as pa
import streamlit as st

from similarity.errors import InputError
from similarity.tables import File
from similarity.ui import internals
from similarity.ui.state import visits
from similarity.vectors import Index

MOST_WORK = 2e11  # multiplications: a few minutes on two cores
BYTES_PER_LISTED = 500  # of a row of results, while it is made and written
RESERVE = 200e6  # bytes; with less than this free, memory is short
_TOO_LARGE = "Run it with the “similarity” command on your own computer, which has no such limit."
_lock = threading.Lock()
_promised: list[float] = []

# Arrow's own allocator keeps what a finished thread has freed, and every click is a new thread.
pa.set_memory_pool(pa.system_memory_pool())


def room_to_read(files: Sequence[File]) -> AbstractContextManager[None]:
    """Reading takes about six times a file's size, and a packed file is about a tenth of that."""
    packed = (b"PK", b"\x1f\x8b", b"PAR1")
    return room(sum(len(f.data) * (60 if f.data.startswith(packed) else 6) for f in files))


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
        lacking = size + sum(_promised) - _available()
        if lacking > 0 and not visits.make_room(lacking):
            raise InputError(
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

    def tidy() -> None:
        while True:
            closed, swept = internals.close_lapsed_sessions(), visits.sweep()
            time.sleep(max(pause, 0.1))  # in which Streamlit does the closing
            if closed or swept:
                gc.collect()
            pa.system_memory_pool().release_unused()  # the C library's heap, which NumPy uses too
            visits.make_room(min(RESERVE - _available(), visits.held_for_absent()))

    threading.Thread(target=tidy, name="tidy", daemon=True).start()


def _available() -> float:
    free = float(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's own limit, where it has one
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return free
