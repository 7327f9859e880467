"""The Basket tab."""

import streamlit as st

from similarity.purchases.answers import offers
from similarity.ui.recommender import suggestions
from similarity.ui.recommender.analysis import Analysis


def show(analysis: Analysis) -> None:
    page, products = analysis.page, analysis.products
    chosen = page.choices("basket", products.labels)
    products.pick_many("Products in the basket", **page.bind("basket", chosen))
    if not chosen:
        st.caption("Choose some products to see what to add to them.")
        return
    found = offers.for_basket(analysis.recommender, chosen, analysis.top)
    suggestions.offers(found, "Goes with", "basket.csv")
