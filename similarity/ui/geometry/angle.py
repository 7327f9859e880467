"""Sending real vectors to the Geometry page."""

from collections.abc import Sequence

import streamlit as st

from similarity import geometry
from similarity.ui.state.views import UPLOAD, GeometryView
from similarity.ui.widgets import navigation
from similarity.vectors import Matrix


def button(vectors: Matrix, names: Sequence[str], uploaded: bool) -> None:
    if st.button("See the angle", icon=":material/square_foot:", type="tertiary"):
        navigation.go_to(view_of(vectors, names, uploaded))


def view_of(vectors: Matrix, names: Sequence[str], uploaded: bool) -> GeometryView:
    """Its address carries their coordinates, so that it opens without the data."""
    view = GeometryView(UPLOAD if uploaded else "presets")
    return view.with_(point=geometry.place(vectors).tolist(), name=list(names))
