"""Dates as people write them. Day-month order is settled from the whole column, or not at all."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser
from numpy.typing import NDArray

from similarity.tables.column import Column
from similarity.tables.table import header_key

_CLOCK = r"(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d))?[.\d]*\s*(?P<half>[ap]m)?"
_TIMED = rf"(?is)^(?P<day>.*?)(?:[T\s,]+{_CLOCK}.*)?$"
_NUMERIC = re.compile(r"(\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d)")
_MONTHS = """jan january januar janv janvier ene enero|feb february februar fevr fevrier febrero
|mar march maerz mrz mars marzo|apr april avr avril abr abril|may mai mayo|jun june juni juin junio
|jul july juli juil juillet julio|aug august aout ago agosto|sep sept september septembre septiembre
|oct october okt oktober octobre octubre|nov november novembre noviembre
|dec december dez dezember decembre dic diciembre"""
_SPELLINGS: Any = [tuple(names.split()) for names in _MONTHS.split("|")]


class _Months(parser.parserinfo):
    MONTHS = _SPELLINGS


def parse_dates(column: Column, order: str | None) -> tuple[NDArray[np.datetime64] | None, str]:
    """Each row's clock time as written (NaT where it has none), and a note for the user.

    Where nothing says whether 03/04/2025 is in March or in April, there are no dates.
    """
    with suppress(pa.ArrowInvalid):  # ISO dates, the commonest, need no guessing
        known = column.values[1:].cast(pa.timestamp("ns")).to_numpy().astype("M8[s]")
        return np.append(np.datetime64("NaT", "s"), known)[column.codes], ""
    parts = pc.extract_regex(column.values, _TIMED)
    days = Column.of(parts.field("day"))
    written = days.values.to_pylist()
    numeric = [found for day in written if (found := _NUMERIC.fullmatch(day))]
    if order is None:
        orders = {"day-first" for m in numeric if int(m[1]) > 12 >= int(m[3])}
        orders |= {"month-first" for m in numeric if int(m[3]) > 12 >= int(m[1])}
        open_ = [m[0] for m in numeric if int(m[1]) != int(m[3]) and (orders or m[2] != ".")]
        if len({m[4] for m in numeric if len(m[4]) == 2}) > 3 + len({m[1] for m in numeric}):
            return None, f"Dates such as {numeric[0][0]} are not used: write the year in full."
        if open_ and len(orders) != 1:
            return None, (
                f"Dates such as {open_[0]} are not used, "
                "because the column does not settle whether "
                "the day or the month comes first. Set Date order (--dates) to use them."
            )
        order = orders.pop() if orders else "day-first"  # dates with dots are always day-first
    midnight = np.array([_day(day, order == "day-first") for day in written], dtype="M8[s]")
    times = (midnight[days.codes] + _seconds(parts))[column.codes]
    unread = np.flatnonzero(np.isnat(times) & column.filled)
    note = (
        f"{len(unread):,} dates, such as “{column[unread[0]][:40]}”, are unreadable."
        if len(unread)
        else ""
    )
    return times, note


def _day(text: str, day_first: bool) -> date | None:
    with suppress(ValueError, ArithmeticError):
        if re.fullmatch(r"[2-7]\d{4}(\.\d*)?", text):  # a spreadsheet's count of days
            return date(1899, 12, 30) + timedelta(days=int(float(text)))
        if re.fullmatch(r"1\d{9}(\d{3})?", text):  # seconds or milliseconds since 1970
            return date(1970, 1, 1) + timedelta(seconds=int(text[:10]))
        words = " ".join(filter(None, map(header_key, re.findall(r"[^\W\d_]+|\d+", text[:60]))))
        words = re.sub(r"(?<=\d) (st|nd|rd|th|er)\b", "", words)
        if len(words.split()) >= 3 or re.fullmatch(r"(19|20)\d{6}", words):
            first = day_first and bool(_NUMERIC.fullmatch(text))
            return parser.parse(words, _Months(), dayfirst=first, ignoretz=True).date()
    return None


def _seconds(parts: Any) -> NDArray[np.timedelta64]:
    h, m, s = (
        pc.utf8_lpad(parts.field(name), 1, "0").cast(pa.int64()).to_numpy() for name in "hms"
    )
    half = np.asarray(pc.utf8_lower(parts.field("half")))
    h = np.where(half == "", h, h % 12 + 12 * (half == "pm"))
    return np.asarray(h * 3600 + m * 60 + s, dtype="m8[s]")
