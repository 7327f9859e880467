"""The Backtest tab."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TypeVar

import pandas as pd
import streamlit as st

from similarity.charts import products as charts
from similarity.purchases.backtest.measures import Result
from similarity.purchases.backtest.tuning import tune
from similarity.purchases.backtest.verdict import backtest
from similarity.purchases.dataset import Purchases
from similarity.purchases.settings import Scoring
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import memory, session
from similarity.ui.widgets import results
from similarity.ui.widgets.progress import progress_bar
from similarity.ui.widgets.results import number
from similarity.vectors import Progress

T = TypeVar("T")


def show(analysis: Analysis) -> None:
    found = session.remember(
        "backtest", analysis.key, lambda: _run(analysis, backtest, "Backtesting")
    )
    st.write(f"**{found.verdict}**")
    st.caption(f"{found.method} Filters on what is suggested play no part.")
    if not found.results:
        return
    _results(found.results)
    if found.offers:
        st.caption(found.offers.verdict)

    st.subheader("Tune for this file", anchor=False)
    st.caption(
        "Tries bases, damping, popularity and the weight of large orders, "
        "on a part of the training orders."
    )
    if session.recall("tuning", analysis.key) is None and not st.button("Tune for this file"):
        return
    tuned = session.remember("tuning", analysis.key, lambda: _run(analysis, tune, "Tuning"))
    st.write(tuned.verdict)
    if tuned.before and tuned.after:
        _results([tuned.before, tuned.after])
        s = tuned.scoring
        st.caption(
            f"By {s.by}, damping {s.damping:g}, large orders {s.large_orders:g}, "
            f"popularity {s.popularity:g}."
        )
        if s != analysis.settings.scoring:
            st.button(
                "Apply these settings",
                type="primary",
                on_click=lambda: analysis.page.change(scoring=s),
            )


def _run(analysis: Analysis, job: Callable[[Purchases, Scoring, Progress], T], label: str) -> T:
    recommender = analysis.recommender
    purchases = recommender.purchases
    widest = purchases.matrix(purchases.bases[-1]).presence
    with (
        st.spinner(f"{label}…"),
        memory.room_to_compare(widest, 10),
        progress_bar(label) as progress,
    ):
        return job(purchases, recommender.scoring, progress)


def _results(rows: list[Result]) -> None:
    chart, figures = st.columns(2, gap="medium", vertical_alignment="center")
    with chart:
        results.plot(charts.hit_rates(rows))
    with figures:
        table = pd.DataFrame(map(asdict, rows))
        table[["hit_rate", "low", "high", "coverage"]] *= 100
        table["method"] = table.method.str.capitalize()
        titles = {"hit_rate": "Hit rate", "low": "From", "high": "To", "coverage": "Coverage"}
        results.table(
            table,
            {"method": "Method"}
            | {name: number(title, "%.1f%%") for name, title in titles.items()},
        )
        st.caption("Coverage is the share of products that appear in any list.")
