"""Angle against distance, in a picture."""

import streamlit as st

from similarity.charts import vectors as charts
from similarity.sharing import report
from similarity.ui import shell
from similarity.ui.geometry import coordinates, formulas, real_vectors, stage
from similarity.ui.state.views import GeometryView
from similarity.ui.widgets import navigation, results, share

TABS = {
    "formulas": ("Formulas", formulas.show),
    "coordinates": ("Coordinates", coordinates.show),
    "real": ("Real vectors", real_vectors.show),
}

with shell.opened(GeometryView) as page:
    corner = navigation.header("Angle or distance?")
    st.caption(
        "Cosine asks about proportions, and distance about amounts. Drag a tip to see both change."
    )
    staged = stage.choose(page)
    shown, guides, unit = staged.shown, page.view.guides, page.view.unit
    share.button(
        corner,
        lambda: share.as_it_is(
            page, lambda: report.of_geometry(staged.public, guides, unit, staged.alteration)
        ),
    )

    picture, figures = st.columns([3, 2], gap="medium")
    with picture.container(key="plane"):
        results.plot(charts.figure(shown, guides, unit, staged.frame), key="vectors")
    with figures:
        if len(shown.points) > 2:
            with st.container(horizontal=True):
                st.metric("Nearest to A by angle", shown.verdict("cosine"))
                st.metric("Nearest to A by distance", shown.verdict("euclidean"))
        stage.names(staged)
        st.table(shown.table(), hide_index=True, border="horizontal")
        st.write(staged.lesson)
        stage.sliders(staged)

    navigation.tabs(page, TABS, staged)
    stage.listen_for_drags(staged)
