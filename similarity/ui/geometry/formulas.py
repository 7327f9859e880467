"""The Formulas tab."""

import streamlit as st

from similarity.ui.geometry.stage import Stage


def show(stage: Stage) -> None:
    for other in range(1, len(stage.shown.points)):
        for formula in stage.shown.formulas(other):
            st.write(rf"$\displaystyle {formula}$")  # inline, so that it can wrap
