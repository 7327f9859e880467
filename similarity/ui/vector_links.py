"""Send real vectors to the Geometry page."""

from collections.abc import Sequence

import streamlit as st

from similarity import geometry
from similarity.ui import links, shell
from similarity.vectors import Matrix

POINTS = links.rows_of_numbers(
    "point", [], lambda rows: len(rows) in (2, 3) and len(rows[0]) in (2, 3)
)


def button(vectors: Matrix, names: Sequence[str], uploaded: bool) -> None:
    """A link, because `st.switch_page` would empty the uploaders."""
    st.page_link(
        shell.page("geometry"),
        label="See the angle",
        icon=":material/square_foot:",
        query_params=links.leading_to("geometry", view(vectors, names, uploaded)),
    )


def view(vectors: Matrix, names: Sequence[str], uploaded: bool) -> links.View:
    """The address carries their exact coordinates, so that it opens without the data."""
    shown = {"point": POINTS.show(geometry.place(vectors).tolist()), "name": list(names)}
    return shown | ({"data": ["upload"]} if uploaded else {})
