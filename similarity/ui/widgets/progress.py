"""Showing that a long job is under way."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from similarity.vectors import Progress


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar, once the work has proved slow."""
    place, last = st.empty(), time.monotonic()

    def advance(done: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.2:
            last = time.monotonic()
            place.progress(done, label)

    try:
        yield advance
    finally:
        place.empty()
