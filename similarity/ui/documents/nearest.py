"""The tabs about one query's lists: its neighbours, both rankings, and length against distance."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from similarity.charts import documents as charts
from similarity.charts.theme import NAME
from similarity.documents.lengths import LengthView
from similarity.ui import widgets
from similarity.ui.documents.controls import Bench
from similarity.ui.widgets import number
from similarity.vectors import METRICS, Metric

Tables = dict[Metric, pd.DataFrame]


def neighbours(
    tables: Tables, metric: Metric, lengths: LengthView, download: Callable[[], pd.DataFrame]
) -> None:
    _list(tables[metric], metric)
    st.subheader("Why the two disagree", anchor=False)
    st.write(lengths.sentence())
    for column, each in zip(st.columns(2, gap="medium"), METRICS[::-1], strict=True):
        column.altair_chart(charts.histogram(lengths, each))
    widgets.download("This list", "neighbours.csv", download)


def side_by_side(tables: Tables) -> None:
    both = set(tables["cosine"].title) & set(tables["euclidean"].title)
    same = tables["cosine"].title.tolist() == tables["euclidean"].title.tolist()
    longest = max(map(len, tables.values()))
    st.write(
        f"**The two lists share {len(both)} of {longest} "
        f"documents{', in the same order' if same else ''}.**"
    )
    for column, metric in zip(st.columns(2, gap="medium"), METRICS[::-1], strict=True):
        with column:
            _list(tables[metric].assign(both=tables[metric].title.isin(both)), metric)


def scatter(bench: Bench) -> None:
    normalised = bench.data.space.weighting.normalise
    st.write(
        "Every vector now has length 1, so d² = 2(1 − cos), and the two rankings are one."
        if normalised
        else (
            "A long document lies far from everything by distance, whatever it is about. "
            "Turn on **Normalise** to take length out."
        )
    )
    for column, metric in zip(st.columns(2, gap="medium"), METRICS[::-1], strict=True):
        column.altair_chart(charts.scatter(bench.ranked[metric], metric, bench.top))
    if len(bench.data.space.titles) > charts.MOST_DOTS:
        st.caption(
            f"The neighbours, and an even sample of at most {charts.MOST_DOTS:,} other documents."
        )


def _list(table: pd.DataFrame, metric: Metric) -> None:
    columns = {
        "rank": widgets.RANK,
        "title": "Document",
        "distance": number(
            f"{NAME[metric]} distance",
            "%.4f",
            help="1 minus the cosine." if metric == "cosine" else None,
        ),
        "words": number("Words"),
    }
    widgets.table(table, columns | ({"both": "In both"} if "both" in table else {}))
