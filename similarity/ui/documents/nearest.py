"""The Nearest tab: the query's neighbours, and why the two metrics disagree."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from similarity.charts import documents as charts
from similarity.charts.theme import NAME
from similarity.documents.lengths import LengthView
from similarity.ui.documents.search import Search, Tables
from similarity.ui.widgets import results
from similarity.ui.widgets.results import number
from similarity.vectors import METRICS, Metric


def show(search: Search) -> None:
    tables, metric = search.tables, search.metric
    lengths = LengthView.of(search.data.space.words, tables, search.query.words)
    neighbours(tables, metric, lengths, lambda: tables[metric])


def neighbours(
    tables: Tables, metric: Metric, lengths: LengthView, download: Callable[[], pd.DataFrame]
) -> None:
    ranking(tables[metric], metric)
    st.subheader("Why the two disagree", anchor=False)
    st.write(lengths.sentence())
    for column, each in zip(st.columns(2, gap="medium"), METRICS[::-1], strict=True):
        column.altair_chart(charts.histogram(lengths, each))
    results.download("This list", "neighbours.csv", download)


def ranking(table: pd.DataFrame, metric: Metric) -> None:
    columns = {
        "rank": results.RANK,
        "title": "Document",
        "distance": number(
            f"{NAME[metric]} distance",
            "%.4f",
            help="1 minus the cosine." if metric == "cosine" else None,
        ),
        "words": number("Words"),
    }
    results.table(table, columns | ({"both": "In both"} if "both" in table else {}))
