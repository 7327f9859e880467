"""The part of the Share dialog that makes a link, or puts new results behind an earlier one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.errors import InputError
from similarity.purchases import words
from similarity.sharing import heading, tokens
from similarity.sharing.reach import reach
from similarity.sharing.snapshot import Snapshot
from similarity.sharing.store import Store
from similarity.ui.state import session
from similarity.ui.state.page import Page
from similarity.ui.state.workspace import Published, Subject
from similarity.ui.widgets import text

LIFETIMES = {
    "1 hour": timedelta(hours=1),
    "1 day": timedelta(days=1),
    "7 days": timedelta(days=7),
    "30 days": timedelta(days=30),
    "1 year": timedelta(days=365),
}
NEW, PASTED = "A new link", "An update of another link"


@dataclass
class Outcome:
    """Of one opening of the dialog. It is changed in place: a second click stops the first one's
    run at its next use of Streamlit, and must still find that the link was made."""

    made: Published | None = None
    updated: bool = False


@dataclass(frozen=True)
class Form:
    page: Page[Any]
    title: str
    note: str
    key: str | None = None  # of the link to update
    earlier: dict[str, Any] = field(default_factory=dict)  # the `about` of its results

    @property
    def widget_key(self) -> str:
        """Widgets that start from a link's earlier choices are that link's own."""
        return f"share.{self.page.view.PAGE}.{tokens.token_of(self.key) if self.key else ''}"

    def headed(self, snapshot: Snapshot) -> Snapshot:
        return heading.headed(snapshot, self.title, self.note)


def outcome() -> Outcome:
    found: Outcome = st.session_state.setdefault("share_outcome", Outcome())
    return found


def start_afresh() -> None:
    if made := outcome().made:  # in case the dialog was closed before it could show the key
        remember(made)
    st.session_state.share_outcome = Outcome()


def remember(link: Published) -> None:
    """So that the dialog lists it, and offers to update it."""
    if link not in session.workspace().published:
        session.update(session.workspace().with_published(link))


def form(page: Page[Any], subject: Subject) -> Form:
    """Where to publish, and under what title."""
    row = st.container(horizontal=True)
    key = _destination(subject, row)
    earlier = Store.from_environment().open_to_update(key, subject).about if key else {}
    name = Form(page, "", "", key).widget_key
    title = row.text_input(
        "Title",
        earlier.get("title", ""),
        placeholder=heading.UNTITLED[subject],
        max_chars=heading.LONGEST_TITLE,
        key=f"{name}.title",
        persist_state="session",
    )
    note = st.text_area(
        "Note",
        earlier.get("note", ""),
        height=68,
        max_chars=heading.LONGEST_NOTE,
        key=f"{name}.note",
        persist_state="session",
    )
    return Form(page, title or "", note or "", key, earlier)


def button(form: Form, make: Callable[[], Snapshot] | None) -> None:
    """Without `make`, something above has yet to be put right."""
    store, result = Store.from_environment(), outcome()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        asked = "Keep it open for at least" if form.key else "Expires after"
        usual = list(LIFETIMES).index(
            "30 days" if form.key else "7 days"
        )  # past next week's update
        lifetime = LIFETIMES[st.selectbox(asked, list(LIFETIMES), index=usual, width=170)]
        label = "Update link" if form.key else "Create link"
        clicked = st.button(label, type="primary", disabled=make is None)
    st.caption(reach(form.page.url(), store))
    if clicked and make:
        with text.errors_shown():
            snapshot = form.headed(make())
            if form.key:
                link = store.update(form.key, snapshot, lifetime)
            else:
                link = store.publish(snapshot, lifetime)
            result.made, result.updated = Published.of(link.key, snapshot), bool(form.key)
            st.rerun(scope="fragment")


def show_outcome() -> None:
    """In place of the form, so that it is in view however long that was."""
    made, updated, url = outcome().made, outcome().updated, st.context.url or ""
    assert made
    remember(made)
    done = "has the new results, at the same address" if updated else "is published"
    st.success(text.literal(f"“{made.title}” {done}. {state(made)}"))
    addresses(made)
    st.caption(reach(url, Store.from_environment()))
    st.button("Back to the preview", on_click=start_afresh)


def earlier_links(subject: Subject) -> None:
    links = [link for link in session.workspace().published if link.subject == subject]
    if links:
        st.write("**Your earlier links**")
    for link in links:
        with st.expander(text.literal(f"“{link.title}” {state(link)}")):
            addresses(link)


def state(link: Published) -> str:
    """As the store has it now, since another tab or a job may have extended or revoked it."""
    try:
        expires = Store.from_environment().check(tokens.token_of(link.key)).expires
    except InputError as error:
        return str(error)
    return f"Expires on {words.day(expires)}, at {expires:%H:%M} UTC. {link.holding}"


def addresses(link: Published) -> None:
    st.write("**The link to send**")
    st.code(f"{st.context.url}?share={tokens.token_of(link.key)}", language=None, wrap_lines=True)
    st.write(
        "**Your private link,** to update, extend or revoke it. "
        "Save it now: it cannot be shown after this visit."
    )
    st.code(f"{st.context.url}?revoke={link.key}", language=None, wrap_lines=True)


def _destination(subject: Subject, row: DeltaGenerator) -> str | None:
    """The key of the link to update."""
    links = [link for link in session.workspace().published if link.subject == subject]
    titles = [link.title for link in links]
    known = {
        link.key: f"An update of “{link.title}”"
        + (f" (…{tokens.token_of(link.key)[-6:]})" if titles.count(link.title) > 1 else "")
        for link in links
    }
    chosen = row.selectbox(
        "Publish as", [NEW, *known, PASTED], format_func=lambda one: known.get(one, one), width=300
    )
    if chosen != PASTED:
        return None if chosen == NEW else chosen
    pasted = st.text_input("Its private link", placeholder="Paste it, and press Enter")
    if not pasted:
        st.stop()
    return tokens.key_in(pasted)
