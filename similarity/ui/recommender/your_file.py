"""The Your file tab: what was understood of an upload, with a control for every guess."""

from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from similarity.errors import InputError
from similarity.purchases.reading import wording
from similarity.purchases.reading.options import SEVERAL, Reading
from similarity.purchases.reading.read import outlines
from similarity.purchases.reading.receipt import Outline
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import intake, memory, session
from similarity.ui.state.page import bound
from similarity.ui.state.workspace import Draft
from similarity.ui.widgets import file_options, notices, results
from similarity.ui.widgets.file_options import override

correct = partial(intake.correct, "purchases")


def show(analysis: Analysis) -> None:
    if draft := session.workspace().purchases.draft:
        correct_draft(draft)
        return
    purchases, reading = analysis.data.purchases, analysis.settings.reading
    receipt = purchases.receipt
    rows, rules = st.columns(2, gap="large")
    with rows:
        st.write(f"**{wording.balance(purchases)}**")
        if receipt.set_aside:
            reasons = pd.DataFrame(receipt.set_aside.items(), columns=["reason", "rows"])
            results.table(reasons, {"reason": "Set aside because", "rows": results.number("Rows")})
            results.download("Rows set aside", "set-aside.csv", receipt.set_aside_rows)
        if labels := sorted({*receipt.not_products, *reading.cleaning.keep}):
            st.text(
                f"Not taken for products: {', '.join(list(receipt.not_products)[:40]) or 'none'}"
            )
            binding = bound("keep", list(reading.cleaning.keep), partial(_set, "cleaning", "keep"))
            st.multiselect("Restore as products", labels, **binding)
    with rules:
        _rules(reading)
    _controls(reading, receipt.outline, receipt.roles)


def correct_draft(draft: Draft) -> None:
    """The same controls, for files that cannot be read as things stand."""
    notices.draft_problem("purchases", draft)
    known, reading = None, draft.reading
    with suppress(InputError), memory.room_to_read(draft.files):
        known = outlines(draft.files, reading)[-1]
    _controls(reading, known, None)
    with st.expander("Cleaning"):
        _rules(reading)


def _rules(reading: Reading) -> None:
    for rule, label in wording.RULES.items():
        st.toggle(
            label, **bound(rule, getattr(reading.cleaning, rule), partial(_set, "cleaning", rule))
        )


def _controls(reading: Reading, known: Outline | None, roles: dict[str, list[str]] | None) -> None:
    if known:
        st.write("**The first rows**")
        st.dataframe(known.preview, hide_index=True)
        st.write("**The role of each column**")
        with st.container(horizontal=True):
            with st.container(width=416):
                guess = "" if reading.layout else wording.LAYOUTS[known.layout]
                override(
                    "Layout", wording.LAYOUTS, reading.layout, lambda v: correct(layout=v), guess
                )
            for role in wording.ROLES:
                with st.container(width=200):
                    _role(role, getattr(reading.columns, role), known.columns[:500], roles)
    st.write("**How the file is written**")
    sheets = known.sheets if known else ()
    file_options.show(
        reading.file, sheets, lambda changes: correct(file=changes), "purchases", numbers=True
    )


def _role(role: str, value: Any, columns: list[str], roles: dict[str, list[str]] | None) -> None:
    found, change = (roles or {}).get(role, []), partial(_set, "columns", role)
    if role in SEVERAL:
        shown = found if value is None else [name for name in value if name]
        st.multiselect(
            wording.ROLES[role],
            [*dict.fromkeys([*columns, *shown])],
            placeholder="None",
            **bound(role, shown, change),
        )
        return
    guess = "" if roles is None or value is not None else next(iter(found), "None")
    override(
        wording.ROLES[role], {"": "None"} | {name: name for name in columns}, value, change, guess
    )


def _set(section: str, name: str, value: Any) -> None:
    correct(**{section: {name: value}})
