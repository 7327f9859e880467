"""The products most like a given one."""

import streamlit as st

from similarity.ui import shell
from similarity.ui.recommender import (
    all_products,
    backtest,
    basket,
    controls,
    customer,
    recipient,
    share_dialog,
    shop,
    similar_products,
    source,
    your_file,
)
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state.views import RecommenderView
from similarity.ui.widgets import navigation, share

TABS = {
    "similar": ("Similar products", similar_products.show),
    "basket": ("Basket", basket.show),
    "customer": ("Customer", customer.show),
    "all": ("All products", all_products.show),
    "shop": ("Shop", shop.show),
    "backtest": ("Backtest", backtest.show),
}
UPLOAD_TABS = TABS | {"file": ("Your file", your_file.show)}

with shell.opened(RecommenderView) as page:
    corner = navigation.header("What sells with it?")
    if page.view.share:
        recipient.show(page, corner)
        st.stop()

    analysis = Analysis(page, source.show(page))
    controls.show(analysis)
    share.button(corner, lambda: share_dialog.show(analysis))
    navigation.tabs(page, UPLOAD_TABS if page.view.uploaded else TABS, analysis)
