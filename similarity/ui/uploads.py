"""The uploaders. They live in the sidebar, because one on a page is emptied by a page switch."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from similarity.tables import File
from similarity.ui import links, work


def show(page: str) -> None:
    """Another page's uploaders are hidden, since one that is not drawn loses its file."""
    parts = {"recommender": _purchases, "documents": _documents}
    for owner in sorted(parts, key=page.__ne__):
        with st.container(key=f"uploads-{owner}"):
            parts[owner]()
        if page in parts and owner != page:
            st.html(f"<style>div:has(> .st-key-uploads-{owner}) {{ display: none; }}</style>")
    st.caption(
        "Uploads stay in memory, for this visit only. Nothing is stored unless you share it."
    )


def files(name: str) -> list[File]:
    return [File(upload.name, upload.getvalue()) for upload in _held(name)]


def identity(name: str) -> tuple[str, ...]:
    """New for each upload, even of a file with the same name. Empty where there is none."""
    return tuple(upload.file_id for upload in _held(name))


def ever(page: str, name: str) -> bool:
    """Whether this visitor has given the page a file, even if it is now gone."""
    return f"uploaded.{page}" in st.session_state or bool(_listed(name))


def _held(name: str) -> list[UploadedFile]:
    return [upload for upload in _listed(name) if isinstance(upload, UploadedFile)]


def _listed(name: str) -> list[Any]:
    """A browser that comes back late still lists files that the server has let go."""
    listed = st.session_state.get(f"upload.{name}") or []
    return listed if isinstance(listed, list) else [listed]


def _uploader(name: str, label: str, **options: Any) -> None:
    st.file_uploader(label, key=f"upload.{name}", **options)
    if len(_held(name)) < len(_listed(name)):
        st.warning("The server let this go while you were disconnected. Upload it again.")


def _purchases() -> None:
    _uploader(
        "purchases",
        "Upload purchases",
        help="Order lines, a matrix or baskets, as CSV, Excel or Parquet, just as exported.",
        on_change=_switch,
        args=("recommender",),
    )
    with st.expander("Catalogue and saved settings"):
        _uploader(
            "catalogue",
            "Catalogue",
            help="A Shopify or WooCommerce product export, or a table of codes, names and stock.",
        )
        _uploader("settings", "Settings", help="A .toml file saved from this page.")


def _documents() -> None:
    _uploader(
        "documents",
        "Upload documents",
        accept_multiple_files=True,
        help="One table with a title and a text column, JSON Lines, or many .txt and .md files.",
        on_change=_switch,
        args=("documents",),
    )


def _switch(page: str) -> None:
    """Also called between an old file and its replacement, so the view stays on the upload."""
    work.forget(page)
    links.forget(page)
    links.restart(page, {"data": ["upload"]})
    st.session_state[f"uploaded.{page}"] = True
    if page == "documents":
        st.session_state["pasted"] = ""
