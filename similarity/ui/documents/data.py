"""The corpus behind a view, the sample or an upload, under the view's weighting."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from similarity import samples
from similarity.documents.corpus import Corpus
from similarity.documents.space import Space, Weighting
from similarity.ui.state import loaded, session
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets.picker import Options


@dataclass(frozen=True, eq=False)
class Data:
    key: Hashable  # changes whenever the space does
    corpus: Corpus
    space: Space
    titles: Options
    document: str  # to open on


def data_of(view: DocumentsView) -> Data:
    """Draws nothing, so that any page may ask. An upload's files must be there."""
    weighting = view.settings.weighting
    if not view.uploaded:
        return _sample(weighting)
    source = session.workspace().documents.files, view.settings.reading
    corpus, key = loaded.corpus(*source), (source, weighting)

    def weigh() -> Data:
        space = Space(corpus, weighting)
        first = space.titles[space.connected.argmax()]
        return Data(key, corpus, space, Options(space.titles), first)

    return session.remember("space", key, weigh)


@st.cache_resource(show_spinner=False, max_entries=4)
def _sample(weighting: Weighting) -> Data:
    space = Space(_addresses(), weighting)
    return Data(weighting, _addresses(), space, Options(space.titles), samples.ADDRESSES_OPEN_ON)


@st.cache_resource(show_spinner="Loading the sample…")
def _addresses() -> Corpus:
    return samples.addresses()
