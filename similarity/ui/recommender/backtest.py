"""The Backtest tab."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TypeVar

import pandas as pd
import streamlit as st

from similarity.charts import products as charts
from similarity.purchases.backtest.measures import Result
from similarity.purchases.backtest.splits import split
from similarity.purchases.backtest.tuning import tune
from similarity.purchases.backtest.verdict import Backtest, Filling, of_lists, with_offers
from similarity.purchases.dataset import Purchases
from similarity.purchases.settings import Scoring
from similarity.ui.recommender import more
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import memory, session
from similarity.ui.widgets import results, text
from similarity.ui.widgets.progress import progress_bar
from similarity.ui.widgets.results import number
from similarity.vectors import Progress

T = TypeVar("T")


def show(analysis: Analysis) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    row.caption("Would these lists have worked on orders that they had not seen?", width="stretch")
    more.show(analysis, row, filters=False)
    place, working = st.empty(), st.empty()

    def tested(purchases: Purchases, scoring: Scoring, progress: Progress) -> Backtest:
        parts = split(purchases)
        found = of_lists(parts, scoring, progress)
        with place.container():
            text.lead(found.verdict)  # while the offers are tested
        return with_offers(found, parts, scoring)

    with working.container():
        found = session.remember(
            "backtest", analysis.key, lambda: _run(analysis, tested, "Backtesting")
        )
    working.empty()
    with place.container():
        draw(found)
    if found.filling and found.filling.helps:
        _offer_to_fill(analysis, found.filling)
    if found.outcome != "too small":
        _tuning(analysis)


def draw(found: Backtest) -> None:
    text.lead(found.verdict)
    if found.compared:
        rankings = [
            replace(r, method=f"ranked by: {more.SCORES[r.method]}")
            for r in found.results
            if r.method in more.SCORES
        ]
        _results(found.compared, rankings)
    for finding in found.findings:
        st.text(finding)
    st.caption(f"{found.method} Filters on what is suggested play no part.")


def _offer_to_fill(analysis: Analysis, filling: Filling) -> None:
    settings = analysis.settings
    least = max(filling.min_shared, settings.filters.min_shared)
    if settings.fill and settings.filters.min_shared == least:
        st.caption("Short lists are being filled in this way.")
    else:
        st.button(
            "Fill short lists", on_click=lambda: analysis.page.change(fill=True, min_shared=least)
        )


def _tuning(analysis: Analysis) -> None:
    st.subheader("Tune for this file", anchor=False)
    st.caption("Tries other ways of ranking on the earlier orders, and tests the best on the rest.")
    if session.recall("tuning", analysis.key) is None and not st.button("Tune for this file"):
        return
    tuned = session.remember("tuning", analysis.key, lambda: _run(analysis, tune, "Tuning"))
    st.write(tuned.verdict)
    if tuned.before and tuned.after:
        _results([tuned.before, tuned.after])
        best = tuned.scoring
        st.caption(
            f"By {best.by}, damping {best.damping:g}, large orders {best.large_orders:g}, "
            f"popularity {best.popularity:g}, leaders {best.leaders}, trend {best.trend:g}."
        )
        if best != analysis.settings.scoring:
            st.button(
                "Apply these settings",
                type="primary",
                on_click=lambda: analysis.page.change(scoring=best),
            )


def _run(analysis: Analysis, job: Callable[[Purchases, Scoring, Progress], T], label: str) -> T:
    recommender = analysis.recommender
    purchases = recommender.purchases
    widest = purchases.matrix(purchases.bases[-1]).presence
    with (
        st.spinner(f"{label}…"),
        memory.room_to_answer(purchases, 3),  # it splits them, and learns from the earlier part
        memory.room_to_compare(widest, 10),
        progress_bar(label) as progress,
    ):
        return job(purchases, recommender.scoring, progress)


def _results(rows: list[Result], others: Sequence[Result] = ()) -> None:
    """The `others` are in the table alone."""
    results.plot(charts.hit_rates(rows))
    table = pd.DataFrame(map(asdict, [*rows, *others]))
    table["method"] = table.method.str.capitalize()
    titles = {
        "hit_rate": "Named something in the order",
        "low": "Likely from",
        "high": "To",
        "beyond": "Without the 10 best-sellers",
        "coverage": "Products in any list",
    }
    table[list(titles)] *= 100
    with st.expander("The figures", type="compact"):
        columns = {name: number(title, "%.1f%%") for name, title in titles.items()}
        results.table(table, {"method": "Lists", **columns})
