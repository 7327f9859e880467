"""The tabs about the whole corpus: each metric's bias, and near-duplicates."""

import pandas as pd
import streamlit as st

from similarity.charts.theme import NAME
from similarity.documents.duplicates import near_duplicates
from similarity.documents.lengths import audit
from similarity.ui import links, widgets, work
from similarity.ui.documents.controls import Bench
from similarity.ui.widgets import number
from similarity.vectors import METRICS


def bias(bench: Bench) -> None:
    space, key = bench.data.space, (bench.data.key, bench.top)
    with st.spinner("Auditing…"):
        found = work.remember("audit", key, lambda: audit(space, bench.top))
    which = (
        f"a random sample of {found.documents:,} of the {len(space.titles):,} documents, "
        "among themselves"
        if found.sampled
        else f"all {found.documents:,} documents"
    )
    st.write(
        f"The {bench.top} nearest of {which}. "
        f"Their median length is {found.median_words:,.0f} words."
    )
    for column, metric in zip(st.columns(2, gap="medium"), METRICS[::-1], strict=True):
        figures = found.summary.loc[metric]
        with column.container(border=True):
            st.write(f"**{NAME[metric]}**")
            with st.container(horizontal=True):
                st.metric(
                    "Median words", f"{figures['median_words']:,.0f}", help="Of the neighbours."
                )
                st.metric("Shorter than query", f"{figures['shorter_than_query']:.0%}")
                st.metric("Never retrieved", f"{figures['never_retrieved']:.0%}")
            widgets.table(
                found.hubs[metric],
                {"title": "Biggest hubs", "lists": number("In lists"), "words": number("Words")},
            )
    label = f"every document's neighbours ({NAME[bench.metric]})"
    if work.recall(f"everyone {bench.metric}", key) is not None or st.button(f"Find {label}"):
        table = bench.everyone(bench.metric)
        widgets.download(f"Download {label}", "all-neighbours.csv", lambda: table)


def duplicates(bench: Bench) -> None:
    space = bench.data.space
    param = links.number("threshold", 0.9 if bench.data.uploaded else 0.7, 0.5, 1.0)
    threshold = st.slider(
        "Least cosine that links two documents", 0.5, 1.0, step=0.01, **bench.link.bind(param)
    )

    def search() -> pd.DataFrame:
        with (
            work.room_to_compare(space.index, 1),
            work.progress("Looking for near-duplicates") as progress,
        ):
            return near_duplicates(space, threshold, progress)

    groups = work.remember("duplicates", (bench.data.key, threshold), search)
    if groups.empty:
        st.info("No two documents are that alike.")
        return
    st.write(f"**Groups: {groups.group.max():,}**, holding {len(groups):,} documents.")
    weakest = number(
        "Weakest link", "%.4f", help="The highest threshold at which the group holds together."
    )
    widgets.table(
        groups,
        {
            "group": "Group",
            "title": "Document",
            "words": number("Words"),
            "cosine_to_first": number("Cosine to the first", "%.4f"),
            "weakest_link": weakest,
        },
    )
    widgets.download("These groups", "near-duplicates.csv", lambda: groups)
