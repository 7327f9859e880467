"""The choices above the results, and the recommender that they amount to."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from msgspec.structs import replace

from similarity.purchases.answers.together import Recommender
from similarity.purchases.reading.wording import pinned
from similarity.purchases.settings import Filters, Scoring, Settings
from similarity.purchases.shop.catalogue import enrich
from similarity.sections import changed
from similarity.ui import links, work
from similarity.ui.links import Link
from similarity.ui.options import Options
from similarity.ui.purchases.saved import PARAMS, TOP
from similarity.ui.purchases.source import Data

BASES = {"order": "Order", "customer": "Customer"}
SCORES = {"damped": "Damped", "binary": "Binary", "quantity": "Quantity"}
SCORE_HELP = """**Damped:** the cosine of bought or not, scaled down where the evidence is thin.

**Binary:** the plain cosine of bought or not.

**Quantity:** the plain cosine of net quantities."""


@dataclass(frozen=True, eq=False)
class Bench:
    """What every tab works with."""

    link: Link
    data: Data
    key: Hashable  # changes whenever the recommender does
    recommender: Recommender
    options: Options
    product: str
    top: int

    def lists(self) -> pd.DataFrame:
        """Every product's list."""

        def compare() -> pd.DataFrame:
            with (
                work.room_to_compare(self.recommender.index, self.top),
                work.progress("Comparing every product") as progress,
            ):
                return self.recommender.table(self.top, progress)

        return work.remember("lists", (self.key, self.top), compare)

    def settings(self) -> Settings:
        recommender = self.recommender
        return Settings(
            top=self.top,
            catalogue=self.data.catalogue is not None,
            reading=pinned(self.data.reading, self.data.purchases),
            scoring=replace(recommender.scoring, by=recommender.by),
            filters=recommender.filters,
        )


def show(link: Link, data: Data) -> Bench:
    purchases = data.purchases
    options = work.remember("products", data.key, lambda: _options(data))
    by = links.choice("by", purchases.bases, purchases.default_basis)
    score = links.choice("score", SCORES, data.score)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch", gap="xxsmall", key="product"):
            first = data.product or options.values[0]
            product = options.pick(
                "Product", **link.bind(links.choice("product", options.labels, first), ["pair"])
            )
        st.segmented_control(
            "By",
            purchases.bases,
            format_func=BASES.__getitem__,
            required=True,
            help=(
                "**Order:** bought together. **Customer:** bought by the same people, at any time."
            ),
            **link.bind(by, ["pair"]),
        )
        st.segmented_control(
            "Score",
            SCORES,
            format_func=SCORES.__getitem__,
            required=True,
            help=SCORE_HELP,
            **link.bind(score, ["pair"]),
        )
        active = sum(name in link.view for name in PARAMS)
        more = st.popover(
            f"More ({active} set)" if active else "More", key="more", on_change="rerun"
        )
    if more.open:
        with more:
            _more(link, data, options)

    values = {name: link.get(param) for name, param in PARAMS.items()}
    if data.name != "upload":  # only a settings file may name products that are not there
        values["never"] = link.get(links.choices("never", options.labels))
    scoring = changed(Scoring(by=link.get(by), score=link.get(score)), **_part(values, Scoring))
    filters = changed(Filters(), **_part(values, Filters))
    key = data.key, scoring, filters
    recommender = work.remember(
        "recommender", key, lambda: Recommender(purchases, scoring, filters, data.catalogue)
    )
    return Bench(link, data, key, recommender, options, product, link.get(TOP))


def _part(values: dict[str, Any], section: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in section.__struct_fields__}


def _options(data: Data) -> Options:
    """Best-sellers first, and then what only the catalogue has."""
    products, purchases = data.purchases.products, data.purchases
    if data.catalogue is not None:
        products = enrich(products, data.catalogue)
    counts = np.zeros(len(products))
    counts[: len(purchases.products)] = purchases.matrix(purchases.default_basis).counts
    return Options.of_products(products.take(np.argsort(-counts, kind="stable")))


def _more(link: Link, data: Data, options: Options) -> None:
    def bind(name: str) -> dict[str, Any]:
        return link.bind(PARAMS[name], ["pair"])

    left, right = st.columns(2)
    left.number_input("Suggestions", 1, 1000, **link.bind(TOP, ["pair"]))
    right.number_input(
        "Least shared", 1, 10**9, help="Orders or customers in common.", **bind("min_shared")
    )
    if data.purchases.period or link.text("start") or link.text("end"):
        days: dict[str, Any] = {
            "value": None,
            "min_value": date.min,
            "max_value": date.max,
            "format": "YYYY-MM-DD",
        }
        start, end = data.purchases.period or ("unknown", "unknown")
        left.date_input(
            "Learn from", help=f"The first purchase is on {start}.", **days, **bind("start")
        )
        right.date_input(
            "Learn up to", help=f"The last purchase is on {end}.", **days, **bind("end")
        )
    st.segmented_control(
        "Category",
        ["any", "same", "other"],
        format_func=str.capitalize,
        required=True,
        **bind("category"),
    )
    strangers = [name for name in link.get(PARAMS["never"]) if name not in options.labels]
    if strangers:  # a settings file may name products that this week's file lacks
        options = Options([*options.values, *strangers], [*options.labels.values(), *strangers])
    options.pick_many("Never suggest", **bind("never"))
    if data.catalogue is not None or link.text("in_stock"):
        st.toggle("In stock only", **bind("in_stock"))
        st.toggle("Suggest variants of the product itself", **bind("variants"))
        st.toggle("Borrow a list for products with no sales", **bind("borrow"))
    st.caption("The damped score")
    first, second, third = st.columns(3)
    first.number_input(
        "Damping",
        0.0,
        1000.0,
        step=5.0,
        format="%g",
        help="The shared orders that earn half of the cosine.",
        **bind("damping"),
    )
    second.number_input(
        "Large orders",
        0.0,
        1.0,
        step=0.25,
        help="How much less they count.",
        **bind("large_orders"),
    )
    third.number_input(
        "Popularity", 0.0, 1.0, step=0.15, help="Lean towards best-sellers.", **bind("popularity")
    )
