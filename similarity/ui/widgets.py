"""Pieces that more than one page uses."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.errors import InputError
from similarity.tables import to_csv, to_xlsx
from similarity.ui import links, uploads
from similarity.ui.links import Link

RANK = st.column_config.NumberColumn("#", width=40, pinned=True)


def header(title: str) -> DeltaGenerator:
    """The page's title. Returns the place for its Share button."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.header(title, anchor=False, width="stretch")
    return row


def data_source(link: Link, samples: Mapping[str, str], upload: str) -> str:
    """The sample in view, or `upload`. Choosing another starts the view afresh."""
    uploaded = bool(uploads.identity(upload))
    if link.text("data") == "upload" and not uploaded:
        st.button("Open the sample instead", on_click=links.restart, args=(link.page, {}))
        if uploads.ever(link.page, upload):
            st.info("The upload was removed. Add a file in the sidebar.")
            st.stop()
        raise InputError(
            "This address was copied from a view of an uploaded file, and does not carry the file. "
            "Upload it here, or ask the sender to press Share, then Create link."
        )
    names = {**samples, **({"upload": "Your upload"} if uploaded else {})}
    param = links.choice("data", names, next(iter(names)))
    if len(names) == 1:
        return link.get(param)
    with link.sidebar:
        chosen: str = st.radio(
            "Data",
            list(names),
            format_func=names.__getitem__,
            **link.bind(param, clears=set(link.view)),
        )
    return chosen


def tabs(link: Link, labels: Mapping[str, str]) -> tuple[str, DeltaGenerator]:
    """The open tab's name and container. The others do no work."""
    made = st.tabs(list(labels.values()), **link.bind(links.labelled("tab", labels)))
    return next((name, tab) for name, tab in zip(labels, made, strict=True) if tab.open)


def table(frame: pd.DataFrame, columns: Mapping[str, Any], **options: Any) -> Any:
    """Those columns alone, so that no other reaches the browser."""
    height: Any = "content" if len(frame) <= 15 else 420
    return st.dataframe(
        frame[list(columns)], column_config=columns, hide_index=True, height=height, **options
    )


def number(label: str, format: str = "localized", **options: Any) -> Any:
    return st.column_config.NumberColumn(label, format=format, **options)


def download(label: str, name: str, make: Callable[[], pd.DataFrame]) -> None:
    """A CSV or a workbook, by the name's ending, made only when it is asked for."""
    write = to_xlsx if name.endswith(".xlsx") else to_csv
    st.download_button(
        label, lambda: write(make()), name, on_click="ignore", icon=":material/download:"
    )


def plot(figure: Any, **options: Any) -> None:
    st.plotly_chart(
        figure, config={"displayModeBar": False}, height=figure.layout.height, **options
    )
