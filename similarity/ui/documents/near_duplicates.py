"""The Near-duplicates tab."""

import pandas as pd
import streamlit as st

from similarity.documents.duplicates import near_duplicates
from similarity.ui.documents.search import Search
from similarity.ui.state import memory, session
from similarity.ui.widgets import results
from similarity.ui.widgets.progress import progress_bar
from similarity.ui.widgets.results import number


def show(search: Search) -> None:
    space = search.data.space
    threshold = search.view.threshold
    st.slider(
        "Least cosine that links two documents", step=0.01, **search.page.bind_number("threshold")
    )

    def find() -> pd.DataFrame:
        with (
            memory.room_to_compare(space.index, 1),
            progress_bar("Looking for near-duplicates") as progress,
        ):
            return near_duplicates(space, threshold, progress)

    groups = session.remember("duplicates", (search.data.key, threshold), find)
    if groups.empty:
        st.info("No two documents are that alike.")
        return
    st.write(f"**Groups: {groups.group.max():,}**, holding {len(groups):,} documents.")
    weakest = number(
        "Weakest link", "%.4f", help="The highest threshold at which the group holds together."
    )
    results.table(
        groups,
        {
            "group": "Group",
            "title": "Document",
            "words": number("Words"),
            "cosine_to_first": number("Cosine to the first", "%.4f"),
            "weakest_link": weakest,
        },
    )
    results.download("These groups", "near-duplicates.csv", lambda: groups)
