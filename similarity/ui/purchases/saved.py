"""Settings between the page and a file: how an upload is read, and the view's parameters."""

from typing import Any

import streamlit as st
from msgspec.structs import asdict

from similarity.errors import InputError
from similarity.purchases.reading.options import Reading
from similarity.purchases.settings import Filters, Scoring, Settings
from similarity.sections import changed
from similarity.ui import links, uploads
from similarity.ui.links import Link, Param

TOP = links.number("top", 10, 1, 1000)
_PARAMS: list[Param[Any]] = [
    links.number("damping", Scoring().damping, 0.0, 1000.0),
    links.number("large_orders", Scoring().large_orders, 0.0, 1.0),
    links.number("popularity", Scoring().popularity, 0.0, 1.0),
    links.day("start"),
    links.day("end"),
    links.number("min_shared", Filters().min_shared, 1, 10**9),
    links.choice("category", ["any", "same", "other"], Filters().category),
    links.flag("in_stock", Filters().in_stock),
    links.flag("variants", Filters().variants),
    links.flag("borrow", Filters().borrow),
    Param[list[str]]("never", [], list, list),
]
PARAMS = {param.name: param for param in _PARAMS}


def reading(link: Link) -> Reading:
    """The visitor's corrections. A new upload starts afresh, or from the settings file."""
    now = uploads.identity("purchases"), uploads.identity("settings")
    files = uploads.files("settings")
    settings = Settings.from_toml(files[0].data) if files else Settings()
    if settings.catalogue and not uploads.identity("catalogue"):
        raise InputError("These settings were saved with a catalogue. Upload it in the sidebar.")
    if st.session_state.get("reading_of") != now:
        st.session_state["reading_of"], st.session_state["reading"] = now, settings.reading
    if files and st.session_state.get("applied") != now:
        st.session_state["applied"] = now
        link.set(TOP, settings.top)
        apply(link, settings.scoring, settings.filters)
        st.rerun()
    current: Reading = st.session_state["reading"]
    return current


def set_aside() -> None:
    """While a sample is in view. The settings file applies again on the way back."""
    st.session_state.pop("applied", None)
    if uploads.identity("settings") or uploads.identity("catalogue"):
        st.info("A catalogue and settings apply to uploaded purchases, and this is a sample.")


def correct(**changes: Any) -> None:
    st.session_state["reading"] = changed(st.session_state["reading"], **changes)


def apply(link: Link, *sections: Scoring | Filters) -> None:
    link.clear("pair")
    for section in sections:
        for name, value in asdict(section).items():
            param = PARAMS.get(name) or links.choice(name, [], None)
            link.set(param, list(value) if isinstance(value, tuple) else value)
