"""How files are read. None always leaves a choice to be worked out from the files."""

from typing import Literal

from similarity.sections import Section
from similarity.tables import FileOptions

Layout = Literal["lines", "product-rows", "buyer-rows", "baskets"]
SEVERAL = ("status", "returned")  # the roles that take every column that fits


class Columns(Section, frozen=True):
    """The column in each role. None asks for a guess, and an empty value for no column."""

    product_id: str | None = None
    product: str | None = None
    customer: str | None = None
    order: str | None = None
    quantity: str | None = None
    date: str | None = None
    price: str | None = None
    category: str | None = None
    status: tuple[str, ...] | None = None
    kind: str | None = None  # sale, refund, payment...
    cancelled: str | None = None  # filled only where the order was cancelled
    returned: tuple[str, ...] | None = None  # amounts to take off the quantity
    parent: str | None = None  # filled only on a line that is part of another


class Cleaning(Section, frozen=True):
    carry_down: bool = True
    add_repeats: bool = True
    net_returns: bool = True
    drop_cancelled: bool = True
    drop_charges: bool = True
    keep_guests: bool = True
    merge_names: bool = True
    merge_case: bool = True
    keep: tuple[str, ...] = ()  # labels that are products, though they read as charges


class Reading(Section, frozen=True):
    file: FileOptions = FileOptions()
    layout: Layout | None = None
    split_cells: bool | None = None  # whether a cell of the product column lists several
    columns: Columns = Columns()
    cleaning: Cleaning = Cleaning()
