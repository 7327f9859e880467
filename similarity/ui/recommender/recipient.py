"""What the recipient of a link sees."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.purchases.answers import evidence
from similarity.purchases.settings import Scoring
from similarity.sharing import report
from similarity.sharing.purchases import wording
from similarity.ui.recommender import suggestions
from similarity.ui.state import session
from similarity.ui.state.page import Page
from similarity.ui.state.views import RecommenderView
from similarity.ui.widgets import results, share, snapshots
from similarity.ui.widgets.picker import Options


def show(page: Page[RecommenderView], corner: DeltaGenerator) -> None:
    token = page.view.share
    snapshot = snapshots.opened(token, "purchases")
    about, lists, products = snapshot.about, snapshot.tables["lists"], snapshot.tables["products"]
    options = session.remember("shared products", token, lambda: Options.of_products(products))
    product = options.pick(
        "Product", **page.bind_choice("product", options.labels, about["product"])
    )
    st.caption(f"{wording.settings(snapshot)} {about['verdict'] or ''}")
    pairs = lists[lists.product_id == product]
    if withheld := products.withheld[products.id == product].iloc[0]:
        st.info(
            f"Withheld for resting on fewer than {about['min_buyers']} buyers: "
            f"{withheld} of this product's suggestions."
        )
    if not pairs.empty:
        pair = suggestions.draw_list(page, pairs)
        suggestions.draw_working(page, pairs, pair.similar_id, Scoring(**about["scoring"]))
    elif not withheld:
        st.info("This product has no suggestions.")
    with st.container(horizontal=True):
        results.download(
            "This list",
            "similar-products.csv",
            snapshots.while_live(token, lambda: evidence.explained(pairs)),
        )
        results.download(
            "Every product's list",
            "recommendations.csv",
            snapshots.while_live(token, lambda: lists),
        )
    share.button(
        corner, lambda: share.as_it_is(page, lambda: report.of_purchases(snapshot, product))
    )
