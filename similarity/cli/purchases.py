"""`similarity recommend` and `similarity customers`."""

import sys
from argparse import Namespace
from typing import get_args

import numpy as np

from similarity.cli import flags, output
from similarity.errors import InputError
from similarity.purchases import evidence, offers, overview, shop, summary
from similarity.purchases.catalogue import read_catalogue
from similarity.purchases.data import Purchases
from similarity.purchases.reading import read_purchases
from similarity.purchases.recommender import Recommender
from similarity.purchases.settings import Settings


def register(add_command: flags.AddCommand) -> None:
    lists = add_command("recommend", help="the products most like each product, as CSV")
    which = lists.add_mutually_exclusive_group()
    which.add_argument("--for", dest="one", metavar="PRODUCT", help="only this code or name")
    which.add_argument("--basket", action="append", metavar="PRODUCT", help="what to add to these")
    which.add_argument("--shop", choices=get_args(shop.Shop), help="write an import file for it")
    lists.add_argument("--why", action="store_true", help="add each pair's evidence in words")
    lists.set_defaults(run=recommend)

    people = add_command("customers", help="what to offer each customer, as CSV")
    people.add_argument("--for", dest="one", metavar="CUSTOMER", help="only this customer")
    people.add_argument("--include-bought", action="store_true", help="what they have bought too")
    people.set_defaults(run=customers)

    for parser in lists, people:
        for add in flags.add_output, flags.add_reading, flags.add_scoring, flags.add_filters:
            add(parser)


def recommend(arguments: Namespace) -> None:
    if arguments.why and (arguments.basket or arguments.shop):
        raise InputError(
            "--why explains a product's list, so it cannot go with --basket or --shop."
        )
    recommender, top = _recommender(arguments)
    with output.progress("Comparing") as progress:
        if arguments.shop:
            made = shop.shop_file(recommender, arguments.shop, top, progress)
            table = made.rows
            output.note(made.notes)
        elif arguments.basket:
            table = offers.for_basket(recommender, arguments.basket, top)
        else:
            one = arguments.one
            table = recommender.similar(one, top) if one else recommender.table(top, progress)
            table = evidence.explained(table) if arguments.why else table
            if table.empty:
                rows = np.array([recommender.find(one)] if one else recommender.products.index)
                reasons = set(overview.shortfalls(recommender, rows, 0 * rows, top))
                output.note([f"There are no suggestions: {'; '.join(sorted(reasons))}."])
    del recommender  # a large file's matrix and its CSV need not be in memory together
    output.write(table, arguments.output, [arguments.file, arguments.settings, arguments.catalogue])


def customers(arguments: Namespace) -> None:
    recommender, top = _recommender(arguments)
    with output.progress("Ranking offers") as progress:
        new_only = not arguments.include_bought
        table = offers.for_customers(recommender, arguments.one, top, new_only, progress)
    output.write(table, arguments.output, [arguments.file, arguments.settings, arguments.catalogue])


def read(arguments: Namespace) -> tuple[Purchases, Settings]:
    settings = flags.settings_of(arguments)
    with output.progress("Reading"):
        return read_purchases(arguments.file, settings.reading), settings


def _recommender(arguments: Namespace) -> tuple[Recommender, int]:
    purchases, settings = read(arguments)
    if settings.catalogue and not arguments.catalogue:
        raise InputError("These settings were saved with a catalogue. Give it with --catalogue.")
    catalogue = read_catalogue(arguments.catalogue) if arguments.catalogue else None
    recommender = Recommender(purchases, settings.scoring, settings.filters, catalogue)
    known = (
        {*recommender.products.id, *recommender.products.name.str.lower()}
        if settings.filters.never
        else ()
    )
    strangers = [p for p in settings.filters.never if p not in known and p.lower() not in known]
    output.note(purchases.receipt.notes)
    output.note(f"“{name}” is never to be suggested, but is no product here." for name in strangers)
    if sys.stderr.isatty():
        roles = (f"{summary.ROLES[r].lower()} “{n[0]}”" for r, n in purchases.receipt.roles.items())
        output.note([f"{summary.balance(purchases)}, with {', '.join(roles)}."])
    return recommender, settings.top
