"""Documents that are alike in words or in meaning, and why the two metrics disagree."""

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
    themes,
    why_alike,
)
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets import navigation, share

TABS = {
    "nearest": ("Nearest", nearest.show),
    "why": ("Why alike", why_alike.show),
    "themes": ("Themes", themes.show),
    "duplicates": ("Near-duplicates", near_duplicates.show),
}
TABS_FOR_WORDS = {
    "compare": ("Compare", compare.show),
    "length": ("Length bias", length_bias.show),
    "audit": ("Corpus audit", corpus_audit.show),
}

with shell.opened(DocumentsView) as page:
    if page.view.share:
        recipient.show(page)
        st.stop()

    corner = navigation.header("What reads like it?")
    source.show(page)
    search = controls.show(page)
    share.button(corner, lambda: share_dialog.show(search))
    by_words = search.data.space.match == "words"
    navigation.tabs(page, TABS | TABS_FOR_WORDS if by_words else TABS, search)
