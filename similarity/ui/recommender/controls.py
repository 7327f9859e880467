"""The choices above the results."""

from datetime import date
from typing import Any

import streamlit as st
from msgspec.structs import asdict

from similarity.purchases.settings import Filters
from similarity.tables import listed
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.widgets import text
from similarity.ui.widgets.picker import Options

BASES = {"order": "Order", "customer": "Customer"}
SCORES = {"damped": "Damped", "binary": "Binary", "quantity": "Quantity"}
SCORE_HELP = """**Damped:** the cosine of bought or not, scaled down where the evidence is thin.

**Binary:** the plain cosine of bought or not.

**Quantity:** the plain cosine of net quantities."""
FILTERS = {  # one that is not here goes by its field's name
    "start": "from {}",
    "end": "up to {}",
    "min_shared": "at least {} shared",
    "category": "{} category only",
    "never": "never {}",
    "in_stock": "in stock only",
    "hidden": "with drafts and hidden products",
    "variants": "with the product's own variants",
    "borrow": "no borrowed lists",
    "where": "only {}",
    "level": "counted by {}",
}


def show(analysis: Analysis) -> None:
    page, whole, products = analysis.page, analysis.data.purchases, analysis.products
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch", gap="xxsmall", key="product"):
            first = analysis.opening_product
            products.pick("Product", **page.bind_choice("product", products.labels, first))
        st.segmented_control(
            "By",
            whole.bases,
            format_func=BASES.__getitem__,
            required=True,
            help=(
                "**Order:** bought together. **Customer:** bought by the same people, at any time."
            ),
            **page.bind_choice("by", whole.bases, whole.default_basis),
        )
        st.segmented_control(
            "Score",
            SCORES,
            format_func=SCORES.__getitem__,
            required=True,
            help=SCORE_HELP,
            **page.bind("score"),
        )
        more = st.popover("More", key="more", on_change="rerun")  # a new label would shut it
    if more.open:
        with more:
            _more(analysis)
    _filters_in_force(analysis)


def _more(analysis: Analysis) -> None:
    page, data, filters = analysis.page, analysis.data, analysis.settings.filters
    left, right = st.columns(2)
    left.number_input("Suggestions", **page.bind_number("top"))
    right.number_input(
        "Least shared", help="Orders or customers in common.", **page.bind_number("min_shared")
    )
    if data.purchases.period or filters.start or filters.end:
        days: dict[str, Any] = {
            "value": None,
            "min_value": date.min,
            "max_value": date.max,
            "format": "YYYY-MM-DD",
        }
        start, end = data.purchases.period or ("unknown", "unknown")
        left.date_input(
            "Learn from", help=f"The first purchase is on {start}.", **days, **page.bind("start")
        )
        right.date_input(
            "Learn up to", help=f"The last purchase is on {end}.", **days, **page.bind("end")
        )
    st.segmented_control(
        "Category",
        ["any", "same", "other"],
        format_func=str.capitalize,
        required=True,
        **page.bind("category"),
    )
    products = analysis.products
    # A settings file may name products that this week's file lacks.
    if strangers := [name for name in filters.never if name not in products.labels]:
        products = Options([*products.values, *strangers], [*products.labels.values(), *strangers])
    products.pick_many("Never suggest", **page.bind("never"))
    if data.catalogue is not None or filters.in_stock:
        st.toggle("In stock only", **page.bind("in_stock", filters.in_stock is not False))
        st.toggle("Suggest variants of the product itself", **page.bind("variants"))
        st.toggle("Borrow a list for products with no sales", **page.bind("borrow"))
    st.caption("The damped score")
    first, second, third = st.columns(3)
    first.number_input(
        "Damping",
        step=5.0,
        format="%g",
        help="The shared orders that earn half of the cosine.",
        **page.bind_number("damping"),
    )
    second.number_input(
        "Large orders",
        step=0.25,
        help="How much less they count.",
        **page.bind_number("large_orders"),
    )
    third.number_input(
        "Popularity", step=0.15, help="Lean towards best-sellers.", **page.bind_number("popularity")
    )


def _filters_in_force(analysis: Analysis) -> None:
    """Whatever narrows the results is in view, whether or not it has a control."""
    page, defaults = analysis.page, asdict(Filters())
    if not analysis.view.uploaded:
        page.choices("never", analysis.products.labels)  # to report one that the sample lacks
    chosen = {n: v for n, v in asdict(analysis.settings.filters).items() if v != defaults[n]}
    with st.container(horizontal=True, vertical_alignment="center"):
        if chosen:
            words = "; ".join(_in_words(name, value) for name, value in chosen.items())
            st.caption(text.literal(f"Filters: {words}."), width="content")
            st.button(
                "Clear the filters",
                type="tertiary",
                size="small",
                on_click=lambda: page.change(filters=Filters()),
            )


def _in_words(name: str, value: Any) -> str:
    if name == "in_stock" and not value:
        return "with what is out of stock"
    if isinstance(value, tuple):
        value = listed(value, 3)
    elif isinstance(value, bool):
        value = "on" if value else "off"
    return FILTERS.get(name, name.replace("_", " ") + " {}").format(value)
