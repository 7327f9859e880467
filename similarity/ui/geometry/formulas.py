"""The Formulas tab."""

import streamlit as st

from similarity.ui.geometry.stage import Stage


def show(stage: Stage) -> None:
    for other in range(1, len(stage.shown.points)):
        for formula in stage.shown.formulas(other):
            # Step by step, so that a narrow screen breaks the line between them.
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                for step in formula:
                    st.latex(step, width="content")
