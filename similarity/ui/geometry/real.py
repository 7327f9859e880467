"""Choose real products or documents to draw."""

import streamlit as st

from similarity.documents.space import Weighting
from similarity.purchases.answers.together import Recommender
from similarity.samples import groceries
from similarity.ui import links, vector_links, work
from similarity.ui.documents.source import sample_space
from similarity.ui.options import Options
from similarity.vectors import Matrix


def show() -> None:
    kind = st.radio("Draw", ["Products", "Documents"], horizontal=True)
    vectors, options, uploaded = _products() if kind == "Products" else _documents()
    source = "your upload" if uploaded else "the sample"
    chosen = options.pick_many(
        f"Two for the plane, or three for space, from {source}", 3, key=f"real.{kind}"
    )
    rows, names = [options.values.index(v) for v in chosen], [options.labels[v] for v in chosen]
    st.button(
        "Draw them",
        disabled=len(chosen) < 2,
        on_click=lambda: links.restart(
            "geometry", vector_links.view(vectors[rows], names, uploaded)
        ),
    )


def _products() -> tuple[Matrix, Options, bool]:
    """As the Recommender page last had them."""
    latest = work.latest("recommender", "recommender")
    key, recommender = latest or (("groceries",), Recommender(groceries()))
    options = work.remember("real products", key, lambda: Options.of_products(recommender.products))
    return recommender.index.rows.matrix, options, isinstance(key[0], tuple)


def _documents() -> tuple[Matrix, Options, bool]:
    uploaded = work.latest("documents", "space")
    key, space = uploaded or ("addresses", sample_space(Weighting()))
    return (
        space.vectors,
        work.remember("real titles", key, lambda: Options(space.titles)),
        bool(uploaded),
    )
