"""Angle against distance, in a picture."""

import streamlit as st

from similarity.charts import vectors as charts
from similarity.sharing import report
from similarity.ui import share, shell, widgets
from similarity.ui.geometry import real, scene

with shell.opened("geometry") as link:
    corner = widgets.header("Angle or distance?")
    st.caption(
        "Cosine asks about proportions, and distance about amounts. Drag a tip to see both change."
    )
    stage = scene.choose(link)
    shown = stage.shown
    share.button(corner, lambda: share.as_it_is(link, lambda: report.of_geometry(stage.public)))

    picture, figures = st.columns([3, 2], gap="medium")
    with picture.container(key="plane"):
        widgets.plot(
            charts.figure(shown, link.get(scene.GUIDES), link.get(scene.UNIT), stage.frame),
            key="vectors",
        )
    with figures:
        if len(shown.points) > 2:
            with st.container(horizontal=True):
                st.metric("Nearest to A by angle", shown.verdict("cosine"))
                st.metric("Nearest to A by distance", shown.verdict("euclidean"))
        st.table(shown.table(), hide_index=True, border="horizontal")
        st.write(stage.lesson)
        scene.sliders(stage)

    name, tab = widgets.tabs(
        link, {"formulas": "Formulas", "coordinates": "Coordinates", "real": "Real vectors"}
    )
    with tab:
        match name:
            case "formulas":
                for other in range(1, len(shown.points)):
                    for formula in shown.formulas(other):
                        st.write(rf"$\displaystyle {formula}$")  # inline, so that it can wrap
            case "coordinates":
                scene.coordinates(stage)
            case "real":
                real.show()
    scene.listen_for_drags(stage)
