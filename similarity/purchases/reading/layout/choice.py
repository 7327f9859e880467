"""Tell from a table's first rows how it is laid out, and open it that way."""

from collections.abc import Sequence
from dataclasses import replace

from similarity.purchases.reading.layout import baskets, matrices, wide
from similarity.purchases.reading.layout.flat import Flat, Plan
from similarity.purchases.reading.options import Layout, Reading
from similarity.purchases.reading.roles import candidates, heading_column
from similarity.purchases.reading.vocabulary import names_product
from similarity.tables import Table


def open_table(table: Table, reading: Reading) -> tuple[Table, Layout, Plan]:
    """The table, with its start corrected if it proves to have no header, and how to load it."""
    told = reading.columns.product or reading.columns.product_id
    layout = reading.layout or ("lines" if told or not table.start else _guess_layout(table))
    if layout == "baskets" and reading.file.header_row is None and not table.grid.named:
        table = replace(table, start=baskets.title_rows(table))
    return table, layout, _plan(table, layout)


def _guess_layout(table: Table) -> Layout:
    found = candidates(table.names)
    product = "product" in found or "product_id" in found
    buyers = [n for n in found.get("customer", []) + found.get("order", []) if not names_product(n)]
    if (product and (buyers or heading_column(table))) or wide.plan(table):
        return "lines"
    if matrices.fits(table):
        return "product-rows" if matrices.products_down(table) else "buyer-rows"
    return "baskets" if len(found) < 2 and baskets.fits(table) else "lines"


def _plan(table: Table, layout: Layout) -> Plan:
    def load(names: Sequence[str]) -> Flat:
        columns, overlong = table.columns(names)
        return Flat(columns, None, overlong)

    if layout == "lines":
        return wide.plan(table) or Plan(table.names, load)
    if layout == "baskets":
        return baskets.plan(table)
    return matrices.plan(table, layout == "product-rows")
