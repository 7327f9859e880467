"""What the recipient of a link sees."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.sharing import report
from similarity.sharing.documents import contents
from similarity.ui.documents import compare, controls, nearest
from similarity.ui.documents.search import Tables
from similarity.ui.state import session
from similarity.ui.state.page import Page
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets import navigation, results, share, snapshots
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
        metric = controls.metric_toggle(page, about["metric"])
    st.caption(contents.settings_in(snapshot))
    tables, lengths = contents.neighbours_in(snapshot, title)
    if tables["cosine"].empty:
        st.info("This document has no word in common with any other.")
        return
    share.button(corner, lambda: share.as_it_is(page, lambda: report.of_documents(snapshot, title)))

    def neighbours(tables: Tables) -> None:
        own = snapshots.while_live(token, lambda: tables[metric])
        nearest.neighbours(tables, metric, lengths, own)
        everyone = snapshots.while_live(token, lambda: snapshot.tables[metric])
        results.download("Every document's list", "all-neighbours.csv", everyone)

    def its_text(_: Tables) -> None:
        st.text(documents.text[documents.title == title].iloc[0])

    tabs = {"nearest": ("Nearest", neighbours), "compare": ("Compare", compare.side_by_side)}
    more = {"text": ("Text", its_text)} if "text" in documents else {}
    navigation.tabs(page, {**tabs, **more}, tables)
