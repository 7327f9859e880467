"""The Formulas tab."""

import streamlit as st

from similarity.ui.geometry.stage import Stage

_STRUT = r"\rule[-1em]{0pt}{2.5em}"  # puts the steps on one baseline, with room for a fraction


def show(stage: Stage) -> None:
    for other in range(1, len(stage.shown.points)):
        for formula in stage.shown.formulas(other):
            # Step by step, so that a narrow screen breaks the line between them.
            with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
                for step in formula:
                    st.latex(step + _STRUT, width="content")
