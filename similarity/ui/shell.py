"""What surrounds every page: navigation, and the sidebar that keeps the uploads."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from similarity.samples import APP_FOLDER
from similarity.ui import links, memory, stored, text, uploads
from similarity.ui.links import Link

TITLES = {"recommender": "Recommender", "documents": "Documents", "geometry": "Geometry"}
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-top: 3.2rem; max-width: 84rem; }
.st-key-pages { position: fixed; top: 1.25rem; z-index: 999990; flex-wrap: nowrap; }
.stApp:has([data-testid="stExpandSidebarButton"]) .st-key-pages { margin-left: 2rem; }
@media (min-width: 50rem) { [data-testid="stMainBlockContainer"] { padding-inline: 2.5rem; } }
.st-key-product, .st-key-document, :has(> .st-key-product, > .st-key-document) { min-width: 17rem; }
</style>"""


def run() -> None:
    current = _navigation()
    st.set_page_config(f"{current.title} · Similarity", "📐", layout="wide")
    st.html(_STYLE)
    stored.keep_sweeping()
    memory.watch()
    with st.sidebar:
        st.session_state["sidebar"] = st.container()
        uploads.show(current.url_path or "recommender")
    current.run()


@contextmanager
def opened(name: str) -> Iterator[Link]:
    """The body of a page, in which bad input becomes a message."""
    # On a cold server, Streamlit runs a deep link's file from pages/ alone and skips app.py.
    # Once it has seen the navigation, it starts from app.py.
    if (sidebar := st.session_state.pop("sidebar", None)) is None:
        _navigation()
        st.rerun()
    st.session_state["page"] = name
    bar = st.container(horizontal=True, gap="xxsmall", width="content", key="pages")
    link = Link(name, sidebar)
    # Streamlit's own bar would drop each page's view, and restoring it would upset Back.
    for other in TITLES:
        bar.page_link(page(other), query_params=links.leading_to(other, links.view_of(other)))
    if link.text("revoke"):
        stored.revoke_page(link)
        st.stop()
    with text.errors_shown():
        yield link


def page(name: str) -> StreamlitPage:
    path = APP_FOLDER / "pages" / f"{name}.py"
    return st.Page(path, title=TITLES[name], url_path=name, default=name == "recommender")


def _navigation() -> StreamlitPage:
    return st.navigation([page(name) for name in TITLES], position="hidden")
