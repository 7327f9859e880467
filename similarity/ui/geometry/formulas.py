"""The Formulas tab."""

import streamlit as st

from similarity.ui.geometry.stage import Stage

_HEADROOM = r"\rule{0pt}{1.5em}"  # without it, the top of a fraction is cut off


def show(stage: Stage) -> None:
    for other in range(1, len(stage.shown.points)):
        for formula in stage.shown.formulas(other):
            # Step by step, so that a narrow screen breaks the line between them.
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                for step in formula:
                    st.latex(step + _HEADROOM, width="content")
