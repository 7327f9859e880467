"""The Share button and its dialog."""

import ipaddress
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.sharing.snapshot import Snapshot
from similarity.sharing.store import Store
from similarity.ui.state import address, session
from similarity.ui.state.address import Address
from similarity.ui.state.page import Page
from similarity.ui.state.workspace import Published
from similarity.ui.widgets import snapshots, text

LIFETIMES = {"1 hour": 1 / 24, "1 day": 1, "7 days": 7, "30 days": 30, "1 year": 365}
_SAVE = files(__package__).joinpath("save.js").read_text(encoding="utf-8")


def button(place: DeltaGenerator, body: Callable[[], None]) -> None:
    @st.dialog("Share", width="medium")
    def dialog() -> None:
        with text.errors_shown():
            body()

    if place.button("Share", icon=":material/share:"):
        dialog()


def by_address(page: Page[Any]) -> None:
    """For a view that its address fully describes."""
    but = ", but without the names from your file" if address.leaves_out_names(page.view) else ""
    st.write(f"This address opens the view as you see it now{but}.")
    st.code(page.url(), language=None, wrap_lines=True)
    st.caption(reach(page.url(), None))


def as_it_is(page: Page[Any], make_report: Callable[[], bytes]) -> None:
    by_address(page)
    report(page, make_report)


def publish(page: Page[Any], make: Callable[[], Snapshot], more: Address) -> None:
    """`more` is what the link adds to the snapshot's own opening view."""
    store, workspace = Store.from_environment(), session.workspace()
    lifetime = st.selectbox("Expires after", list(LIFETIMES), index=2)
    st.caption(reach(page.url(), store))
    if st.button("Create link", type="primary"):
        token, key = store.publish(make(), timedelta(days=LIFETIMES[lifetime]))
        to_send, to_revoke = page.url({"share": [token]} | more), page.url({"revoke": [key]})
        made = Published(page.view.PAGE, to_send, to_revoke)
        session.update(replace(workspace, published=(made, *workspace.published)))
        _show(made)
    elif earlier := [made for made in workspace.published if made.page == page.view.PAGE]:
        with st.expander("Links made earlier in this visit"):
            for made in earlier:
                _show(made)


def report(page: Page[Any], make: Callable[[], bytes]) -> None:
    """A plain button, whose click arrives together with whatever was just typed in the dialog.

    A download button's does not, and would give the report for the value before.
    """
    about = "One HTML file that opens offline, and shows no more than a link."
    if st.button("Download as a report", help=about, icon=":material/download:"):
        html = snapshots.while_live(page.view.share, make)().decode()
        file = {"click": secrets.token_hex(8), "name": "report.html", "text": html}
        st.components.v2.component("save", js=_SAVE)(key="save", data=file)


def reach(url: str, store: Store | None) -> str:
    """Who can open a link to this address, and how long the store will keep it."""
    host = urlsplit(url).hostname or "localhost"
    who = "Anyone who has the link and can reach this server can open it."
    with suppress(ValueError):
        number = ipaddress.ip_address("127.0.0.1" if f".{host}".endswith(".localhost") else host)
        if number.is_loopback or number.is_unspecified:
            who = (
                "This is a localhost address, so the link works on this computer only. "
                "To reach others, send the report or deploy the app."
            )
        elif number.is_private:
            who = "This is a private address, so the link works on this network only."
    if store is None or not (store.local or store.temporary):
        return who
    if store.temporary or host.endswith(".streamlit.app"):
        return f"{who} The snapshot is kept on a temporary disk, and ends when the host restarts."
    return (
        f"{who} The snapshot is kept on the server's disk; if that is temporary, "
        "the link ends with it."
    )


def _show(made: Published) -> None:
    st.write("**The link to send**")
    st.code(made.to_send, language=None, wrap_lines=True)
    st.write(
        "**Your private link to revoke it.** Save it now: it cannot be shown after this visit."
    )
    st.code(made.to_revoke, language=None, wrap_lines=True)
