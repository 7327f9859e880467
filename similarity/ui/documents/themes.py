"""The Themes tab: what the documents are about, and a map of them."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from similarity.charts import listing, theme_map
from similarity.documents import boilerplate
from similarity.documents.layout import Layout, dots
from similarity.documents.themes import ThemeFinder, Themes
from similarity.ui.documents.search import Search
from similarity.ui.state import memory, session
from similarity.ui.state.page import bound
from similarity.ui.widgets import results, text

EXAMPLES = 5
LISTED_WHOLE = 8  # themes; more scroll
BYTES_PER_WORD = 200


@dataclass(frozen=True, eq=False)
class Found:
    key: Hashable  # changes whenever the finder does
    finder: ThemeFinder
    count: int  # of themes that were asked for
    themes: Themes


def find(search: Search) -> Found:
    space, settings = search.data.space, search.view.settings
    keep = settings.keep_boilerplate
    key = search.data.key, keep

    def prepared() -> ThemeFinder:
        with memory.room(int(space.words.sum()) * BYTES_PER_WORD):
            return ThemeFinder(space, keep)

    with st.spinner("Finding themes…"):
        finder = session.remember("theme finder", key, prepared)
        count = min(settings.themes or finder.suggested, finder.most)
        themes = session.remember("themes", (key, count), lambda: finder.themes(count))
    return Found(key, finder, count, themes)


def show(search: Search) -> None:
    space, found = search.data.space, find(search)
    finder, count, themes = found.finder, found.count, found.themes
    summary = space.with_excerpts(themes.summary())

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("Themes", 1, finder.most, width=140, **search.page.bind("themes", count))
        if count != finder.suggested:
            label = f"Back to {finder.suggested}"
            st.button(label, on_click=lambda: search.page.change(themes=None))
        results.download(
            "Every document's theme", "themes.csv", lambda: space.with_excerpts(themes.table())
        )
    left, right = st.columns(2, gap="large")
    with left:
        box = st.container(height=680 if len(summary) > LISTED_WHOLE else "content", border=False)
        box.html(listing.themes(summary))
        notes = boilerplate.notes(finder.left_out)
        if space.match == "words":
            notes.insert(0, "These go by shared words. Same meaning usually finds clearer themes.")
        st.caption(text.literal(" ".join(notes)))
    with right:
        chosen = _pick(search, themes)
        _map(search, found, chosen)
        _examples(search, themes, chosen)


def _pick(search: Search, themes: Themes) -> int | None:
    names: dict[int | None, str] = {None: "All themes"}
    for number in themes.summary().theme:
        names[number] = f"{number}. {themes.names[number]}" if number else themes.names[0]
    page, numbers = search.page, list(names)
    chosen: int | None = page.choice("theme", names, None)
    binding = bound(
        "documents.theme", numbers.index(chosen), lambda i: page.change(theme=numbers[i])
    )
    st.selectbox("Look at", range(len(names)), format_func=lambda i: names[numbers[i]], **binding)
    return chosen


def _map(search: Search, found: Found, chosen: int | None) -> None:
    finder = found.finder
    with st.spinner("Drawing the map…"):
        layout = session.remember("layout", found.key, lambda: Layout.of(finder.points))
    near = search.ranked[search.metric].rows(search.top)
    shown = dots(layout, finder, found.themes, search.query, near)
    dark = st.context.theme.type == "dark"
    ink, paper = ("#FAFAFA", "#181816") if dark else ("#31333F", "#FFFFFF")
    st.altair_chart(theme_map.figure(shown, chosen, ink, paper))
    sample = f" It shows {len(shown):,} of them." if len(shown) < len(finder.points) else ""
    st.caption(f"Documents that are alike lie close, but distances are approximate.{sample}")


def _examples(search: Search, themes: Themes, chosen: int | None) -> None:
    """Of the chosen theme, or else of the query's."""
    if chosen is None and search.query.row is None:
        return
    number = themes.numbers[search.query.row] if chosen is None else chosen
    table = themes.table()
    members = table[table.theme == number].head(EXAMPLES)
    whose = "the query's theme, " if chosen is None else ""
    heading = f"Typical of {whose}“{themes.names[number]}”" if number else "Some with no theme"
    st.html(listing.documents(themes.space.with_excerpts(members), heading))
