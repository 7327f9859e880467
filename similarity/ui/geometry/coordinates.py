"""The Coordinates tab."""

from functools import partial

import streamlit as st

from similarity.geometry import LETTERS
from similarity.ui.geometry.stage import Stage
from similarity.ui.state.page import bound


def show(stage: Stage) -> None:
    def change(index: int, axis: int, value: float) -> None:
        moved = stage.base.points[index].copy()
        moved[axis] = value
        stage.move(index, moved)

    if stage.alteration:
        st.caption(f"{stage.alteration} These are the coordinates before that.")
    for index, point in enumerate(stage.base.points):
        row = st.container(horizontal=True, wrap=False)
        for axis in range(len(point)):
            label = f"{LETTERS[index]} {'xyz'[axis]}"
            binding = bound(f"geometry.{label}", float(point[axis]), partial(change, index, axis))
            row.number_input(label, step=0.5, format="%.10g", **binding)
