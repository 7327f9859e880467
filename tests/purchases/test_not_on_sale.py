"""No answer suggests what a catalogue says cannot be bought, or what the user has barred."""

from functools import cache

import pytest

import similarity
from similarity import Filters, Recommender, Scoring, read_catalogue, read_purchases
from similarity.cli import main
from similarity.purchases.answers.bundles import member_table
from similarity.sharing.purchases.answers import Answers
from tests.helpers import file, shop

FOLLOWED = "Item 00"  # by Item 01, among others
ANSWERS = {
    "list": lambda r: r.table(fill=True).similar,
    "basket": lambda r: similarity.for_basket(r, ["Item 00"])["product"],
    "offers": lambda r: similarity.for_customers(r, new_only=False)["product"],
    "stand-ins": lambda r: similarity.instead(r.purchases, top=30, filters=r.filters).table.similar,
    "bundles": lambda r: similarity.bundles(r.purchases, 30, filters=r.filters).table["product"],
    "afterwards": lambda r: similarity.afterwards(r.purchases, FOLLOWED, filters=r.filters).table[
        "product"
    ],
    "a link's bundles": lambda r: member_table(Answers(r, r.table).bundles)["product"],
    "a link's afterwards": lambda r: Answers(r, r.table).afterwards(FOLLOWED).table["product"],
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


@pytest.mark.parametrize("answer", ANSWERS)
def test_what_is_never_to_be_suggested_is_not(answer):
    suggested = set(ANSWERS[answer](Recommender(purchases(), filters=Filters(never=("item 01",)))))
    assert suggested and "Item 01" not in suggested


@pytest.mark.parametrize(
    "command", [["bundles"], ["instead", "--for", "Item 00"], ["afterwards", "--for", FOLLOWED]]
)
def test_the_commands_take_never(command, tmp_path, capsysbinary):
    shop().to_csv(orders := tmp_path / "orders.csv", index=False)
    for flags, listed in ([], True), (["--never", "Item 01"], False):
        assert main([*command, str(orders), *flags]) == 0
        assert (b"Item 01" in capsysbinary.readouterr().out) == listed
