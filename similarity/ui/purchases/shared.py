"""Sharing recommendations: the owner's dialog, and what the recipient sees."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.purchases.answers import evidence
from similarity.purchases.settings import Scoring
from similarity.sharing import contents, report
from similarity.sharing.snapshot import Snapshot
from similarity.ui import links, share, stored, text, widgets, work
from similarity.ui.links import Link
from similarity.ui.options import Options
from similarity.ui.purchases import suggestions
from similarity.ui.purchases.controls import Bench


def dialog(bench: Bench) -> None:
    tested = work.recall("backtest", bench.key)

    def snapshot(lists: pd.DataFrame, least: int) -> Snapshot:
        return contents.of_purchases(
            bench.recommender, lists, bench.product, least, tested and tested.verdict
        )

    least = 1
    if bench.data.name == "upload":
        extras = ", the settings and the backtest verdict" if tested else ", and the settings"
        st.write(
            f"A link shows each product's list with its counts{extras}. "
            "It holds no customer, no order, no row of your file and not its name."
        )
        least = st.number_input(
            "Withhold pairs with fewer buyers than", 1, 1000, contents.MIN_BUYERS
        )
        with text.errors_shown():
            whole = snapshot(bench.lists(), least)
            lists, products = whole.tables["lists"], whole.tables["products"]
            sold = bench.recommender.products.id[bench.recommender.purchases.totals.buyers > 0]
            st.write(
                f"**Shared:** {len(lists):,} pairs, "
                f"and the names and codes of {len(products):,} products. "
                f"**Withheld:** {whole.about['withheld']:,} pairs, "
                f"and {(~sold.isin(products.id)).sum():,} products with too few buyers."
            )
            columns = {"product": "Product", "similar": "Goes with", "buyers": "Buyers"}
            first = lists.sort_values(
                "product_id", key=lambda ids: ids != bench.product, kind="stable"
            )
            score = suggestions.columns(bench.recommender.by)["score"]
            widgets.table(first.head(4), columns | {"score": score})
            pair = bench.link.text("pair")
            selected = ((lists.product_id == bench.product) & (lists.similar_id == pair)).any()
            share.publish(bench.link, lambda: whole, {"pair": [pair]} if selected else {})
    else:
        share.address(bench.link)
    own = bench.recommender.similar(bench.product, bench.top)
    share.report(bench.link, lambda: report.of_purchases(snapshot(own, least), bench.product))


def view(link: Link, corner: DeltaGenerator) -> None:
    snapshot = stored.snapshot(link, "purchases")
    about, lists, products = snapshot.about, snapshot.tables["lists"], snapshot.tables["products"]
    options = work.remember(
        "shared products", link.text("share"), lambda: Options.of_products(products)
    )
    product = options.pick(
        "Product", **link.bind(links.choice("product", options.labels, about["product"]), ["pair"])
    )
    st.caption(f"{contents.settings_in(snapshot)} {about['verdict'] or ''}")
    pairs = lists[lists.product_id == product]
    if withheld := products.withheld[products.id == product].iloc[0]:
        st.info(
            f"Withheld for resting on fewer than {about['min_buyers']} buyers: "
            f"{withheld} of this product's suggestions."
        )
    if not pairs.empty:
        suggestions.show(link, pairs, Scoring(**about["scoring"]))
    elif not withheld:
        st.info("This product has no suggestions.")
    with st.container(horizontal=True):
        widgets.download(
            "This list",
            "similar-products.csv",
            stored.while_live(link, lambda: evidence.explained(pairs)),
        )
        widgets.download(
            "Every product's list", "recommendations.csv", stored.while_live(link, lambda: lists)
        )
    share.button(
        corner, lambda: share.as_it_is(link, lambda: report.of_purchases(snapshot, product))
    )
