"""Select boxes that stay quick however long their list is."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

LISTED_WHOLE = 1500  # a browser takes some 30 ms for each 1,000 options, whenever one is chosen
SOME = 200  # of a longer list: so many from its start, and so many that match what is typed
_TYPING = files(__package__).joinpath("typing.js").read_text(encoding="utf-8")


class Options:
    """Values to choose from, in the order offered, each with a label of its own."""

    def __init__(self, values: Sequence[str], labels: Sequence[str] | None = None) -> None:
        self.labels = dict(zip(values, values if labels is None else labels, strict=True))
        self.values = list(self.labels)
        self._searched = pd.Series([text.casefold() for text in self.labels.values()], dtype="str")

    @classmethod
    def of_products(cls, products: pd.DataFrame) -> "Options":
        labels = products.name.where(
            products.name == products.id, products.name + " · " + products.id
        )
        return cls(products.id.tolist(), labels.tolist())

    def including(self, values: Sequence[str]) -> "Options":
        """A settings file may name products that this week's file lacks."""
        strangers = [value for value in values if value not in self.labels]
        if not strangers:
            return self
        return Options([*self.values, *strangers], [*self.labels.values(), *strangers])

    def pick(self, label: str, **binding: Any) -> str:
        chosen = [st.session_state.get(binding["key"]) or ""]
        picked: str = self._box(st.selectbox, label, chosen, **binding)
        return picked

    def pick_many(self, label: str, most: int | None = None, **binding: Any) -> list[str]:
        chosen = st.session_state.get(binding["key"], [])
        picked: list[str] = self._box(
            st.multiselect, label, chosen, select_all=False, max_selections=most, **binding
        )
        return picked

    def shortlist(self, typed: str, chosen: Sequence[str]) -> list[str]:
        """The shortest matches are taken, so that an exact one is always among them.

        What is chosen comes first, because a box closes its list if that moves.
        """
        rows = np.arange(min(SOME, len(self.values)))
        if typed := typed.strip().casefold():
            found = self._searched[self._searched.str.contains(typed, regex=False)]
            rows = np.union1d(rows, found.str.len().nsmallest(SOME).index)
        known = (value for value in chosen if value in self.labels)
        return list(dict.fromkeys([*known, *(self.values[row] for row in rows)]))

    def _box(self, widget: Any, label: str, chosen: Sequence[str], **options: Any) -> Any:
        options |= {"format_func": self.labels.__getitem__, "filter_mode": "contains"}
        if len(self.values) <= LISTED_WHOLE:
            return widget(label, self.values, **options)
        name, on_change = f"search-{options['key'].replace('.', '-')}", options.get("on_change")

        def changed() -> None:
            if on_change:
                on_change()
            st.rerun(scope="app")

        def typed() -> None:
            if "share" in st.query_params:  # only a whole run checks that the link is still live
                st.rerun(scope="app")

        @st.fragment  # so that typing runs nothing else
        def searched() -> Any:
            text = str(st.session_state.get(f"{name}-typing", {}).get("typed") or "")
            title, offered = f"{label} (type to search them all)", self.shortlist(text, chosen)
            with st.container(key=name, gap=None):
                value = widget(title, offered, **options | {"on_change": changed})
                st.components.v2.component("typing", js=_TYPING)(
                    key=f"{name}-typing",
                    data={"container": name, "answered": text},
                    on_typed_change=typed,
                )
            return value

        return searched()
