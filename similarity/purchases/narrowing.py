"""The part of a dataset that a set of filters asks about."""

from collections.abc import Hashable
from dataclasses import replace
from weakref import WeakKeyDictionary

from similarity.purchases.dataset import Purchases
from similarity.purchases.settings import Filters
from similarity.purchases.shop.catalogue import Catalogue
from similarity.purchases.shop.matching import enrich

_latest: WeakKeyDictionary[Purchases, tuple[Hashable, Purchases]] = WeakKeyDictionary()


def narrowed(
    purchases: Purchases, filters: Filters, catalogue: Catalogue | None = None
) -> Purchases:
    """The filters' segment and period, at their level, with what the catalogue knows.

    A dataset's latest result lives as long as it does, so that another score or another question
    about the same part nets no return again.
    """
    key = filters.where, filters.start, filters.end, filters.level, catalogue
    if (known := _latest.get(purchases)) and known[0] == key:
        return known[1]
    part = with_catalogue(purchases, catalogue)
    part = part.where(*filters.where).between(filters.start, filters.end).at(filters.level)
    if part is not purchases:
        _latest[purchases] = key, part
    return part


def with_catalogue(purchases: Purchases, catalogue: Catalogue | None) -> Purchases:
    if catalogue is None:
        return purchases
    return replace(purchases, products=enrich(purchases.products, catalogue))
