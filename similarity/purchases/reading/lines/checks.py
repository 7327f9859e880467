"""A last look at what was read: whether it is purchases at all, and what went unused."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading import people, questions
from similarity.purchases.reading.columns.roles import Roles
from similarity.purchases.reading.columns.stack import Stack
from similarity.purchases.reading.files import OpenFile, naming
from similarity.purchases.reading.vocabulary import cells, money_kind, names_product, noun_before
from similarity.tables import Column

ENOUGH = 100  # lines, before it is odd that no value repeats or that none differs
_ROUNDED = r"^\d(?:[.,]\d+)?e\+\d\d$"
_NO_PRODUCTS = {
    people.PERSON: "e-mail addresses or phone numbers",
    r"^\d{1,4}[-/]\d\d?[-/](\d\d|\d{4})([ T]\d\d?:.*)?$|^\d\d?:\d\d(:\d\d)?$": "dates or times",
    r"^[$€£]\s?\d[\d.,]*$|^\d[\d.,]*\s?[$€£]$": "prices",
}


def refuse_misreads(
    stack: Stack, found: Roles, text: Mapping[str, Column], live: NDArray[np.bool_]
) -> None:
    """Stop where going on would shift cells into the wrong roles, or merge identifiers."""
    roles = sorted({"product_id", "customer", "order"} & set(text))
    rounded = {role: text[role].matches(_ROUNDED) & live for role in roles}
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


def unused(file: OpenFile, found: Roles) -> Iterator[str]:
    """Notes on columns that look like a quantity, a date or a status, and play no role."""
    if file.layout != "lines":
        return
    table, busy = file.table, {name for names in found.values() for name in names}
    sample = dict(zip(table.names, zip(*table.sample, strict=False), strict=False))
    spare = {
        name: [cell for cell in sample[name] if cell]
        for name in file.plan.names[:200]
        if name in sample and name not in busy and any(sample[name])
    }
    signs = {
        "quantity": (_may_be_quantity, "each line counts once"),
        "date": (lambda name, values: questions.like_dates(values), "there are no dates"),
        "status": (_may_be_status, "no order is left out for it"),
    }
    for role, (sign, result) in signs.items():
        if (role in found and role != "status") or getattr(file.reading.columns, role) is not None:
            continue
        if names := [name for name, values in spare.items() if sign(name, values)]:
            yield (
                f"“{names[0]}” looks like a {role} but is not used, so {result}. "
                f"If it is one, choose it (--{role}-column)."
            )


def _may_be_quantity(name: str, values: list[str]) -> float:
    counts_lines = noun_before(name, "code") or (money_kind(name) and "amount" not in name.lower())
    return 0 if counts_lines else questions.like_quantities(values)


def _may_be_status(name: str, values: list[str]) -> float:
    return float(len(set(values)) <= 12 and Column.of(values).matches(cells("cancelled")).any())
