"""The purchases in a file, and the matrices made from them."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from similarity.errors import InputError
from similarity.purchases import netting
from similarity.purchases.lines import Lines
from similarity.purchases.receipt import Receipt
from similarity.purchases.settings import Basis
from similarity.vectors import Index, pattern

SEVERAL_PRODUCTS = 0.2  # the share of orders that must hold several for order to be the default


@dataclass(frozen=True, eq=False)
class PurchaseMatrix:
    """Net quantities, products × orders or customers. One buyer's columns lie side by side."""

    quantities: sparse.csr_array
    codes: NDArray[np.intp]  # per column: its order or customer
    owners: NDArray[np.int32]  # per column: its buyer
    sizes: NDArray[np.int32]  # per column: its distinct products

    @cached_property
    def amounts(self) -> Index:
        return Index(self.quantities)

    @cached_property
    def presence(self) -> Index:
        """Bought or not."""
        return Index(pattern(self.quantities))

    @cached_property
    def counts(self) -> NDArray[np.int32]:
        """Per product: the columns that hold it."""
        return np.diff(self.quantities.indptr)


@dataclass(frozen=True, eq=False)
class Purchases:
    """Products are sorted by id, so that their row numbers do not depend on the file's order."""

    products: pd.DataFrame  # id, name, category
    lines: Lines  # returns not yet netted, so that any period can be netted by itself
    customer_ids: Any  # Arrow text by code, or None; higher codes are guests
    order_ids: Any
    receipt: Receipt

    @cached_property
    def bought(self) -> Lines:
        return netting.net(self.lines, self.order_ids)

    @property
    def bases(self) -> list[Basis]:
        """What the file can be compared by."""
        have: dict[Basis, Any] = {"order": self.lines.order, "customer": self.lines.customer}
        return [basis for basis, codes in have.items() if codes is not None]

    @cached_property
    def default_basis(self) -> Basis:
        if len(self.bases) == 1:
            return self.bases[0]
        sizes = self.matrix("order").sizes
        return "order" if (sizes > 1).sum() >= SEVERAL_PRODUCTS * len(sizes) else "customer"

    @cached_property
    def period(self) -> tuple[date, date] | None:
        if self.lines.date is None or np.isnat(self.lines.date).all():
            return None
        ends = np.array([np.nanmin(self.lines.date), np.nanmax(self.lines.date)], "M8[D]")
        return ends[0].item(), ends[1].item()

    @cached_property
    def totals(self) -> pd.DataFrame:
        """`id`, `name`, distinct `buyers` and net `quantity` of each product."""
        matrix = self.matrix(self.bases[-1]).quantities
        return self.products[["id", "name"]].assign(
            buyers=np.diff(matrix.indptr), quantity=matrix.sum(axis=1).round(9)
        )

    def matrix(self, by: Basis) -> PurchaseMatrix:
        if by not in self.bases:
            raise InputError(f"The file has no {by} column, so it cannot be compared by {by}.")
        return self._by_order if by == "order" else self._by_customer

    def between(self, start: date | None, end: date | None) -> "Purchases":
        """The lines of those days, both included."""
        if start is None and end is None:
            return self
        if self.lines.date is None:
            problem = "A date range needs dates, and the file has no usable ones."
            raise InputError(" ".join([problem, *self.receipt.notes]))
        days = self.lines.date.astype("M8[D]")
        within = (days >= np.datetime64(start or date.min)) & (
            days <= np.datetime64(end or date.max)
        )
        if not within.any():
            raise InputError("Nothing was bought in that date range.")
        return self.only(within)

    def only(self, lines: NDArray[np.bool_]) -> "Purchases":
        return replace(self, lines=self.lines.take(lines))

    @cached_property
    def _by_order(self) -> PurchaseMatrix:
        return self._build(self.bought.basket)

    @cached_property
    def _by_customer(self) -> PurchaseMatrix:
        return self._build(self.bought.buyer)

    def _build(self, of_line: NDArray[np.int32]) -> PurchaseMatrix:
        lines = self.bought
        owner = np.full(of_line.max(initial=-1) + 1, -1, np.int32)
        live = lines.quantity > 0
        owner[of_line[live]] = lines.buyer[live]
        codes = np.flatnonzero(owner >= 0)
        codes = np.sort(owner[codes].astype(np.int64) << 32 | codes) & 0xFFFFFFFF
        column = np.zeros(len(owner), np.int32)
        column[codes] = np.arange(len(codes))
        shape = len(codes) + 1, len(self.products)  # lines at 0 need a row to go to
        baskets = sparse.csr_array((lines.quantity, (column[of_line], lines.product)), shape=shape)
        baskets.eliminate_zeros()
        baskets.resize(len(codes), len(self.products))  # type: ignore[call-arg, arg-type]
        return PurchaseMatrix(baskets.T.tocsr(), codes, owner[codes], np.diff(baskets.indptr))
