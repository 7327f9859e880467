"""The Near-duplicates tab."""

import pandas as pd
import streamlit as st

from similarity.charts import listing
from similarity.documents.duplicates import near_duplicates
from similarity.ui.documents.search import Search
from similarity.ui.state import session
from similarity.ui.widgets import results
from similarity.ui.widgets.progress import progress_bar

GROUPS, MEMBERS = 30, 5  # on screen


def found(search: Search) -> tuple[pd.DataFrame, float]:
    """The groups, and their threshold."""
    threshold = search.view.value(_field(search))

    def find() -> pd.DataFrame:
        with search.room_to_compare(1), progress_bar("Looking for near-duplicates") as progress:
            return near_duplicates(search.data.space, threshold, progress)

    return session.remember("duplicates", (search.data.key, threshold), find), threshold


def show(search: Search) -> None:
    space, binding = search.data.space, search.page.bind_number(_field(search))
    st.slider("Least cosine that links two documents", step=0.01, **binding)
    groups, _ = found(search)
    if groups.empty:
        st.info("No two documents are that alike.")
        return
    count = groups.group.max()
    with st.container(horizontal=True, vertical_alignment="center"):
        holding = "1 group holds" if count == 1 else f"{count:,} groups hold"
        st.markdown(f"**{holding} {len(groups):,} documents.**", width="stretch")
        results.download("These groups", "near-duplicates.csv", lambda: space.with_excerpts(groups))
    for number, members in groups[groups.group <= GROUPS].groupby("group"):
        shown = space.with_excerpts(members.head(MEMBERS))
        heading = listing.group_heading(number, members, len(shown))
        st.container(border=True).html(listing.duplicates(shown, heading))
    more = f"These are the {GROUPS} largest, and the download has all. " if count > GROUPS else ""
    st.caption(
        f"{more}The weakest link is the highest threshold at which a group holds together. "
        "Texts that differ only in numbers, links or email addresses are one group at any."
    )


def _field(search: Search) -> str:
    return "threshold" if search.data.space.match == "words" else "meaning_threshold"
