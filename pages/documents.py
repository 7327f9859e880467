"""Nearest documents by TF-IDF, and why Euclidean distance and cosine disagree."""

import streamlit as st

from similarity.documents.lengths import LengthView
from similarity.ui import share, shell, widgets
from similarity.ui.documents import controls, corpus, nearest, pair, shared, source

TABS = {
    "nearest": "Nearest",
    "compare": "Compare",
    "why": "Why alike",
    "length": "Length bias",
    "audit": "Corpus audit",
    "duplicates": "Near-duplicates",
}

with shell.opened("documents") as link:
    corner = widgets.header("What reads like it?")
    if link.text("share"):
        shared.view(link, corner)
        st.stop()

    bench = controls.show(link, source.choose(link))
    share.button(corner, lambda: shared.dialog(bench))
    name, tab = widgets.tabs(link, TABS)
    with tab:
        match name:
            case "nearest":
                tables = bench.tables
                lengths = LengthView.of(bench.data.space.words, tables, bench.query.words)
                nearest.neighbours(tables, bench.metric, lengths, lambda: tables[bench.metric])
            case "compare":
                nearest.side_by_side(bench.tables)
                pair.ranks(bench, "Where does this document rank?")
            case "why":
                pair.why(bench)
            case "length":
                nearest.scatter(bench)
            case "audit":
                corpus.bias(bench)
            case "duplicates":
                corpus.duplicates(bench)
