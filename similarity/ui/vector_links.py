"""Send real vectors to the Geometry page."""

from collections.abc import Sequence

import streamlit as st

from similarity import geometry
from similarity.ui import links
from similarity.vectors import Matrix

POINTS = links.rows_of_numbers(
    "point", [], lambda rows: len(rows) in (2, 3) and len(rows[0]) in (2, 3)
)


def button(vectors: Matrix, names: Sequence[str], uploaded: bool) -> None:
    st.button(
        "See the angle",
        icon=":material/square_foot:",
        on_click=draw,
        args=(vectors, names, uploaded),
    )


def draw(vectors: Matrix, names: Sequence[str], uploaded: bool) -> None:
    """The address carries their exact coordinates, so that it opens without the data."""
    view = {"point": POINTS.show(geometry.place(vectors).tolist()), "name": list(names)}
    links.restart("geometry", view | ({"data": ["upload"]} if uploaded else {}))
    st.session_state["go_to"] = "geometry"
