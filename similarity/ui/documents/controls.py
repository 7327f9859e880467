"""The choices above the results, and the rankings that they amount to."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from similarity import samples
from similarity.charts.theme import NAME
from similarity.documents.neighbours import Ranked, all_neighbours, rank
from similarity.documents.space import FORMULAS, Query
from similarity.tables import listed
from similarity.ui import links, text, work
from similarity.ui.documents.source import WEIGHTING, Data
from similarity.ui.links import Link
from similarity.vectors import METRICS, Metric

TOP = links.number("top", 10, 1, 100)


@dataclass(frozen=True, eq=False)
class Bench:
    """What every tab works with."""

    link: Link
    data: Data
    query: Query
    metric: Metric
    top: int
    ranked: dict[Metric, Ranked]

    @property
    def tables(self) -> dict[Metric, pd.DataFrame]:
        return {metric: ranked.table(self.top) for metric, ranked in self.ranked.items()}

    def everyone(self, metric: Metric) -> pd.DataFrame:
        """Every document's neighbours."""

        def compare() -> pd.DataFrame:
            space, label = self.data.space, f"Comparing every document ({NAME[metric]})"
            with work.room_to_compare(space.index, self.top), work.progress(label) as progress:
                return all_neighbours(space, metric, self.top, progress)

        return work.remember(f"everyone {metric}", (self.data.key, self.top), compare)


def metric_toggle(link: Link, default: Metric) -> Metric:
    binding = link.bind(links.choice("metric", METRICS, default))
    chosen = st.segmented_control(
        "Metric", METRICS[::-1], format_func=NAME.__getitem__, required=True, **binding
    )
    return chosen or default


def show(link: Link, data: Data) -> Bench:
    space, options = data.space, data.options
    first = space.titles[space.connected.argmax()] if data.uploaded else samples.ADDRESSES_OPEN_ON
    binding = link.bind(links.choice("document", options.labels, first), ["other"])

    def clear_pasted() -> None:
        st.session_state["pasted"] = ""

    def picked() -> None:
        binding["on_change"]()
        clear_pasted()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch", gap="xxsmall", key="document"):
            title = options.pick("Document", key=binding["key"], on_change=picked)
        metric = metric_toggle(link, "cosine")
        with st.popover("Paste a text"):
            pasted = st.text_area(
                "Use this text as the query",
                key="pasted",
                height=200,
                max_chars=1_000_000,
                width=420,
            )
        with st.popover("More"):
            top = st.number_input("Neighbours", 1, 100, **link.bind(TOP))
            st.radio(
                "IDF",
                list(FORMULAS),
                format_func=FORMULAS.__getitem__,
                **link.bind(WEIGHTING["idf"]),
            )
            st.toggle("Leave out English stop words", **link.bind(WEIGHTING["stop_words"]))
            st.toggle("Keep one-character words", **link.bind(WEIGHTING["single_characters"]))
        st.toggle(
            "Normalise",
            help="Scale every vector to length 1. The two rankings then agree.",
            **link.bind(WEIGHTING["normalise"]),
        )

    if pasted.strip():
        st.button("Clear the pasted text", on_click=clear_pasted)
    query = space.pasted(pasted) if pasted.strip() else space.document(title)
    if query.row is None:
        unknown = (
            f"Words that the corpus does not know: {listed(query.unknown, 40)}."
            if query.unknown
            else "The corpus knows all its words."
        )
        st.info(text.literal(f"The query is your pasted text. {unknown}"))
    ranked = work.remember(
        "ranked", (data.key, title, pasted), lambda: {m: rank(space, query, m) for m in METRICS}
    )
    return Bench(link, data, query, metric, top, ranked)
