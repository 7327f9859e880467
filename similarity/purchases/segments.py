"""Narrowing order lines by a column that has few values, such as a country or a store."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.tables import listed


def values(column: "pd.Series[str]") -> list[str]:
    """Those in use, the commonest first. A blank is "", and `Country=` asks for it."""
    counts = (
        column.value_counts(sort=False).sort_index().sort_values(ascending=False, kind="stable")
    )
    return [str(value) for value in counts.index[counts > 0]]


def conditions(segments: dict[str, list[str]]) -> list[str]:
    """Each that would narrow anything, such as `Country=France`."""
    return [f"{name}={value}" for name, some in segments.items() if len(some) > 1 for value in some]


def label(condition: str) -> str:
    """Such as "Country: France"."""
    column, _, value = condition.partition("=")
    return f"{column}: {value or '(blank)'}"


def meeting(
    lines: pd.DataFrame, segments: dict[str, list[str]], conditions: Sequence[str]
) -> NDArray[np.bool_]:
    """The lines that have, in each column named, one of the values named for it."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for condition in conditions:
        column, found = _resolved(condition, segments)
        wanted[column] += found
    met = np.logical_and.reduce([lines[name].isin(some) for name, some in wanted.items()])
    if not met.any():
        raise InputError(f"No purchase meets all of {listed(conditions)}.")
    return np.asarray(met)


def _resolved(condition: str, segments: dict[str, list[str]]) -> tuple[str, list[str]]:
    """The column and the values that a condition means, whatever its letter case."""
    if not segments:
        raise InputError(
            f"“{condition}” cannot be met: the files have no column with few values to narrow by."
        )
    name, equals, value = (part.strip() for part in condition.partition("="))
    if not equals:
        raise InputError(f"Write “{condition}” as a column and a value, such as Country=France.")
    columns = [column for column in segments if column.casefold() == name.casefold()]
    if not columns:
        raise InputError(f"There is no segment “{name}”, only {listed(list(segments))}.")
    column = name if name in columns else columns[0]
    found = [known for known in segments[column] if known.casefold() == value.casefold()]
    if not found:
        raise InputError(
            f"No purchase has “{value}” in “{column}”. Its values are {listed(segments[column])}."
        )
    return column, found
