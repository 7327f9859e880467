"""The choices above the results, and the query that they amount to."""

import streamlit as st

from similarity.charts.theme import NAME
from similarity.documents.space import FORMULAS, Query, Space
from similarity.errors import InputError
from similarity.tables import listed
from similarity.ui.documents.data import data_of
from similarity.ui.documents.search import Search
from similarity.ui.state.page import Page, bound
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets import text
from similarity.vectors import METRICS, Metric


def show(page: Page[DocumentsView]) -> Search:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picker = st.container(width="stretch", gap="xxsmall", key="document")
        metric_toggle(page, "cosine")
        st.button("Paste a text", on_click=lambda: page.change(pasting=True))
        with st.popover("More"):
            _more(page)
        st.toggle(
            "Normalise",
            help="Scale every vector to length 1. The two rankings then agree.",
            **page.bind("normalise"),
        )
    with st.container():
        data = data_of(page.view)  # after the controls, which can undo a weighting that fails
        if blank := data.space.blank:
            left_out = f"Left out as blank, or as having no word that counts ({len(blank):,})"
            st.info(text.literal(f"{left_out}: {listed(blank, 5)}."))
        pasted = _pasted(page, data.space) if page.view.pasting else None

    def picked(title: str) -> None:
        page.change(document=title, other=None, pasting=False)

    title = page.choice("document", data.titles.labels, data.document)
    with picker:  # empty while a text is the query, so that any document can be picked
        binding = bound("documents.document", None if pasted else title, picked)
        data.titles.pick("Document", placeholder="Your pasted text", **binding)
    return Search(page, data, pasted or data.space.document(title))


def metric_toggle(page: Page[DocumentsView], default: Metric) -> Metric:
    binding = page.bind_choice("metric", METRICS, default)
    st.segmented_control(
        "Metric", METRICS[::-1], format_func=NAME.__getitem__, required=True, **binding
    )
    return page.view.metric or default


def _more(page: Page[DocumentsView]) -> None:
    st.number_input("Neighbours", **page.bind_number("top"))
    st.radio("IDF", list(FORMULAS), format_func=FORMULAS.__getitem__, **page.bind("idf"))
    st.toggle("Leave out English stop words", **page.bind("stop_words"))
    st.toggle("Keep one-character words", **page.bind("single_characters"))


def _pasted(page: Page[DocumentsView], space: Space) -> Query | None:
    with st.container(border=True):
        st.text_area("Use this text as the query", max_chars=1_000_000, **page.bind("pasted"))
        with st.container(horizontal=True):
            st.button("Search", type="primary")  # leaving the box sends its text
            st.button(
                "Clear the pasted text", on_click=lambda: page.change(pasted="", pasting=False)
            )
        if not page.view.pasted.strip():
            return None
        try:
            query = space.pasted(page.view.pasted)
        except InputError as error:
            st.error(text.literal(f"{error} The results below are the document's."))
            return None
        unknown = "The corpus knows all its words."
        if query.unknown:
            unknown = f"Words that the corpus does not know: {listed(query.unknown, 40)}."
        st.caption(text.literal(f"The query is your pasted text. {unknown}"))
        return query
