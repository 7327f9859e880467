"""What was understood of a file, and what became of each of its rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.reading.options import Layout
from similarity.tables import Table


class Reason(StrEnum):
    """Why a row was set aside. A row is given the first reason that applies to it."""

    NO_PRODUCT = "no product"
    NOT_A_LINE = "not an item line"
    NOT_A_PRODUCT = "not a product"
    CANCELLED = "cancelled or refunded"
    UNREADABLE = "quantity missing or unreadable"
    ZERO = "quantity of zero"
    GUEST = "guest"
    REPEAT = "repeated line"
    RETURN = "return, not netted"
    UNMATCHED = "return with no purchase"


USED = len(Reason)
EMPTY = USED + 1  # a row with nothing in it, which is not counted as read


@dataclass(frozen=True, eq=False)
class Outline:
    """What can be said of a file before its columns have roles."""

    sheets: tuple[str, ...]
    sheet: str | None
    layout: Layout
    columns: list[str]
    preview: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Receipt:
    outline: Outline
    roles: dict[str, list[str]]
    fate: NDArray[np.int8]  # per row: the place of its Reason, or USED, or EMPTY
    not_products: dict[str, int]  # label → lines
    notes: list[str]
    reopen: Callable[[], Table] = field(repr=False)

    @property
    def rows_read(self) -> int:
        return int((self.fate != EMPTY).sum())

    @property
    def rows_used(self) -> int:
        return int((self.fate == USED).sum())

    @property
    def set_aside(self) -> dict[str, int]:
        counts = np.bincount(self.fate[self.fate < USED], minlength=USED)
        return {str(reason): int(n) for reason, n in zip(Reason, counts, strict=True) if n}

    def set_aside_rows(self) -> pd.DataFrame:
        """Those rows as the file has them, after their number and their reason."""
        table, rows = self.reopen(), np.flatnonzero(self.fate < USED)
        frame = table.frame(list(table.rows(rows)))
        reasons = np.array(list(Reason))[self.fate[rows]]
        frame.insert(0, "reason", reasons, allow_duplicates=True)
        frame.insert(0, "row", rows + table.number(0), allow_duplicates=True)
        return frame
