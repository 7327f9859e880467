"""`similarity recommend` and `similarity customers`."""

from argparse import Namespace
from typing import get_args

import numpy as np

from similarity.cli import flags, inputs, output
from similarity.errors import InputError
from similarity.purchases.answers import evidence, list_views, offers
from similarity.purchases.answers.together import Recommender
from similarity.purchases.shop import imports


def register(add_command: flags.AddCommand) -> None:
    lists = add_command("recommend", help="the products most like each product, as CSV")
    which = lists.add_mutually_exclusive_group()
    which.add_argument("--for", dest="one", metavar="PRODUCT", help="only this code or name")
    which.add_argument("--basket", action="append", metavar="PRODUCT", help="what to add to these")
    which.add_argument("--shop", choices=get_args(imports.Shop), help="write an import file for it")
    lists.add_argument("--why", action="store_true", help="add each pair's evidence in words")
    lists.set_defaults(run=recommend)

    people = add_command("customers", help="what to offer each customer, as CSV")
    people.add_argument("--for", dest="one", metavar="CUSTOMER", help="only this customer")
    people.add_argument("--include-bought", action="store_true", help="what they have bought too")
    people.set_defaults(run=customers)

    for parser in lists, people:
        for add in flags.add_output, inputs.add_flags, flags.add_scoring, flags.add_filters:
            add(parser)


def recommend(arguments: Namespace) -> None:
    if arguments.why and (arguments.basket or arguments.shop):
        raise InputError(
            "--why explains a product's list, so it cannot go with --basket or --shop."
        )
    recommender, top, paths = _recommender(arguments)
    with output.progress("Comparing") as progress:
        if arguments.shop:
            made = imports.shop_file(recommender, arguments.shop, top, progress)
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
                reasons = set(list_views.shortfalls(recommender, rows, 0 * rows, top))
                output.note([f"There are no suggestions: {'; '.join(sorted(reasons))}."])
    del recommender  # a large file's matrix and its CSV need not be in memory together
    output.write(table, arguments.output, paths)


def customers(arguments: Namespace) -> None:
    recommender, top, paths = _recommender(arguments)
    with output.progress("Ranking offers") as progress:
        new_only = not arguments.include_bought
        table = offers.for_customers(recommender, arguments.one, top, new_only, progress)
    output.write(table, arguments.output, paths)


def _recommender(arguments: Namespace) -> tuple[Recommender, int, list[str]]:
    """With the length of its lists, and the files that it came from."""
    given = inputs.read(arguments)
    settings = given.settings
    recommender = Recommender(given.whole, settings.scoring, settings.filters, given.catalogue)
    if settings.filters.never:
        known = {*recommender.products.id, *recommender.products.name.str.lower()}
        strangers = [p for p in settings.filters.never if known.isdisjoint([p, p.lower()])]
        output.note(f"“{p}” is never to be suggested, but is no product here." for p in strangers)
    return recommender, settings.top, given.paths
