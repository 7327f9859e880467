"""The Customer tab."""

import pandas as pd
import streamlit as st

from similarity.purchases.answers import offer_scores, offers
from similarity.ui.recommender import suggestions
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import memory, session
from similarity.ui.widgets import results
from similarity.ui.widgets.picker import Options
from similarity.ui.widgets.progress import progress_bar


def show(analysis: Analysis) -> None:
    page = analysis.page
    recommender, top = analysis.recommender, analysis.top
    names = session.remember(
        "customers", analysis.key, lambda: Options(offers.customer_names(recommender).tolist())
    )
    if not names.values:
        st.info("The file names no customers.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch"):
            chosen = names.pick(
                "Customer", **page.bind_choice("customer", names.labels, names.values[0])
            )
        new_only = st.toggle("Leave out what they have bought", **page.bind("new_only"))
    with memory.room_to_compare(recommender.index, offer_scores.RARE_DEPTH):
        suggestions.offers(
            offers.for_customers(recommender, chosen, top, new_only),
            "Because they bought",
            "offers.csv",
        )

        def everyone() -> pd.DataFrame:
            with (
                memory.room_for(len(names.values) * top),
                progress_bar("Ranking offers") as progress,
            ):
                return offers.for_customers(recommender, None, top, new_only, progress)

        key = analysis.key, top, new_only
        if session.recall("offers", key) is not None or st.button("Make offers for all customers"):
            table = session.remember("offers", key, everyone)
            results.download("Offers for all customers", "all-offers.csv", lambda: table)
