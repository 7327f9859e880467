"""A download through a plain button.

Its click brings whatever was just typed, and starts a run that can say that a shared link has
ended. A download button's click does neither.
"""

import secrets
from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from similarity.sharing.store import Store

_SCRIPT = files(__package__).joinpath("plain_download.js").read_text(encoding="utf-8")


def button(label: str, name: str, make: Callable[[], bytes], about: str | None = None) -> None:
    """For a CSV or an HTML file."""
    if st.button(label, help=about, icon=":material/download:", key=f"save {name}"):
        if token := st.query_params.get("share"):  # a dialog runs without its page's check
            Store.from_environment().check(token)
        kind = "text/csv" if name.endswith(".csv") else "text/html"
        file = {"click": secrets.token_hex(8), "name": name, "type": kind, "text": make().decode()}
        st.components.v2.component("save", js=_SCRIPT)(key="save", data=file, width="content")
