"""The receipt in words and as data, for the page and the command line alike."""

from typing import Any

import numpy as np

from similarity.purchases.dataset import Purchases
from similarity.purchases.reading.options import SEVERAL, Layout, Reading
from similarity.sections import changed

LAYOUTS: dict[Layout, str] = {
    "lines": "Order lines",
    "product-rows": "Matrix, a product a row",
    "buyer-rows": "Matrix, a customer or basket a row",
    "baskets": "One basket a row, listing its products",
}
ROLES = {
    "product_id": "Product code",
    "product": "Product name",
    "customer": "Customer",
    "order": "Order",
    "quantity": "Quantity",
    "date": "Date",
    "price": "Price",
    "category": "Category",
    "status": "Status",
    "kind": "Line type",
    "cancelled": "Cancelled on",
    "returned": "Returned quantity",
    "parent": "Parent line",
}
RULES = {
    "carry_down": "Carry an order's details down to its lines",
    "add_repeats": "Add up repeated lines",
    "net_returns": "Take returns off purchases",
    "drop_cancelled": "Leave out cancelled orders",
    "drop_charges": "Leave out shipping, fees and discounts",
    "keep_guests": "Count each guest order as a buyer",
    "merge_names": "One product for each code",
}


def headline(purchases: Purchases) -> str:
    """Products, buyers and dates."""
    counts = [f"{np.count_nonzero(purchases.totals.buyers):,} products"]
    if "order" in purchases.bases:
        counts.append(f"{len(purchases.matrix('order').codes):,} orders")
    if "customer" in purchases.bases:
        codes = purchases.matrix("customer").codes
        guests = int(purchases.buyers.guest.take(codes).sum())
        counts.append(
            f"{len(codes) - guests:,} customers" + f" and {guests:,} guests" * bool(guests)
        )
    if purchases.period:
        counts.append(" to ".join(f"{day.day} {day:%b %Y}" for day in purchases.period))
    return " · ".join(counts)


def balance(purchases: Purchases) -> str:
    receipt = purchases.receipt
    aside = sum(receipt.set_aside.values())
    return f"{receipt.rows_read:,} rows read = {receipt.rows_used:,} used + {aside:,} set aside"


def as_data(purchases: Purchases) -> dict[str, Any]:
    receipt, totals = purchases.receipt, purchases.totals
    return {
        "rows_read": receipt.rows_read,
        "rows_used": receipt.rows_used,
        "set_aside": receipt.set_aside,
        "layout": receipt.outline.layout,
        "columns": receipt.roles,
        "buyers": len(purchases.matrix(purchases.bases[-1]).codes),
        "dates": purchases.period and [day.isoformat() for day in purchases.period],
        "by": purchases.default_basis,
        "not_products": receipt.not_products,
        "notes": receipt.notes,
        "products": totals[totals.buyers > 0].to_dict("records"),
        "nothing_left": totals.id[totals.buyers == 0].tolist(),
    }


def pinned(reading: Reading, purchases: Purchases) -> Reading:
    """With the guesses written in, so that a later file that lacks a column fails loudly."""
    receipt = purchases.receipt
    if receipt.outline.layout != "lines":
        return changed(reading, layout=receipt.outline.layout)
    columns = {
        role: names if role in SEVERAL else names[0] for role, names in receipt.roles.items()
    }
    return changed(reading, layout="lines", columns=columns)
