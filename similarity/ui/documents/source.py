"""The corpus in view: the sample or an upload, under the chosen weighting."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from similarity import samples
from similarity.documents.corpus import Corpus, outline, read_corpus
from similarity.documents.space import FORMULAS, Space, Weighting
from similarity.errors import InputError
from similarity.sections import changed
from similarity.tables import FileOptions, listed
from similarity.ui import file_options, links, text, uploads, widgets, work
from similarity.ui.file_options import bound, override
from similarity.ui.links import Link
from similarity.ui.options import Options

WEIGHTING: dict[str, links.Param[Any]] = {
    "idf": links.choice("idf", FORMULAS, Weighting().idf),
    "stop_words": links.flag("stop_words"),
    "single_characters": links.flag("single_characters", True),
    "normalise": links.flag("normalise"),
}


@dataclass(frozen=True, eq=False)
class Data:
    uploaded: bool
    key: Hashable
    space: Space
    options: Options
    titles: str  # where they come from, in words


@st.cache_resource(show_spinner="Loading the sample…")
def addresses() -> Corpus:
    return samples.addresses()


@st.cache_resource(show_spinner=False, max_entries=4)
def sample_space(weighting: Weighting) -> Space:
    return Space(addresses(), weighting)


def choose(link: Link) -> Data:
    uploaded = (
        widgets.data_source(link, {"addresses": "State of the Union"}, "documents") == "upload"
    )
    weighting = Weighting(**{name: link.get(param) for name, param in WEIGHTING.items()})
    if uploaded:
        corpus, source = _upload()
        space = work.remember("space", (source, weighting), lambda: Space(corpus, weighting))
    else:
        st.caption(f"{samples.ADDRESSES_CREDIT} Upload your own in the sidebar.")
        corpus, space, source = addresses(), sample_space(weighting), "addresses"
    if space.blank:
        st.info(
            text.literal(
                f"Left out as blank, or as having no word that counts ({len(space.blank):,}): "
                f"{listed(space.blank, 5)}."
            )
        )
    key = source, weighting
    options = work.remember("titles", key, lambda: Options(space.titles))
    return Data(uploaded, key, space, options, corpus.source_of_titles())


def _upload() -> tuple[Corpus, Hashable]:
    files, state = uploads.files("documents"), st.session_state
    if state.get("corpus_of") != uploads.identity("documents"):
        state["corpus_of"] = uploads.identity("documents")
        state["corpus"] = {"options": FileOptions(), "title": None, "text": ()}
    reading = state["corpus"]
    key = state["corpus_of"], *reading.values()

    def read() -> Corpus:
        with st.spinner("Reading the documents…"), work.room_to_read(files):
            return read_corpus(files, **reading)

    try:
        corpus = work.remember("corpus", key, read)
    except InputError as error:
        st.error(text.literal(str(error)))
        known: tuple[list[str], tuple[str, ...]] = [], ()
        with suppress(InputError), work.room_to_read(files):
            known = outline(files[0], reading["options"])
        _controls(reading, *known, None)
        st.stop()
    with st.expander(
        f"{len(corpus.titles):,} documents, {corpus.counts.words.sum():,} words. "
        "How the upload was read"
    ):
        _controls(reading, corpus.columns, corpus.sheets, corpus)
    for note in corpus.notes:
        st.info(text.literal(note))
    return corpus, key


def _controls(
    reading: dict[str, Any], columns: list[str], sheets: tuple[str, ...], corpus: Corpus | None
) -> None:
    if columns:
        left, right = st.columns(2)
        with left:
            names = {"": "None"} | {name: name for name in columns}
            guess = (
                ""
                if corpus is None or reading["title"] is not None
                else corpus.title_column or "None"
            )
            override(
                "Title column",
                names,
                reading["title"],
                lambda title: reading.update(title=title),
                guess,
            )
        shown = list(corpus.text_columns if corpus else reading["text"])
        binding = bound("text_columns", shown, lambda some: reading.update(text=tuple(some)))
        right.multiselect("Text columns", list(dict.fromkeys(columns + shown)), **binding)

    def change(changes: dict[str, Any]) -> None:
        reading["options"] = changed(reading["options"], **changes)

    file_options.show(reading["options"], sheets, change, "documents", numbers=False)
