"""The dashboard's side of the snapshot store: opening, revoking and sweeping."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import streamlit as st

from similarity.errors import InputError
from similarity.sharing import tokens
from similarity.sharing.snapshot import Kind, Snapshot
from similarity.sharing.store import Store
from similarity.ui.state import session
from similarity.ui.widgets import text

T = TypeVar("T")
SWEEP_EVERY = 600  # seconds


@st.cache_resource(show_spinner=False)
def keep_sweeping() -> None:
    """Delete expired snapshots even if nobody follows their links."""

    def sweep() -> None:
        while True:
            with suppress(InputError):  # already logged
                Store.from_environment().sweep()
            time.sleep(SWEEP_EVERY)

    threading.Thread(target=sweep, name="sweeper", daemon=True).start()


def opened(token: str, kind: Kind) -> Snapshot:
    """The snapshot that an address names, checked to be live at every click."""
    store = Store.from_environment()
    try:
        store.check(token)
    except InputError:
        session.visit().results.pop("snapshot", None)
        raise
    found = session.remember("snapshot", token, lambda: store.open(token))
    if found.kind != kind:
        raise InputError(f"This link holds {found.kind}, and belongs on another page.")
    expiry = tokens.expiry(token)
    st.caption(
        f"A read-only snapshot that was shared with you. It expires on {expiry.day} {expiry:%B %Y}."
    )
    return found


def while_live(token: str, make: Callable[[], T]) -> Callable[[], T]:
    """For a download, which is made later and without a rerun."""

    def checked() -> T:
        if token:
            Store.from_environment().check(token)
        return make()

    return checked


def revoke_page(key: str) -> None:
    """Asks first, since mail and chat programs open the links that pass through them."""
    st.header("Revoke a shared link", anchor=False)
    with text.errors_shown():
        store = Store.from_environment()
        store.check(tokens.derived(key))
        st.write("This deletes the snapshot for good, and its link stops working for everyone.")
        if st.button("Revoke the link", type="primary"):
            store.revoke(key)
            st.success("The link is revoked, and its snapshot is deleted.")
    st.button("Leave", on_click=st.query_params.clear)
