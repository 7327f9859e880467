"""What the recipient of a link sees."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.charts import listing
from similarity.sharing import report
from similarity.sharing.documents import contents
from similarity.ui.documents import compare, controls, nearest
from similarity.ui.documents.search import Tables
from similarity.ui.state import session
from similarity.ui.state.page import Page
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets import navigation, results, share, snapshots, text
from similarity.ui.widgets.picker import Options


def show(page: Page[DocumentsView], corner: DeltaGenerator) -> None:
    token = page.view.share
    snapshot = snapshots.opened(token, "documents")
    about, documents = snapshot.about, snapshot.tables["documents"]
    options = session.remember("shared titles", token, lambda: Options(documents.title.tolist()))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch", key="document"):
            title = options.pick(
                "Document", **page.bind_choice("document", options.labels, about["document"])
            )
        by_words = "weighting" in about
        metric = controls.metric_toggle(page, about["metric"]) if by_words else "cosine"
    st.caption(text.literal(contents.settings_in(snapshot)))
    tables, lengths = contents.neighbours_in(snapshot, title)
    if tables["cosine"].empty:
        st.info("This document has nothing in common with any other.")
        return
    share.button(corner, lambda: share.as_it_is(page, lambda: report.of_documents(snapshot, title)))

    def neighbours(tables: Tables) -> None:
        shown = contents.with_shared_details(snapshot, tables[metric])
        st.html(listing.neighbours(shown, metric))
        everyone = snapshots.while_live(token, lambda: snapshot.tables[metric])
        with st.container(horizontal=True):
            results.download(
                "This list", "neighbours.csv", snapshots.while_live(token, lambda: shown)
            )
            results.download("Every document's list", "all-neighbours.csv", everyone)
        if by_words:
            nearest.histograms(lengths)

    def its_text(_: Tables) -> None:
        st.text(documents.text[documents.title == title].iloc[0])

    tabs: dict[str, tuple[str, Callable[[Tables], None]]] = {"nearest": ("Nearest", neighbours)}
    if by_words:
        tabs["compare"] = "Compare", compare.side_by_side
    if "text" in documents:
        tabs["text"] = "Text", its_text
    navigation.tabs(page, tabs, tables)
