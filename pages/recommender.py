"""The products most like a given one."""

import streamlit as st

from similarity.ui import share, shell, widgets
from similarity.ui.purchases import (
    controls,
    evaluation,
    everything,
    offers,
    receipt,
    shared,
    similar,
    source,
)

TABS = {
    "similar": "Similar products",
    "basket": "Basket",
    "customer": "Customer",
    "all": "All products",
    "backtest": "Backtest",
}

with shell.opened("recommender") as link:
    corner = widgets.header("What sells with it?")
    if link.text("share"):
        shared.view(link, corner)
        st.stop()

    data = source.choose(link)
    bench = controls.show(link, data)
    share.button(corner, lambda: shared.dialog(bench))
    name, tab = widgets.tabs(link, TABS | ({"file": "Your file"} if data.name == "upload" else {}))
    with tab:
        match name:
            case "similar":
                similar.show(bench)
            case "basket":
                offers.basket(bench)
            case "customer":
                offers.customer(bench)
            case "all":
                everything.show(bench)
            case "backtest":
                evaluation.show(bench)
            case "file":
                receipt.show(data.purchases, data.reading)
