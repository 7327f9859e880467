"""The Basket and Customer tabs."""

import pandas as pd
import streamlit as st

from similarity.purchases.answers import offer_scores, offers
from similarity.ui import links, widgets, work
from similarity.ui.options import Options
from similarity.ui.purchases.controls import Bench
from similarity.ui.widgets import number


def basket(bench: Bench) -> None:
    param = links.choices("basket", bench.options.labels)
    chosen = bench.options.pick_many("Products in the basket", **bench.link.bind(param))
    if not chosen:
        st.caption("Choose some products to see what to add to them.")
        return
    _show(offers.for_basket(bench.recommender, chosen, bench.top), "Goes with", "basket.csv")


def customer(bench: Bench) -> None:
    recommender, top = bench.recommender, bench.top
    names = work.remember(
        "customers", bench.key, lambda: Options(offers.customer_names(recommender).tolist())
    )
    if not names.values:
        st.info("The file names no customers.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch"):
            chosen = names.pick("Customer", key="customer")  # never in the address
        new_only = st.toggle(
            "Leave out what they have bought", **bench.link.bind(links.flag("new_only", True))
        )
    with work.room_to_compare(recommender.index, offer_scores.RARE_DEPTH):
        _show(
            offers.for_customers(recommender, chosen, top, new_only),
            "Because they bought",
            "offers.csv",
        )

        def everyone() -> pd.DataFrame:
            with (
                work.room_for(len(names.values) * top),
                work.progress("Ranking offers") as progress,
            ):
                return offers.for_customers(recommender, None, top, new_only, progress)

        key = bench.key, top, new_only
        if work.recall("offers", key) is not None or st.button("Make offers for all customers"):
            table = work.remember("offers", key, everyone)
            widgets.download("Offers for all customers", "all-offers.csv", lambda: table)


def _show(table: pd.DataFrame, because: str, name: str) -> None:
    if table.empty:
        st.info("Nothing else that passes the filters was bought with these products.")
        return
    code = {"product_id": "Code"} if (table.product_id != table["product"]).any() else {}
    score = number("Score", "%.4f", help="The sum of its scores in these products' lists.")
    widgets.table(
        table,
        {
            "rank": widgets.RANK,
            "product": "Product",
            **code,
            "score": score,
            "because": because,
        },
    )
    widgets.download("This list", name, lambda: table)
