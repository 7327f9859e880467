"""The purchases in view: a sample, the editable example, or an upload."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from similarity import samples
from similarity.errors import InputError
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading import wording
from similarity.purchases.reading.options import Reading
from similarity.purchases.reading.read import read_purchases
from similarity.purchases.settings import Score
from similarity.purchases.shop.catalogue import Catalogue, read_catalogue
from similarity.ui import links, text, uploads, widgets, work
from similarity.ui.links import Link
from similarity.ui.purchases import receipt, saved

SAMPLES = {"groceries": "Groceries", "example": "Five-product example"}


@dataclass(frozen=True, eq=False)
class Data:
    name: str  # a sample's, or "upload"
    key: Hashable  # changes whenever the purchases or the catalogue do
    purchases: Purchases
    reading: Reading = Reading()  # noqa: RUF009
    catalogue: Catalogue | None = None
    product: str | None = None  # to open on
    score: Score = "damped"


def choose(link: Link) -> Data:
    name = widgets.data_source(link, SAMPLES, "purchases")
    if name == "upload":
        return _upload(link)
    saved.set_aside()
    if name == "example":
        return _example(link)
    st.caption(f"{samples.GROCERIES_CREDIT} Upload your own in the sidebar.")
    return Data(name, name, samples.groceries(), product=samples.GROCERIES_OPEN_ON)


def _example(link: Link) -> Data:
    st.caption(f"{samples.EXAMPLE_CREDIT} Change a quantity, and the scores follow.")
    start = samples.five_products()
    param = links.rows_of_numbers(
        "row",
        start.to_numpy().tolist(),
        lambda r: (len(r), len(r[0])) == start.shape and min(map(min, r)) >= 0,
    )
    rows = link.get(param)
    matrix = pd.DataFrame(rows, start.index, start.columns, dtype=float)
    key = f"example.{matrix.to_numpy().tolist()}"

    def edited() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                matrix.loc[matrix.index[int(row)], column] = value or 0
        link.clear("pair")
        link.set(param, matrix.to_numpy().tolist())

    columns = {
        str(name): st.column_config.NumberColumn(min_value=0, max_value=1e9) for name in matrix
    }
    st.data_editor(matrix, key=key, on_change=edited, column_config=columns, disabled=["_index"])
    return Data("example", key, read_purchases(matrix), product="Mug", score="quantity")


def _upload(link: Link) -> Data:
    reading, (file,) = saved.reading(link), uploads.files("purchases")
    key = uploads.identity("purchases"), reading

    def read() -> Purchases:
        with st.spinner("Reading the file…"), work.room_to_read([file]):
            return read_purchases(file, reading)

    try:
        purchases = work.remember("purchases", key, read)
    except InputError as error:
        st.error(text.literal(str(error)))
        receipt.repair(file, reading)
        st.stop()
    st.caption(f"{wording.headline(purchases)} · {wording.balance(purchases)} (see Your file)")
    for note in purchases.receipt.notes:
        st.info(text.literal(note))
    return Data("upload", (key, uploads.identity("catalogue")), purchases, reading, _catalogue())


def _catalogue() -> Catalogue | None:
    if not (files := uploads.files("catalogue")):
        return None

    def read() -> Catalogue:
        with work.room_to_read(files):
            return read_catalogue(files[0])

    try:
        return work.remember("catalogue", uploads.identity("catalogue"), read)
    except InputError as error:
        raise InputError(f"Catalogue: {error}") from error
