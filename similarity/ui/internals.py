"""What leans on Streamlit's internals. tests/browser/test_internals.py checks each part."""

import time

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime import Runtime, get_instance
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-top: 3.2rem; max-width: 84rem; }
.st-key-pages { position: fixed; top: 1.25rem; z-index: 999990; flex-wrap: nowrap; }
.stApp:has([data-testid="stExpandSidebarButton"]) .st-key-pages { margin-left: 2rem; }
@media (min-width: 50rem) { [data-testid="stMainBlockContainer"] { padding-inline: 2.5rem; } }
.st-key-product, .st-key-document, :has(> .st-key-product, > .st-key-document) { min-width: 17rem; }
@media (max-width: 40rem) { .st-key-heading h2 { font-size: 1.1rem; } }
.st-key-headline, :has(> .st-key-headline) { min-width: 17rem; }
.st-key-excerpt, :has(> .st-key-excerpt) { min-width: 17rem; }
@media (hover: none) {  /* where a toolbar would stay, over whatever is above it */
  [data-testid="stDataFrame"] { margin-top: 1.75rem; }
  [data-testid="stElementContainer"]:has([data-testid="stVegaLiteChart"])
    [data-testid="stElementToolbar"] { display: none; }
}
</style>"""
_last_seen: dict[str, tuple[Runtime, ScriptRunContext, float]] = {}


def prepare() -> None:
    """Call at every run. Lifts the page bar into the header, and notes that the session lives."""
    st.html(_STYLE)
    if context := get_script_run_ctx():
        _last_seen[context.session_id] = get_instance(), context, time.monotonic()


def limit_uploads(megabytes: int) -> None:
    """Lower the upload limit to this, and keep uploads from passing through a temporary file."""
    most = min(st.get_option("server.maxUploadSize"), megabytes)
    config.set_option("server.maxUploadSize", most)
    MultiPartParser.spool_max_size = (most + 1) << 20


def release_upload(file_id: str) -> None:
    """Streamlit would hold its own copy until the session ends, even after Forget my data."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def close_lapsed_sessions() -> bool:
    """Streamlit keeps a session, and the data that its widgets refer to, in case its browser comes
    back, and drops an expired one only when someone else leaves. So close each just before it
    expires. Was there any?"""
    grace, closed = st.get_option("server.disconnectedSessionTTL"), False
    for session, (runtime, context, last) in list(_last_seen.items()):
        if runtime.is_active_session(session):
            _last_seen[session] = runtime, context, time.monotonic()
        elif time.monotonic() - last > 0.8 * grace:
            runtime.clear_user_info_for_session(session)  # which closes one that is not active
            # Its event loop still refers to the last session that it served, so empty it too.
            context.session_state._state.clear()
            context.fragment_storage.clear()
            del _last_seen[session]
            closed = True
    return closed
