"""For files that cannot be read as things stand: a form that stays until it is confirmed."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from similarity.errors import InputError
from similarity.purchases.reading import corrections, wording
from similarity.purchases.reading.options import FileReading, Reading
from similarity.purchases.reading.questions import ColumnsQuestion
from similarity.purchases.reading.read import outlines
from similarity.purchases.reading.receipt import Outline
from similarity.ui.recommender import file_controls
from similarity.ui.recommender.file_controls import MAIN_ROLES, MOST_COLUMNS, WIDTH
from similarity.ui.state import intake, loaded, memory, session
from similarity.ui.state.workspace import Draft
from similarity.ui.widgets import file_options, notices


def show(draft: Draft) -> None:
    notices.draft_problem("purchases", draft)
    reading, files, proposed = session.remember("unread", draft, lambda: _looked_at(draft))
    if not files:  # nothing can be seen of them until the way that they are written is put right
        _how_all_are_written(draft.reading)
        return
    names = [file.name for file in files]
    named_in_problem = [name for name in names if f"“{name}”" in draft.problem]
    name = proposed.name if proposed else [*names, *named_in_problem][-1]
    if len(files) > 1:
        name = st.selectbox("File", names, names.index(name))
    outline = files[names.index(name)]
    st.dataframe(outline.preview, hide_index=True)
    _form(outline, reading, proposed if proposed and proposed.name == name else None)
    if len(files) > 1:
        st.button(
            "Leave this file out", on_click=file_controls.correct, args=(outline, "part", "unused")
        )
    file_controls.how_written(outline, reading)
    with st.expander("Cleaning", key="cleaning"):
        file_controls.rules(draft.reading)


def _looked_at(draft: Draft) -> tuple[Reading, list[Outline], FileReading | None]:
    """The reading with what is proposed for the header, the files under it, and the proposal."""
    reading, proposed, files = draft.reading, None, []
    try:
        loaded.purchases(draft.files, reading)
    except ColumnsQuestion as question:
        proposed = question.proposed
        if proposed.file.header_row is not None:
            header = {"header_row": proposed.file.header_row}
            reading = corrections.corrected(reading, proposed.name, file=header)
    except InputError:
        pass
    with suppress(InputError):
        files = memory.read(partial(outlines, draft.files, reading), draft.files)
    return reading, files, proposed


def _form(outline: Outline, reading: Reading, proposed: FileReading | None) -> None:
    own = corrections.in_force(reading, outline)
    columns = list(outline.headers if proposed else outline.columns)[:MOST_COLUMNS]
    options = {None: "Automatic", "": "None"} | {name: name for name in columns}
    labels, key = list(options.values()), f"form.{hash((outline.name, *columns))}"

    def confirmed() -> None:
        picked = {role: list(options)[st.session_state[f"{key}.{role}"]] for role in MAIN_ROLES}
        others = dict.fromkeys(corrections.lost_roles(own, outline))
        changes: dict[str, Any] = {"columns": others | picked}
        if proposed:
            changes["layout"] = "lines"
        intake.read_as("purchases", corrections.chosen(reading, outline, **changes))

    with st.form(key):
        st.write("**Which column is which?** It takes a product, and an order or a customer.")
        with st.container(horizontal=True):
            for role in MAIN_ROLES:
                value = getattr(own.columns, role)
                if proposed and value not in columns and value != "":
                    value = getattr(proposed.columns, role)
                st.selectbox(
                    wording.ROLES[role],
                    range(len(labels)),
                    list(options).index(value) if value in options else 0,
                    labels.__getitem__,
                    key=f"{key}.{role}",
                    width=WIDTH,
                )
        st.form_submit_button("Read it this way", type="primary", on_click=confirmed)


def _how_all_are_written(reading: Reading) -> None:
    def change(changes: dict[str, Any]) -> None:
        intake.read_as("purchases", corrections.for_all(reading, file=changes))

    st.write("**How the file is written**")
    file_options.show(reading.file, (), change, "purchases", numbers=True)
