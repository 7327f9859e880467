"""What each part of a snapshot passes through."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases import segments
from similarity.purchases.dataset import Purchases
from similarity.sharing.purchases import names
from similarity.sharing.purchases.threshold import Threshold


@dataclass(frozen=True, eq=False)
class Sifted:
    """What may be published of one answer. `about` has a count of what is `withheld`."""

    about: dict[str, Any]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Sieve:
    purchases: Purchases
    threshold: Threshold
    money: bool

    @cached_property
    def personal(self) -> NDArray[np.bool_]:
        return names.personal_products(self.purchases)

    @cached_property
    def personal_category(self) -> NDArray[np.bool_]:
        """The products whose category may not be named."""
        return names.personal(self.purchases, self.purchases.products.category)

    @cached_property
    def named(self) -> NDArray[np.bool_]:
        """The products that may be named at all."""
        return self.threshold.met_by_products(self.purchases) & ~self.personal

    @cached_property
    def _named_ids(self) -> "pd.Index[str]":
        ids: pd.Series[str] = self.purchases.products.id[self.named]
        return pd.Index(ids)

    def may_name(self, *columns: "pd.Series[str]") -> NDArray[np.bool_]:
        """Marks the rows in which every one of these products' ids may be named."""
        found = [self._named_ids.get_indexer(pd.Index(column)) >= 0 for column in columns]
        return np.asarray(np.logical_and.reduce(found))

    def may_name_segment(self, condition: str) -> bool:
        """Whether a condition such as `Country=France` speaks of enough buyers, and no person."""
        column, _, value = condition.partition("=")
        if names.personal(self.purchases, [column, value]).any():
            return False
        try:
            lines = segments.meeting(self.purchases.bought, self.purchases.segments, [condition])
        except InputError:  # the other filters have left nothing of it
            return False
        return self.enough(self.purchases.bought.buyer[lines])

    def enough(self, buyers: Any) -> bool:
        return self.threshold.met_by(self.purchases, buyers)

    def priced(self, table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """With those columns of money blank, unless money was asked for."""
        return table if self.money else table.assign(**dict.fromkeys(columns, np.nan))
