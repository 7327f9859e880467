"""The tab for all products: an overview, and the files that put the lists to use."""

import streamlit as st

from similarity.purchases.answers import evidence, list_views
from similarity.purchases.shop import imports
from similarity.tables.xlsx import SHEET_ROWS
from similarity.ui.recommender import suggestions
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import memory, session
from similarity.ui.widgets import results, text
from similarity.ui.widgets.progress import progress_bar
from similarity.ui.widgets.results import number

SHOPS: dict[imports.Shop, str] = {
    "woocommerce": "WooCommerce cross-sells",
    "shopify": "Shopify complementary products",
}


def show(analysis: Analysis) -> None:
    lists = analysis.lists()
    with st.container(horizontal=True):
        results.download("All lists (CSV)", "recommendations.csv", lambda: lists)
        if len(lists) <= SHEET_ROWS:
            results.download(
                "For review, in words (Excel)", "review.xlsx", lambda: evidence.explained(lists)
            )
        if analysis.view.uploaded:
            st.download_button(
                "Settings",
                analysis.settings_file(),
                "settings.toml",
                help=(
                    "Load it in the sidebar, "
                    "or run `similarity recommend FILE --settings settings.toml`."
                ),
                on_click="ignore",
                icon=":material/download:",
            )

    st.subheader(f"Who gets {analysis.top} suggestions", anchor=False)
    lengths = session.remember(
        "lengths",
        (analysis.key, analysis.top),
        lambda: list_views.list_lengths(analysis.recommender, lists, analysis.top),
    )
    results.table(lengths, {"list": "List", "products": number("Products"), "why": "Why"})
    st.subheader("The strongest pairs", anchor=False)
    columns = {
        "product": "Product",
        "similar": "Goes with",
        **suggestions.columns(analysis.recommender.by),
    }
    results.table(
        list_views.strongest_pairs(lists),
        columns | {"lift": number("Times the usual rate", "%.1f"), "caution": "Caution"},
    )

    st.subheader("Into the shop", anchor=False)
    if analysis.data.catalogue is None:
        st.caption(
            "Upload your purchases, and your Shopify or WooCommerce product export as the "
            "catalogue, to get an import file."
        )
        return
    with text.errors_shown():
        _shop(analysis, "handle" in analysis.data.catalogue.headers)


def _shop(analysis: Analysis, shopify: bool) -> None:
    binding = analysis.page.bind_choice("shop", SHOPS, "shopify" if shopify else "woocommerce")
    which = st.radio(
        "Import file", list(SHOPS), format_func=SHOPS.__getitem__, horizontal=True, **binding
    )

    def make() -> imports.ShopFile:
        with (
            memory.room_to_compare(analysis.recommender.index, 5 * analysis.top),
            progress_bar("Matching the catalogue") as progress,
        ):
            return imports.shop_file(analysis.recommender, which, analysis.top, progress)

    made = session.remember("shop", (analysis.key, analysis.top, which), make)
    st.caption(
        f"{len(made.rows):,} products gain links, and keep those that they have. "
        f"{' '.join(made.notes)}"
    )
    results.table(
        made.changes,
        {"product": "Product", "kept": "Keeps", "added": "Gains", "borrowed": "Borrowed"},
    )
    with st.container(horizontal=True):
        results.download(
            f"Trial of {len(made.trial)} products", f"{which}-trial.csv", lambda: made.trial
        )
        results.download("The whole import file", f"{which}.csv", lambda: made.rows)
