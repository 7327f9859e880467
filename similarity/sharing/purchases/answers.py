"""The answers that a link may hold, as the sender has them: before anything is withheld."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from similarity.errors import InputError
from similarity.purchases.answers import gaps, offers
from similarity.purchases.answers.afterwards import Afterwards, afterwards
from similarity.purchases.answers.bundles import Bundle, bundle, bundles
from similarity.purchases.answers.compare import Comparison, compare
from similarity.purchases.answers.instead import Instead, instead
from similarity.purchases.answers.overview import Overview, overview
from similarity.purchases.answers.parts import REST, parts, presets
from similarity.purchases.answers.together import Recommender
from similarity.purchases.backtest.verdict import Backtest
from similarity.purchases.dataset import Purchases

Part = Literal["overview", "instead", "afterwards", "bundles", "compare"]
PARTS: dict[Part, str] = {
    "overview": "Overview",
    "instead": "Offer instead",
    "afterwards": "Afterwards",
    "bundles": "Bundles",
    "compare": "Compare",
}


@dataclass(frozen=True)
class Opening:
    """What the sender was looking at. Products are given by id."""

    tab: str = "overview"
    product: str | None = None
    pair: str | None = None
    basket: tuple[str, ...] = ()
    own_set: tuple[str, ...] = ()
    days: int | None = None  # of Afterwards
    sides: tuple[str, str] | None = None  # of the comparison

    @classmethod
    def of(cls, about: dict[str, Any]) -> "Opening":
        """That of published results. Dates to compare are left behind, as they would go stale."""
        compared = about.get("parts", {}).get("compare", {})
        sides = compared.get("a", ""), compared.get("b", "")
        by_segment = all("=" in side or side == REST for side in sides)
        return cls(
            about.get("tab", cls.tab),
            about.get("product"),
            about.get("pair"),
            sides=sides if by_segment else None,
        )

    def within(self, purchases: Purchases) -> "Opening":
        """Without a comparison that this data cannot serve."""
        try:
            if self.sides:
                parts(purchases, *self.sides)
        except InputError:
            return replace(self, sides=None)
        return self


@dataclass(frozen=True, eq=False)
class Answers:
    """Each is worked out when first asked for, and once, whatever threshold is then tried."""

    recommender: Recommender
    make_lists: Callable[[], pd.DataFrame]
    opening: Opening = Opening()
    top: int = 10
    tested: Backtest | None = None  # if a backtest was run
    one_product: bool = False  # the opening's alone, as for a report
    _overviews: dict[bool, Overview] = field(default_factory=dict, init=False)
    _afterwards: dict[str, Afterwards] = field(default_factory=dict, init=False)

    @property
    def purchases(self) -> Purchases:
        return self.recommender.purchases

    @cached_property
    def available(self) -> tuple[Part, ...]:
        """The parts that this data can serve."""
        lacking = {"afterwards": gaps.no_history(self.purchases), "compare": self.sides is None}
        return tuple(part for part in PARTS if not lacking.get(part))

    @cached_property
    def lists(self) -> pd.DataFrame:
        return self.make_lists()

    @cached_property
    def basket(self) -> pd.DataFrame:
        return offers.for_basket(self.recommender, self.opening.basket, self.top)

    @cached_property
    def instead(self) -> Instead:
        product = self.opening.product if self.one_product else None
        scoring, filters = self.recommender.scoring, self.recommender.filters
        edits, catalogue = self.recommender.edits.given, self.recommender.catalogue
        return instead(
            self.purchases,
            product,
            scoring=scoring,
            filters=filters,
            edits=edits,
            catalogue=catalogue,
        )

    @cached_property
    def bundles(self) -> tuple[Bundle, ...]:
        return bundles(self.purchases, filters=self.recommender.filters).cards

    @cached_property
    def own_set(self) -> Bundle | None:
        chosen = self.opening.own_set
        return bundle(self.purchases, chosen) if len(chosen) > 1 else None

    @cached_property
    def sides(self) -> tuple[str, str] | None:
        """The sender's, or else the most useful that the data offers."""
        return self.opening.sides or next(((p.a, p.b) for p in presets(self.purchases)), None)

    @cached_property
    def comparison(self) -> Comparison:
        assert self.sides
        return compare(self.purchases, *self.sides)

    @cached_property
    def without_money(self) -> Purchases:
        return self.purchases.without_money()

    def overview(self, money: bool) -> Overview:
        if money not in self._overviews:
            self._overviews[money] = overview(self.purchases, money=money)
        return self._overviews[money]

    def afterwards(self, product: str) -> Afterwards:
        if product not in self._afterwards:
            days, filters = self.opening.days, self.recommender.filters
            self._afterwards[product] = afterwards(self.purchases, product, days, filters=filters)
        return self._afterwards[product]
