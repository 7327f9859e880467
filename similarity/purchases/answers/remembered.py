"""Work that depends on a dataset alone, done once however often the settings change."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from similarity.purchases.dataset import Purchases

T = TypeVar("T")


def per_dataset(work: Callable[[Purchases], T]) -> Callable[[Purchases], T]:
    """Keep each result as long as its dataset lives. A result must not refer to the dataset."""
    results: WeakKeyDictionary[Purchases, T] = WeakKeyDictionary()

    @wraps(work)
    def remembered(purchases: Purchases) -> T:
        if purchases not in results:
            results[purchases] = work(purchases)
        return results[purchases]

    return remembered
