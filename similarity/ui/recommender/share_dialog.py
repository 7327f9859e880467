"""The Share dialog for recommendations."""

import pandas as pd
import streamlit as st

from similarity.errors import InputError
from similarity.sharing import report
from similarity.sharing.purchases import contents
from similarity.sharing.snapshot import Snapshot
from similarity.ui.recommender import suggestions
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import session
from similarity.ui.widgets import results, share, text


def show(analysis: Analysis) -> None:
    tested = session.recall("backtest", analysis.key)

    def snapshot(lists: pd.DataFrame, least: int) -> Snapshot:
        return contents.of_purchases(
            analysis.recommender, lists, analysis.product, least, tested and tested.verdict
        )

    least = 1
    if analysis.view.uploaded:
        extras = ", the settings and the backtest verdict" if tested else ", and the settings"
        st.write(
            f"A link shows each product's list with its counts{extras}. "
            "It holds no customer, no order, no row of your file and not its name."
        )
        # A box with bounds would show a number past them, and report the last good one.
        least = st.number_input(
            "Withhold pairs with fewer buyers than",
            value=contents.MIN_BUYERS,
            key="min_buyers",
            persist_state="session",
        )
        if least < 1:
            raise InputError("Give a number of buyers from 1 up.")
        with text.errors_shown():
            whole = snapshot(analysis.lists(), least)
            lists, products = whole.tables["lists"], whole.tables["products"]
            sold = analysis.recommender.products.id[
                analysis.recommender.purchases.totals.buyers > 0
            ]
            st.write(
                f"**Shared:** {len(lists):,} pairs, "
                f"and the names and codes of {len(products):,} products. "
                f"**Withheld:** {whole.about['withheld']:,} pairs, "
                f"and {(~sold.isin(products.id)).sum():,} products with too few buyers."
            )
            columns = {"product": "Product", "similar": "Goes with", "buyers": "Buyers"}
            first = lists.sort_values(
                "product_id", key=lambda ids: ids != analysis.product, kind="stable"
            )
            score = suggestions.columns(analysis.recommender.by)["score"]
            results.table(first.head(4), columns | {"score": score})
            pair = analysis.view.pair or ""
            selected = ((lists.product_id == analysis.product) & (lists.similar_id == pair)).any()
            share.publish(analysis.page, lambda: whole, {"pair": [pair]} if selected else {})
    else:
        share.by_address(analysis.page)
    own = analysis.recommender.similar(analysis.product, analysis.top)
    share.report(analysis.page, lambda: report.of_purchases(snapshot(own, least), analysis.product))
