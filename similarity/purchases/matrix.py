"""The purchase matrix: products down, orders or customers across."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from similarity.vectors import Index, pattern


@dataclass(frozen=True, eq=False)
class PurchaseMatrix:
    """Net quantities, products × orders or customers. One buyer's columns lie side by side."""

    quantities: sparse.csr_array
    codes: NDArray[np.intp]  # per column: its order or buyer
    owners: NDArray[np.int32]  # per column: its buyer
    sizes: NDArray[np.int32]  # per column: its distinct products

    @classmethod
    def of(
        cls, lines: pd.DataFrame, quantity: NDArray[np.float64], across: str, products: int
    ) -> "PurchaseMatrix":
        """With a column for each value of `across` that has some net quantity."""
        of_line = lines[across].to_numpy()
        owner = np.full(of_line.max(initial=-1) + 1, -1, np.int32)
        owner[of_line[quantity > 0]] = lines.buyer.to_numpy()[quantity > 0]
        codes = np.flatnonzero(owner >= 0)
        codes = codes[np.argsort(owner[codes], kind="stable")]
        column = np.zeros(len(owner), np.int32)
        column[codes] = np.arange(len(codes))
        baskets = sparse.csr_array(
            (quantity, (column[of_line], lines["product"].to_numpy())),
            shape=(max(len(codes), 1), products),  # lines at 0 need a row to go to
        )
        baskets.eliminate_zeros()
        baskets = baskets if len(codes) else baskets[:0]
        return cls(baskets.T.tocsr(), codes, owner[codes], np.diff(baskets.indptr))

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
