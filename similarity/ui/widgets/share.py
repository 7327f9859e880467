"""The Share button and its dialog."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.sharing.reach import reach
from similarity.ui.state import address
from similarity.ui.state.page import Page
from similarity.ui.widgets import plain_download, publishing, text


def button(place: DeltaGenerator, body: Callable[[], None]) -> None:
    @st.dialog("Share", width="medium")
    def dialog() -> None:
        with text.errors_shown():
            if publishing.outcome().made:
                publishing.show_outcome()
            else:
                body()

    if place.button("Share", icon=":material/share:"):
        publishing.start_afresh()
        dialog()


def by_address(page: Page[Any], without: str = "") -> None:
    """For a view that its address describes, `without` something that no address carries."""
    if address.leaves_out_names(page.view):
        without = "the names from your file"
    if without:
        st.write(f"This address opens this tab with your settings, but without {without}.")
    else:
        st.write("This address opens the view as you see it now.")
    st.code(page.url(), language=None, wrap_lines=True)
    st.caption(reach(page.url(), None))


def as_it_is(page: Page[Any], make_report: Callable[[], bytes]) -> None:
    by_address(page)
    report(make_report)


def report(make: Callable[[], bytes]) -> None:
    about = "This tab as one HTML file that opens offline, under the same rules as a link."
    plain_download.button("Download as a report", "report.html", make, about)
