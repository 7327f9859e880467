"""Tables, charts and downloads."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from similarity.tables import to_csv, to_xlsx

RANK = st.column_config.NumberColumn("#", width=40, pinned=True)


def table(frame: pd.DataFrame, columns: Mapping[str, Any], **options: Any) -> Any:
    """Those columns alone, so that no other reaches the browser."""
    height: Any = "content" if len(frame) <= 15 else 420
    return st.dataframe(
        frame[list(columns)], column_config=columns, hide_index=True, height=height, **options
    )


def number(label: str, format: str = "localized", **options: Any) -> Any:
    return st.column_config.NumberColumn(label, format=format, **options)


def download(label: str, name: str, make: Callable[[], pd.DataFrame]) -> None:
    """A CSV or a workbook, by the name's ending, made only when it is asked for.

    `make` runs in another thread, with no session: it must hold all that it needs.
    """
    write = to_xlsx if name.endswith(".xlsx") else to_csv
    st.download_button(
        label, lambda: write(make()), name, on_click="ignore", icon=":material/download:"
    )


def plot(figure: Any, **options: Any) -> None:
    st.plotly_chart(
        figure, config={"displayModeBar": False}, height=figure.layout.height, **options
    )
