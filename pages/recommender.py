"""A merchandiser's questions about a file of purchases."""

import streamlit as st

from similarity.ui import shell
from similarity.ui.recommender import (
    all_products,
    backtest,
    bar,
    bundles,
    compare,
    offers,
    overview,
    product,
    recipient,
    share_dialog,
    shop,
    source,
    your_file,
)
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state.views import RecommenderView
from similarity.ui.widgets import navigation, share

TABS = {
    "overview": ("Overview", overview.show),
    "similar": ("Product", product.show),
    "bundles": ("Bundles", bundles.show),
    "compare": ("Compare", compare.show),
    "customer": ("Offers", offers.for_customer),
    "basket": ("Offers", offers.for_basket),
    "all": ("All products", all_products.show),
    "shop": ("Shop", shop.show),
    "backtest": ("Backtest", backtest.show),
    "file": ("Your file", your_file.show),
}

with shell.opened(RecommenderView) as page:
    if page.view.share:
        recipient.show(page)
        st.stop()

    corner = navigation.header("What sells together?")
    analysis = Analysis(page, source.show(page))
    bar.show(analysis)
    share.button(corner, lambda: share_dialog.show(analysis))
    offered = {name: tab for name, tab in TABS.items() if analysis.serves(name)}
    navigation.tabs(page, offered, analysis, page.view.opening_tab)
