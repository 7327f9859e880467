"""The rules that decide which lines count. A line is given the first reason that applies."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases import netting
from similarity.purchases.reading.options import Cleaning
from similarity.purchases.reading.receipt import USED, Reason

Mask = NDArray[np.bool_]


@dataclass(eq=False)
class Sieve:
    """The fate of each line, as the rules are applied."""

    size: int
    fate: NDArray[np.int8] = field(init=False)

    def __post_init__(self) -> None:
        self.fate = np.full(self.size, USED, np.int8)

    @property
    def kept(self) -> Mask:
        return np.asarray(self.fate == USED)

    def given(self, reason: Reason) -> Mask:
        return np.asarray(self.fate == list(Reason).index(reason))

    def set_aside(self, reason: Reason, lines: "Mask | pd.Series[bool]") -> None:
        if lines.any():
            self.fate[np.asarray(lines) & self.kept] = list(Reason).index(reason)


def sift(sieve: Sieve, lines: pd.DataFrame, guests: Mask | None, rules: Cleaning) -> Mask:
    """The rules that need to know each line's buyer. Gives the lines that show their product to
    be real, which it is even if nothing of it stays bought."""
    if rules.drop_cancelled and lines.cancelled.any():
        sieve.set_aside(Reason.CANCELLED, _cancelled(lines))
    sieve.set_aside(Reason.UNREADABLE, lines.quantity.isna())
    real = sieve.kept
    sieve.set_aside(Reason.ZERO, lines.quantity == 0)
    if guests is not None and not rules.keep_guests:
        sieve.set_aside(Reason.GUEST, guests)
    if not rules.add_repeats:
        same = lines.columns.intersection(["product", "buyer", "order", "date", "quantity"])
        sieve.set_aside(Reason.REPEAT, lines[same].assign(kept=sieve.kept).duplicated())
    if not rules.net_returns:
        sieve.set_aside(Reason.RETURN, lines.quantity < 0)
    sieve.set_aside(Reason.UNMATCHED, netting.unmatched(lines, sieve.kept))
    return real


def _cancelled(lines: pd.DataFrame) -> Mask:
    """A return that is marked as cancelled or refunded is still netted, unless the purchase that
    it undoes is marked too."""
    marked = lines.loc[lines.cancelled, ["buyer", "product", "quantity"]]
    is_sale = ~(marked.quantity < 0)
    has_sale = is_sale.groupby([marked.buyer, marked["product"]]).transform("any")
    found = np.zeros(len(lines), dtype=bool)
    found[marked.index] = has_sale
    return found
