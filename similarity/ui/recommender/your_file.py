"""The Your file tab: what was understood of an upload, with a control for every guess."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from similarity.purchases.dataset import Purchases
from similarity.purchases.reading import wording
from similarity.purchases.reading.options import Reading
from similarity.purchases.reading.receipt import Receipt
from similarity.ui.recommender import file_controls, unread_file
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import intake, session
from similarity.ui.state.page import bound
from similarity.ui.widgets import results, text
from similarity.ui.widgets.results import number


def show(analysis: Analysis) -> None:
    if draft := session.workspace().purchases.draft:
        unread_file.show(draft)
        return
    purchases, reading = analysis.data.purchases, analysis.settings.reading
    receipt = purchases.receipt
    _files(purchases)
    rows, rules = st.columns(2, gap="large")
    with rows:
        _set_aside(receipt, reading)
        _segments(purchases, reading)
    with rules:
        file_controls.rules(reading)

    st.subheader("Correct a guess", anchor=False)
    files = {file.name: file for file in receipt.files if file.outline}
    name = receipt.line_files[0].name
    if len(files) > 1:
        name = st.selectbox("File", files, **analysis.page.bind_choice("inspected", files, name))
    file_controls.show(files[name], receipt, reading)


def _files(purchases: Purchases) -> None:
    st.write(f"**{wording.balance(purchases)}**")
    lines = wording.file_lines(purchases.receipt)
    columns = {
        "file": "File",
        "part": "Holds",
        "dates": "Dates",
        "rows": number("Rows"),
        "used": number("Used"),
        "overlap": number("Overlap", help="Rows that another file has too, and that count there."),
        "encoding": "Encoding",
        "remarks": "Remarks",
    }
    results.table(lines, {name: title for name, title in columns.items() if lines[name].any()})
    st.caption(text.literal(wording.source_of_money(purchases)))


def _set_aside(receipt: Receipt, reading: Reading) -> None:
    if receipt.set_aside:
        reasons = pd.DataFrame(receipt.set_aside.items(), columns=["reason", "rows"])
        results.table(reasons, {"reason": "Set aside because", "rows": number("Rows")})
        results.download("Rows set aside", "set-aside.csv", receipt.set_aside_rows)
    if labels := sorted({*receipt.not_products, *reading.cleaning.keep}):
        st.text(f"Not taken for products: {', '.join(list(receipt.not_products)[:40]) or 'none'}")
        binding = bound(
            "keep", list(reading.cleaning.keep), partial(file_controls.set_rule, "keep")
        )
        st.multiselect("Restore as products", labels, select_all=False, **binding)


def _segments(purchases: Purchases, reading: Reading) -> None:
    outlines = [file.outline for file in purchases.receipt.files if file.outline]
    headers = [name for one in outlines if one.layout == "lines" for name in one.headers[:200]]
    others = [name for name in headers if name not in purchases.segments]

    def chosen(names: Any) -> None:
        intake.correct("purchases", segments=names)

    if purchases.segments:
        st.text(f"Columns to narrow by: {', '.join(purchases.segments)}")
    if others or reading.segments:
        st.multiselect(
            "Narrow by other columns too",
            dict.fromkeys([*reading.segments, *others]),
            select_all=False,
            **bound("segments", list(reading.segments), chosen),
        )
