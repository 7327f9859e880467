"""The first tab: the chosen product's suggestions, and the matrix behind them."""

import numpy as np
import pandas as pd
import streamlit as st

from similarity.charts import products as charts
from similarity.purchases.answers import evidence, list_views
from similarity.ui.geometry import angle
from similarity.ui.recommender import suggestions
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import memory
from similarity.ui.widgets import results

MOST_IN_MATRIX = 10


def show(analysis: Analysis) -> None:
    recommender, top = analysis.recommender, analysis.top
    row, pairs = recommender.find(analysis.product), recommender.similar(analysis.product, top)
    if len(pairs) < top:
        (reason,) = list_views.shortfalls(recommender, np.array([row]), np.array([len(pairs)]), top)
        if pairs.empty:
            st.info(f"This product has no suggestions: {reason}.")
            return
        st.caption(f"The list is short: {reason}.")
    pair, card = suggestions.show(analysis.page, pairs, recommender.scoring)
    with card:
        both = [row, recommender.find(pair.similar_id)]
        angle.button(
            recommender.index.rows.matrix[both],
            [pair.product, pair.similar],
            analysis.view.uploaded,
        )

    def everything() -> pd.DataFrame:
        with memory.room_to_compare(recommender.index, top):
            return recommender.table(top)

    with st.container(horizontal=True):
        results.download("This list", "similar-products.csv", lambda: evidence.explained(pairs))
        if memory.within_reach(recommender.index):
            results.download(f"Top {top} of every product", "recommendations.csv", everything)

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
