"""The view, kept in the address. Names and values are public: docs/sharing.md lists them.

Streamlit's own binding stores a widget's label and drops a wrong value in silence. Here the address
holds stable values, a wrong one is reported, and what names an upload's contents is left out.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.ui.text import literal

T = TypeVar("T")
Number = TypeVar("Number", int, float)
View = dict[str, list[str]]
PRIVATE = {"product", "pair", "basket", "never", "document", "other", "name"}
"""Kept out of the address while the data is an upload."""


@dataclass(frozen=True)
class Param(Generic[T]):
    """`parse` raises ValueError or KeyError for texts that do not fit."""

    name: str
    default: T
    parse: Callable[[list[str]], T]
    show: Callable[[T], list[str]] = lambda value: [str(value)]


def choice(name: str, options: Collection[Any], default: T) -> Param[T]:
    return Param(name, default, lambda texts: _among(texts[-1], options))


def choices(name: str, options: Collection[str]) -> Param[list[str]]:
    return Param(name, [], lambda texts: [_among(t, options) for t in dict.fromkeys(texts)], list)


def labelled(name: str, labels: Mapping[str, str]) -> Param[str]:
    """For tabs, whose value is their label. The first is the default."""
    values = {label: value for value, label in labels.items()}
    return Param(
        name, next(iter(values)), lambda texts: labels[texts[-1]], lambda label: [values[label]]
    )


def number(name: str, default: Number, low: Number, high: Number) -> Param[Number]:
    def parse(texts: list[str]) -> Number:
        if not low <= (value := type(default)(texts[-1])) <= high:
            raise ValueError(value)
        return value

    return Param(name, default, parse, lambda value: [f"{value:.12g}"])


def flag(name: str, default: bool = False) -> Param[bool]:
    return Param(name, default, lambda t: {"1": True, "0": False}[t[-1]], lambda on: [str(int(on))])


def day(name: str) -> Param[date | None]:
    return Param(name, None, lambda texts: date.fromisoformat(texts[-1]))


def rows_of_numbers(
    name: str, default: list[list[float]], fits: Callable[[list[list[float]]], bool]
) -> Param[list[list[float]]]:
    """One `name=1,2` for each row."""

    def parse(texts: list[str]) -> list[list[float]]:
        rows = [[float(cell) for cell in text.split(",")] for text in texts]
        if (
            len(set(map(len, rows))) != 1
            or not all(abs(x) <= 1e12 for row in rows for x in row)
            or not fits(rows)
        ):
            raise ValueError(rows)
        return rows

    return Param(
        name, default, parse, lambda rows: [",".join(f"{x:.12g}" for x in row) for row in rows]
    )


def view_of(page: str) -> View:
    view: View = st.session_state.setdefault(f"view.{page}", {})
    return view


def restart(page: str, view: View) -> None:
    """Give a page a new view, from a callback or from another page."""
    st.session_state[f"view.{page}"] = view
    st.session_state["view_changed"] = True


def leading_to(page: str, view: View) -> View:
    """A view's address. Within this visit it leads back to the whole view, private parts too."""
    if (address := public(view)) != view:
        _whole_views(page)[_key(address)] = view
    else:
        _whole_views(page).pop(_key(address), None)
    return address


def forget(page: str) -> None:
    _whole_views(page).clear()


def _whole_views(page: str) -> dict[str, View]:
    views: dict[str, View] = st.session_state.setdefault(f"views.{page}", {})
    return views


def _key(address: View) -> str:
    return urlencode(sorted(address.items()), doseq=True)


def public(view: View) -> View:
    hidden = PRIVATE if view.get("data") == ["upload"] else set()
    return {name: texts for name, texts in view.items() if name not in hidden}


class Link:
    """One page's view. It outlasts a visit to another page, and an arriving address replaces it."""

    def __init__(self, page: str, sidebar: DeltaGenerator) -> None:
        self.page, self.sidebar, self._alerts = page, sidebar, st.container()
        self._reported: set[str] = set()
        state = st.session_state
        self._just_changed = state.pop("just_changed", None)
        address = {name: st.query_params.get_all(name) for name in st.query_params}
        if not state.pop("view_changed", False) and address != public(self.view):
            state[f"view.{page}"] = _whole_views(page).get(_key(address), address)
        if address != leading_to(page, self.view):
            st.query_params.from_dict(public(self.view))

    @property
    def view(self) -> View:
        return view_of(self.page)

    def address(self, view: View | None = None) -> str:
        """The full address of this page, showing the present view or another."""
        query = urlencode(public(self.view) if view is None else view, doseq=True, safe=",")
        return (st.context.url or "") + "?" * bool(query) + query

    def text(self, name: str) -> str:
        return self.view.get(name, [""])[-1]

    def get(self, param: Param[T]) -> T:
        if not (texts := self.view.get(param.name)):
            return param.default
        try:
            return param.parse(texts)
        except (ValueError, KeyError):
            if param.name not in self._reported:
                self._reported.add(param.name)
                asked = f"{param.name}={', '.join(texts)}"[:120]
                message = (
                    f"This link asks for “{asked}”, which does not fit the data here. "
                    "The default is shown instead."
                )
                self._alerts.warning(literal(message))
            return param.default

    def set(self, param: Param[T], value: T) -> None:
        """For callbacks, or before `st.rerun`."""
        self.clear(param.name)
        if value not in (param.default, None):
            self.view[param.name] = param.show(value)

    def clear(self, *names: str) -> None:
        restart(self.page, {name: texts for name, texts in self.view.items() if name not in names})

    def bind(self, param: Param[Any], clears: Collection[str] = ()) -> dict[str, Any]:
        """The arguments that tie a widget to a parameter. A change drops those that it `clears`."""
        key = f"{self.page}.{param.name}"
        value = self.get(param)
        # Sending a widget the value that it has just sent would wipe what was typed there since.
        if key != self._just_changed or value != st.session_state.get(key):
            st.session_state[key] = value

        def changed() -> None:
            st.session_state["just_changed"] = key
            self.clear(*clears)
            self.set(param, st.session_state[key])

        return {"key": key, "on_change": changed}


def _among(text: str, options: Collection[Any]) -> Any:
    if text not in options:
        raise ValueError(text)
    return text
