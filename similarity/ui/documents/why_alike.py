"""The Why alike tab. The query and one other document: where it ranks, and why."""

import streamlit as st
from scipy import sparse

from similarity.charts import documents as charts
from similarity.charts.theme import NAME
from similarity.documents.pairs import explain
from similarity.documents.space import Query
from similarity.ui.documents.search import Search
from similarity.ui.geometry import angle
from similarity.ui.widgets import results
from similarity.ui.widgets.results import number
from similarity.vectors import METRICS

MARKED = 30  # words


def show(search: Search) -> None:
    query, other = search.query, ranks(search, "Compare with")
    pair = explain(search.data.space, query, other)
    words, parts = st.columns(2, gap="medium")
    with words:
        st.write(f"**Cosine {pair.cosine:.4f}**, the sum over {len(pair.words):,} shared words")
        bar = st.column_config.ProgressColumn(
            "Adds",
            format="%.4f",
            max_value=float(pair.words.contribution.max()) if len(pair.words) else 1,
            color="primary",
        )
        st.dataframe(
            pair.words,
            column_config={"word": "Word", "contribution": bar},
            hide_index=True,
            height=248,
        )
    with parts:
        st.write(f"**Euclidean distance {pair.distance:.4f}**, whose square has two parts")
        st.latex(
            r"d^2 = \underbrace{(|a| - |b|)^2}_{size} + \underbrace{2|a||b|(1 - \cos)}_{direction}"
        )
        results.table(
            pair.parts(),
            {"part": "Part", "value": number("Adds", "%.4f"), "share": number("Share", "percent")},
        )
        vectors = sparse.vstack([query.vector, other.vector], format="csr")
        angle.button(vectors, [query.title, other.title], search.view.uploaded)
    st.caption(f"The {MARKED} words that add most are marked, more strongly the more they add.")
    for column, document in zip(st.columns(2, gap="medium"), (query, other), strict=True):
        column.text(f"{document.title} ({document.words:,} words)")
        column.container(height=380).html(
            charts.highlighted(document.text, pair.words.head(MARKED))
        )


def ranks(search: Search, label: str) -> Query:
    """Pick the other document, and say where each metric puts it."""
    space, options = search.data.space, search.data.titles
    nearest = space.titles[search.ranked["cosine"].rows(1)[0]]
    picker, *figures = st.columns([2, 1, 1], gap="medium", vertical_alignment="bottom")
    with picker:
        other = space.document(
            options.pick(label, **search.page.bind_choice("other", options.labels, nearest))
        )
    for column, metric in zip(figures, METRICS[::-1], strict=True):
        place = search.ranked[metric].rank_of(other.row or 0)
        missing = "the query" if other.row == search.query.row else "no shared word"
        column.metric(f"{NAME[metric]} rank", f"{place:,}" if place else missing)
    return other
