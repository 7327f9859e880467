"""A last look at what was read: whether it is purchases at all."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading import people
from similarity.purchases.reading.columns.roles import Roles
from similarity.purchases.reading.columns.stack import Stack
from similarity.purchases.reading.files import OpenFile, naming
from similarity.purchases.reading.vocabulary import cells, names_product, noun_before
from similarity.tables import Column

ENOUGH = 100  # lines, before it is odd that no value repeats or that none differs
_ROUNDED = r"^\d(?:[.,]\d+)?e\+\d\d$"
_NO_PRODUCTS = {
    r"^\d{1,4}[-/]\d\d?[-/](\d\d|\d{4})([ T]\d\d?:.*)?$|^\d\d?:\d\d(:\d\d)?$": "dates or times",
    r"^[$€£]\s?\d[\d.,]*$|^\d[\d.,]*\s?[$€£]$": "prices",
}


def refuse_misreads(
    stack: Stack, found: Roles, text: Mapping[str, Column], items: NDArray[np.bool_]
) -> None:
    """Stop where going on would shift cells into the wrong roles, or merge identifiers."""
    roles = sorted({"product_id", "customer", "order"} & set(text))
    rounded = {role: text[role].matches(_ROUNDED) for role in roles}
    if not any(piece.overlong for piece in stack.pieces) and not any(map(np.any, rounded.values())):
        return
    label = text["product" if "product" in text else "product_id"]
    live = items & ~label.matches(cells("not_product"))
    rounded = {role: rows & live for role, rows in rounded.items()}
    for piece in stack.pieces:
        table = piece.file.table
        with naming(piece.file.name if stack.named else None):
            if piece.overlong:
                shifted = np.intersect1d(
                    piece.overlong, piece.rows[live[piece.span]] - table.number(0)
                )
                if len(shifted):
                    raise table.overlong(shifted[0])
            for role in roles:
                if rounded[role][piece.span].any():
                    line = int(rounded[role][piece.span].argmax())
                    raise InputError(
                        f"Row {piece.rows[line]:,} has {text[role][piece.span.start + line]} in "
                        f"“{found[role][0]}”: a spreadsheet has rounded these identifiers, so that "
                        "different ones look equal. Use the file as exported, "
                        f"or choose another column (--{role.replace('_', '-')}-column)."
                    )


def oddity(file: OpenFile, found: Roles, text: Mapping[str, Column]) -> tuple[str, str] | None:
    """A role that was guessed and makes no sense as purchases, and what is odd about it."""
    chosen = file.reading.columns
    role = "product" if "product" in text else "product_id"
    product, name = text[role], found[role][0]
    confirmed = file.reading.layout if file.layout != "lines" else getattr(chosen, role)
    if not confirmed:
        if people.share_in(product) > 0.5:
            return role, "The products would be e-mail addresses or phone numbers."
        for pattern, what in _NO_PRODUCTS.items():
            if product.share(pattern) > 0.5:
                return role, f"The products would be {what}."
        if _all_one(product) and (role == "product_id" or "product_id" not in text):
            return role, f"There would be one product, “{product[0]}”."
        guessed = noun_before(name, "name") and not names_product(name)
        if guessed and product.distinct() == len(product) >= ENOUGH:
            return role, f"No value of “{name}” occurs twice, as products do."
    buyers = [role for role in ("order", "customer") if role in text]
    if file.layout == "lines" and len(buyers) == 1 and not getattr(chosen, buyers[0]):
        buyer = text[buyers[0]]
        if _all_one(buyer):
            return buyers[0], f"Every line would be of one {buyers[0]}, “{buyer[0]}”."
    return None


def _all_one(column: Column) -> bool:
    return len(column) >= ENOUGH and bool(0 < column.codes.min() == column.codes.max())
