"""The Share button and its dialog."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.sharing.snapshot import Snapshot
from similarity.sharing.store import Store
from similarity.ui import stored, text
from similarity.ui.links import Link, View, public

LIFETIMES = {"1 hour": 1 / 24, "1 day": 1, "7 days": 7, "30 days": 30, "1 year": 365}


def button(place: DeltaGenerator, body: Callable[[], None]) -> None:
    @st.dialog("Share", width="medium")
    def dialog() -> None:
        with text.errors_shown():
            body()

    if place.button("Share", icon=":material/share:"):
        dialog()


def address(link: Link) -> None:
    """For a view that its address fully describes."""
    but = ", but without the names from your file" * (public(link.view) != link.view)
    st.write(f"This address opens the view as you see it now{but}.")
    st.code(link.address(), language=None, wrap_lines=True)
    st.caption(reach(link.address(), None))


def as_it_is(link: Link, make_report: Callable[[], bytes]) -> None:
    address(link)
    report(link, make_report)


def publish(link: Link, make: Callable[[], Snapshot], view: View) -> None:
    """`view` is what the link adds to the snapshot's own opening view."""
    store = Store.from_environment()
    lifetime = st.selectbox("Expires after", list(LIFETIMES), index=2)
    st.caption(reach(link.address(), store))
    made = st.session_state.setdefault(f"published.{link.page}", [])
    if st.button("Create link", type="primary"):
        token, key = store.publish(make(), timedelta(days=LIFETIMES[lifetime]))
        made.insert(0, (link.address({"share": [token]} | view), link.address({"revoke": [key]})))
        _show(*made[0])
    elif made:
        with st.expander("Links made earlier in this visit"):
            for addresses in made:
                _show(*addresses)


def report(link: Link, make: Callable[[], bytes]) -> None:
    st.download_button(
        "Download as a report",
        stored.while_live(link, make),
        "report.html",
        help="One HTML file that opens offline, and shows no more than a link.",
        on_click="ignore",
        icon=":material/download:",
    )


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


def _show(to_send: str, to_revoke: str) -> None:
    st.write("**The link to send**")
    st.code(to_send, language=None, wrap_lines=True)
    st.write(
        "**Your private link to revoke it.** Save it now: it cannot be shown after this visit."
    )
    st.code(to_revoke, language=None, wrap_lines=True)
