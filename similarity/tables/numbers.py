"""Numbers as people write them. The decimal mark is settled from the whole column."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.tables.column import Column

_UNITS = r"[$€£¥]|usd|eur|gbp|chf|x|×|pcs?|pieces?|ea|each|units?|items?|stk|stück|uds?|kg|lbs?"
_TRIMMED = re.compile(rf"^(?:{_UNITS})\s*|(?<=^[-(])[$€£¥]|\s*(?:{_UNITS})\.?$|^'")
_WORDS = {"true": 1.0, "yes": 1.0, "y": 1.0, "x": 1.0, "✓": 1.0, "t": 1.0, "wahr": 1.0, "vrai": 1.0}
_WORDS |= dict.fromkeys(["false", "no", "n", "-", "f", "falsch", "faux"], 0.0)
_MARKS = {"point": (".", ","), "comma": (",", ".")}
_GRAMMAR = {
    name: re.compile(
        rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:e[-+]?\d{{1,3}})?"
    )
    for name, (mark, group) in _MARKS.items()
}


@lru_cache(maxsize=1024)
def is_number(cell: str) -> bool:
    return any(np.isfinite(_read(cell, name)) for name in _MARKS)


def decimal_marks(column: Column) -> dict[str, str]:
    """The decimal marks that some cell can be read with alone, each with such a cell."""
    found = {}
    for cell in _marked(column):
        readable = [name for name in _MARKS if np.isfinite(_read(cell, name))]
        if len(readable) == 1:
            found[readable[0]] = cell
    return found


def parse_numbers(
    column: Column, what: str, decimal: str | None = None, hint: str | None = None
) -> NDArray[np.float64]:
    """Each row's number, or NaN. True and false count as 1 and 0.

    `decimal` is the user's word. `hint` serves where no cell settles whether 1.234 is large.
    """
    if decimal is None:
        marks = decimal_marks(column)
        unsettled = [] if marks or hint else [c for c in _marked(column) if _two_readings(c)]
        if len(marks) > 1 or unsettled:
            cells = " and ".join(f"“{cell}”" for cell in unsettled[:1] or marks.values())
            raise InputError(
                f"{what} holds {cells}, so it is unclear whether decimals follow a point or a "
                "comma. Set Decimal mark (--decimal point or --decimal comma)."
            )
        decimal = next(iter(marks), hint or "point")
    return np.array([_read(cell, decimal) for cell in column.values.to_pylist()])[column.codes]


def _marked(column: Column) -> list[str]:
    used = np.unique(column.codes[column.matches("[.,]")])
    return list(column.values.take(used).to_pylist())


def _two_readings(cell: str) -> bool:
    return bool(abs(_read(cell, "point") - _read(cell, "comma")) > 0)


def _read(cell: str, decimal: str) -> float:
    text = unicodedata.normalize("NFKC", cell[:60]).casefold().replace("−", "-")
    if text in _WORDS:
        return _WORDS[text]
    text = _TRIMMED.sub("", text)
    if text.endswith("-") or text[:1] + text[-1:] == "()":  # negatives, as ledgers write them
        text = "-" + text.strip("()-")
    if len(cell) > 60 or not _GRAMMAR[decimal].fullmatch(text):
        return np.nan
    mark, group = _MARKS[decimal]
    try:
        number = float(re.sub(f"[{group} '’]", "", text).replace(mark, "."))
    except ValueError:  # a sign or a mark with no digit
        return np.nan
    return number if abs(number) < 1e30 else np.nan
