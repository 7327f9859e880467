"""Nearest documents by TF-IDF, and why Euclidean distance and cosine disagree."""

import streamlit as st

from similarity.ui import shell
from similarity.ui.documents import (
    compare,
    controls,
    corpus_audit,
    length_bias,
    near_duplicates,
    nearest,
    recipient,
    share_dialog,
    source,
    why_alike,
)
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets import navigation, share

TABS = {
    "nearest": ("Nearest", nearest.show),
    "compare": ("Compare", compare.show),
    "why": ("Why alike", why_alike.show),
    "length": ("Length bias", length_bias.show),
    "audit": ("Corpus audit", corpus_audit.show),
    "duplicates": ("Near-duplicates", near_duplicates.show),
}

with shell.opened(DocumentsView) as page:
    corner = navigation.header("What reads like it?")
    if page.view.share:
        recipient.show(page, corner)
        st.stop()

    source.show(page)
    search = controls.show(page)
    share.button(corner, lambda: share_dialog.show(search))
    navigation.tabs(page, TABS, search)
