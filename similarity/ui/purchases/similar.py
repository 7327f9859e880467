"""The first tab: the chosen product's suggestions, and the matrix behind them."""

import numpy as np
import pandas as pd
import streamlit as st

from similarity.charts import products as charts
from similarity.purchases.answers import evidence, list_views
from similarity.ui import vector_links, widgets, work
from similarity.ui.purchases import suggestions
from similarity.ui.purchases.controls import Bench

MOST_IN_MATRIX = 10


def show(bench: Bench) -> None:
    recommender, top = bench.recommender, bench.top
    row, pairs = recommender.find(bench.product), recommender.similar(bench.product, top)
    if len(pairs) < top:
        (reason,) = list_views.shortfalls(recommender, np.array([row]), np.array([len(pairs)]), top)
        if pairs.empty:
            st.info(f"This product has no suggestions: {reason}.")
            return
        st.caption(f"The list is short: {reason}.")
    pair, card = suggestions.show(bench.link, pairs, recommender.scoring)
    with card:
        both = [row, recommender.find(pair.similar_id)]
        vector_links.button(
            recommender.index.rows.matrix[both],
            [pair.product, pair.similar],
            bench.data.name == "upload",
        )

    def everything() -> pd.DataFrame:
        with work.room_to_compare(recommender.index, top):
            return recommender.table(top)

    with st.container(horizontal=True):
        widgets.download("This list", "similar-products.csv", lambda: evidence.explained(pairs))
        if work.within_reach(recommender.index):
            widgets.download(f"Top {top} of every product", "recommendations.csv", everything)

    rows = [row, *map(recommender.find, pairs.similar_id[:MOST_IN_MATRIX])]
    matrix, heatmap = st.columns(2, gap="medium")
    with matrix:
        st.subheader("The purchase matrix", anchor=False)
        st.caption(
            f"Each product is a row of quantities, with a column for each {recommender.by}: "
            f"{len(recommender.matrix.codes):,} "
            "in all, of which these overlap most. The cosine compares two rows."
        )
        names = {"_index": st.column_config.Column(width="medium")}  # however long they are
        excerpt = list_views.matrix_excerpt(recommender, rows)
        st.dataframe(excerpt, height="content", column_config=names)
    with heatmap:
        st.subheader("Each against each", anchor=False)
        measure = "net quantities" if recommender.scoring.score == "quantity" else "bought or not"
        st.caption(
            f"The plain cosine of {measure}: 1 for rows in proportion, 0 for nothing in common."
        )
        st.html(charts.heatmap(list_views.cosines(recommender, rows)))
