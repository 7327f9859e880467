"""Names that may be a person's, and so are never published."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.answers.remembered import per_dataset
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading.corrections import in_force
from similarity.purchases.reading.options import Layout, Reading
from similarity.purchases.reading.receipt import FileReceipt
from similarity.purchases.reading.vocabulary import roles_of
from similarity.sharing import contacts

_SERIAL = r"\d{0,6}"  # products and customers are both numbered from 1, so these meet by chance


def personal(purchases: Purchases, texts: "pd.Series[str] | Sequence[str]") -> NDArray[np.bool_]:
    """Marks those that hold contact details, or are what the files call a customer."""
    is_customer = _customers(purchases).get_indexer(pd.Index(contacts.folded(texts))) >= 0
    return np.asarray(contacts.found_in(texts) | is_customer)


def personal_products(purchases: Purchases) -> NDArray[np.bool_]:
    products = purchases.products
    return personal(purchases, products.name) | personal(purchases, products.id)


def guessed_direction(purchases: Purchases, reading: Reading) -> Layout | None:
    """That of a matrix, unless its owner has set it. The wrong way round, it names customers."""
    for file in purchases.receipt.line_files:
        assert file.outline is not None
        is_matrix = file.outline.layout in ("product-rows", "buyer-rows")
        if is_matrix and in_force(reading, file.outline).layout is None:
            return file.outline.layout
    return None


@per_dataset
def _customers(purchases: Purchases) -> "pd.Index[str]":
    unused = [_in_unused_columns(file) for file in purchases.receipt.line_files]
    names = contacts.folded(
        pd.concat([purchases.buyers.id, *(name for each in unused for name in each)])
    )
    return pd.Index(names[~names.str.fullmatch(_SERIAL)].drop_duplicates())


def _in_unused_columns(file: FileReceipt) -> "list[pd.Series[str]]":
    """Such as the Billing Name of customers who are known by their e-mail address."""
    if file.outline is None or file.outline.layout != "lines" or file.reopen is None:
        return []
    used = {name for names in file.roles.values() for name in names}
    wanted = [n for n in file.outline.columns if "customer" in roles_of(n) and n not in used]
    if not wanted:
        return []
    table = file.reopen()
    columns, _ = table.columns([name for name in wanted if name in table.names])
    return [column.values.to_pandas().astype("str") for column in columns.values()]
