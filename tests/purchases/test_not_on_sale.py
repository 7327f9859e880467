"""No answer suggests what a catalogue says cannot be bought, or what the user has barred."""

from functools import cache

import pytest

import similarity
from similarity import Filters, Recommender, Scoring, read_catalogue, read_purchases
from similarity.cli import main
from similarity.purchases.answers.bundles import member_table
from similarity.sharing.purchases.answers import Answers
from tests.helpers import file, shop

ANSWERS = {
    "list": lambda r: r.table(fill=True).similar,
    "basket": lambda r: similarity.for_basket(r, ["Item 00"])["product"],
    "offers": lambda r: similarity.for_customers(r, new_only=False)["product"],
    "stand-ins": lambda r: similarity.instead(r.purchases, top=30, filters=r.filters).table.similar,
    "bundles": lambda r: similarity.bundles(r.purchases, 30, filters=r.filters).table["product"],
    "afterwards": lambda r: similarity.afterwards(r.purchases, "Item 00", filters=r.filters).table[
        "product"
    ],
    "a link's bundles": lambda r: member_table(Answers(r, r.table).bundles)["product"],
    "a link's afterwards": lambda r: Answers(r, r.table).afterwards("Item 00").table["product"],
}


@cache
def purchases():
    return read_purchases(shop())


@cache
def first_of(answer):
    """What it suggests first while nothing is barred."""
    return ANSWERS[answer](Recommender(purchases())).iloc[0]


@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.parametrize(
    "catalogue",
    [
        "Item 00,3,active\n{},0,active\n",
        "Item 00,3,active\n{},3,draft\n",
        "{},0,active\nItem 29,0,active\n",  # an export of only what has run out
    ],
)
def test_what_is_not_on_sale_is_not_suggested(answer, catalogue):
    known = read_catalogue(file("Name,Stock,Status\n" + catalogue.format(first_of(answer))))
    suggested = set(ANSWERS[answer](Recommender(purchases(), Scoring(), catalogue=known)))
    assert suggested and first_of(answer) not in suggested


@pytest.mark.parametrize("answer", ANSWERS)
def test_what_is_never_to_be_suggested_is_not(answer):
    filters = Filters(never=(first_of(answer).lower(),))
    suggested = set(ANSWERS[answer](Recommender(purchases(), filters=filters)))
    assert suggested and first_of(answer) not in suggested


@pytest.mark.parametrize(
    ("command", "barred"),
    [
        (["bundles"], "Item 05"),
        (["instead", "--for", "Item 00"], "Item 01"),
        (["afterwards", "--for", "Item 00"], "Item 16"),
    ],
)
def test_the_commands_take_never(command, barred, tmp_path, capsysbinary):
    shop().to_csv(tmp_path / "orders.csv", index=False)
    for flags, listed in ([], True), (["--never", barred], False):
        assert main([*command, str(tmp_path / "orders.csv"), *flags]) == 0
        assert (barred.encode() in capsysbinary.readouterr().out) == listed


@pytest.mark.parametrize("title", ["A ready-made bundle", "Bought together"])
def test_the_overview_puts_forward_nothing_that_is_barred(title):
    def named(**choices):
        findings = similarity.overview(purchases(), **choices).findings
        return next(finding.named for finding in findings if finding.title == title)

    barred = named()[-1]
    assert barred not in named(filters=Filters(never=(barred,)))
