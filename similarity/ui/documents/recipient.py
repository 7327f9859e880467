"""What the recipient of a link sees."""

from collections.abc import Callable

import streamlit as st

from similarity.charts import listing
from similarity.sharing.documents import received, report
from similarity.ui.documents import compare, controls, nearest
from similarity.ui.documents.search import Tables
from similarity.ui.state import session
from similarity.ui.state.page import Page
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets import navigation, results, share, snapshots, text
from similarity.ui.widgets.picker import Options


def show(page: Page[DocumentsView]) -> None:
    token = page.view.share
    snapshot = snapshots.opened(token, "documents")
    corner = snapshots.introduce(token, snapshot)
    about, documents = snapshot.about, snapshot.tables["documents"]
    options = session.remember("shared titles", snapshot, lambda: Options(documents.title.tolist()))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch", key="document"):
            title = options.pick(
                "Document", **page.bind_choice("document", options.labels, about["document"])
            )
        by_words = "weighting" in about
        metric = controls.metric_toggle(page, about["metric"]) if by_words else "cosine"
    st.caption(text.literal(received.settings_in(snapshot)))
    tables, lengths = received.neighbours_in(snapshot, title)

    def neighbours(tables: Tables) -> None:
        if tables["cosine"].empty:
            st.info("This document has nothing in common with any other.")
            return
        shown = received.with_shared_details(snapshot, tables[metric])
        st.html(listing.neighbours(shown, metric))
        with st.container(horizontal=True):
            results.download("This list", "neighbours.csv", lambda: shown)
            everyone = snapshot.tables[metric]
            results.download("Every document's list", "all-neighbours.csv", lambda: everyone)
        if by_words:
            nearest.histograms(lengths)

    def its_text(_: Tables) -> None:
        st.text(documents.text[documents.title == title].iloc[0])

    def the_senders_tab(_: Tables) -> None:
        st.html("".join(report.of_open_tab(snapshot)))

    tabs: dict[str, tuple[str, Callable[[Tables], None]]] = {"nearest": ("Nearest", neighbours)}
    if by_words:
        tabs["compare"] = "Compare", compare.side_by_side
    if "text" in documents:
        tabs["text"] = "Text", its_text
    tabs.setdefault(about["tab"], (report.TABS[about["tab"]], the_senders_tab))
    tab = page.choice("tab", tabs, about["tab"])
    share.button(
        corner, lambda: share.as_it_is(page, lambda: report.of_tab(snapshot, tab, title, metric))
    )
    navigation.tabs(page, tabs, tables, about["tab"])
