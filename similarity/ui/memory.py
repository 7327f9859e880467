"""Keep Streamlit from copying uploads, and from holding them after their visitor has left."""

import gc
import threading
import time

import pyarrow as pa
import streamlit as st
from streamlit.runtime import Runtime, get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

# Each widget's value is deep-copied at every click, which takes longer than the click's own work
# for a file of 50 MB. Uploads are only ever read.
UploadedFile.__deepcopy__ = lambda self, memo: self  # type: ignore[attr-defined]

# Arrow's own allocator keeps what a finished thread has freed, and every click is a new thread.
pa.set_memory_pool(pa.system_memory_pool())


def watch() -> None:
    """Call at every run."""
    if context := get_script_run_ctx():
        _last_seen()[context.session_id] = time.monotonic()


@st.cache_resource(show_spinner=False)
def _last_seen() -> dict[str, float]:
    seen: dict[str, float] = {}
    threading.Thread(target=_tidy, args=(get_instance(), seen), name="tidy", daemon=True).start()
    return seen


def _tidy(runtime: Runtime, seen: dict[str, float]) -> None:
    """Streamlit keeps a visit in case its browser comes back, and drops an expired one only when
    someone else leaves. So close each just before it expires.

    Garbage is collected then too, and not after every click (see runner.postScriptGC), because
    a collection stops every visitor for a tenth of a second.
    """
    grace = st.get_option("server.disconnectedSessionTTL")
    while True:
        closed = False
        for visit, last in list(seen.items()):
            if runtime.is_active_session(visit):
                seen[visit] = time.monotonic()
            elif time.monotonic() - last > 0.8 * grace:
                runtime.clear_user_info_for_session(visit)  # which closes one that is not active
                del seen[visit]
                closed = True
        time.sleep(max(grace / 10, 0.1))
        if closed:
            gc.collect()
        pa.system_memory_pool().release_unused()  # the C library's heap, which NumPy uses too
