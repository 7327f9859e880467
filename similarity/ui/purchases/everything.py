"""The tab for all products: an overview, and the files that put the lists to use."""

import streamlit as st

from similarity.purchases.answers import evidence, list_views
from similarity.purchases.shop import imports
from similarity.tables.write import SHEET_ROWS
from similarity.ui import text, widgets, work
from similarity.ui.purchases import suggestions
from similarity.ui.purchases.controls import Bench
from similarity.ui.widgets import number

SHOPS: dict[imports.Shop, str] = {
    "woocommerce": "WooCommerce cross-sells",
    "shopify": "Shopify complementary products",
}


def show(bench: Bench) -> None:
    lists = bench.lists()
    with st.container(horizontal=True):
        widgets.download("All lists (CSV)", "recommendations.csv", lambda: lists)
        if len(lists) <= SHEET_ROWS:
            widgets.download(
                "For review, in words (Excel)", "review.xlsx", lambda: evidence.explained(lists)
            )
        if bench.data.name == "upload":
            st.download_button(
                "Settings",
                bench.settings().to_toml(),
                "settings.toml",
                help=(
                    "Load it in the sidebar, "
                    "or run `similarity recommend FILE --settings settings.toml`."
                ),
                on_click="ignore",
                icon=":material/download:",
            )

    st.subheader(f"Who gets {bench.top} suggestions", anchor=False)
    lengths = work.remember(
        "lengths",
        (bench.key, bench.top),
        lambda: list_views.list_lengths(bench.recommender, lists, bench.top),
    )
    widgets.table(lengths, {"list": "List", "products": number("Products"), "why": "Why"})
    st.subheader("The strongest pairs", anchor=False)
    columns = {
        "product": "Product",
        "similar": "Goes with",
        **suggestions.columns(bench.recommender.by),
    }
    widgets.table(
        list_views.strongest_pairs(lists),
        columns | {"lift": number("Times the usual rate", "%.1f"), "caution": "Caution"},
    )

    st.subheader("Into the shop", anchor=False)
    if bench.data.catalogue is None:
        st.caption(
            "Upload your purchases, and your Shopify or WooCommerce product export as the "
            "catalogue, to get an import file."
        )
        return
    with text.errors_shown():
        _shop(bench, "handle" in bench.data.catalogue.headers)


def _shop(bench: Bench, shopify: bool) -> None:
    which = st.radio("Import file", list(SHOPS), int(shopify), SHOPS.__getitem__, horizontal=True)

    def make() -> imports.ShopFile:
        with (
            work.room_to_compare(bench.recommender.index, 5 * bench.top),
            work.progress("Matching the catalogue") as progress,
        ):
            return imports.shop_file(bench.recommender, which, bench.top, progress)

    made = work.remember("shop", (bench.key, bench.top, which), make)
    st.caption(
        f"{len(made.rows):,} products gain links, and keep those that they have. "
        f"{' '.join(made.notes)}"
    )
    widgets.table(
        made.changes,
        {"product": "Product", "kept": "Keeps", "added": "Gains", "borrowed": "Borrowed"},
    )
    with st.container(horizontal=True):
        widgets.download(
            f"Trial of {len(made.trial)} products", f"{which}-trial.csv", lambda: made.trial
        )
        widgets.download("The whole import file", f"{which}.csv", lambda: made.rows)
