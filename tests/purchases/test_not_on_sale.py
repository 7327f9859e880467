"""No answer suggests what a catalogue says cannot be bought."""

from functools import cache

import pytest

import similarity
from similarity import Recommender, Scoring, read_catalogue, read_purchases
from tests.helpers import file, shop

ANSWERS = {
    "list": lambda r: r.table(fill=True).similar,
    "basket": lambda r: similarity.for_basket(r, ["Item 00"])["product"],
    "offers": lambda r: similarity.for_customers(r, new_only=False)["product"],
    "stand-ins": lambda r: similarity.instead(r.purchases, top=30).table.similar,
    "bundles": lambda r: similarity.bundles(r.purchases, 30).table["product"],
}


@cache
def purchases():
    return read_purchases(shop())


@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.parametrize(
    "catalogue",
    [
        "Item 00,3,active\nItem 01,0,active\nItem 03,3,active\nItem 04,3,active\n",
        "Item 00,3,active\nItem 01,3,draft\nItem 03,3,active\nItem 04,3,active\n",
        "Item 01,0,active\nItem 29,0,active\n",  # an export of only what has run out
    ],
)
def test_what_is_not_on_sale_is_not_suggested(answer, catalogue):
    known = read_catalogue(file(f"Name,Stock,Status\n{catalogue}"))
    assert "Item 01" in set(ANSWERS[answer](Recommender(purchases())))
    suggested = set(ANSWERS[answer](Recommender(purchases(), Scoring(), catalogue=known)))
    assert suggested and "Item 01" not in suggested
