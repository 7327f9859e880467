"""From columns with roles to order lines whose values have been read."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.reading.clean import buyers, orders, products
from similarity.purchases.reading.columns import segment_columns
from similarity.purchases.reading.columns.assign import Assigned, ask
from similarity.purchases.reading.columns.roles import Roles
from similarity.purchases.reading.columns.stack import Piece
from similarity.purchases.reading.lines import checks, values
from similarity.purchases.reading.lines.carry import Fields, carry_down
from similarity.purchases.reading.options import Columns, PricePer, Reading
from similarity.purchases.reading.vocabulary import cells, roles_of
from similarity.tables import Column

Mask = NDArray[np.bool_]
_TEXT = (
    "product_id",
    "product",
    "customer",
    "order",
    "category",
    "store",
    "refund_of",
    "parent_product",
    "option",
)


@dataclass(frozen=True, eq=False)
class Source:
    """One file of order lines, and how it was read."""

    piece: Piece
    roles: Roles
    price_per: PricePer | None
    joined: list[str]  # the columns that it gained from related tables


@dataclass(frozen=True, eq=False)
class Draft:
    """Order lines in which nothing has been identified or set aside yet.

    `lines` has `file`, `row`, `quantity`, `not_a_line`, `cancelled`, and perhaps `date` and
    `amount`. Each of `sources` has its lines in one run, in their order.
    """

    sources: list[Source]
    lines: pd.DataFrame
    text: dict[str, Column]  # by role
    segments: dict[str, Column]
    notes: list[str]


def draft(table: Assigned, reading: Reading, date_order: str | None) -> Draft:
    stack, found, file = table.stack, dict(table.found), table.stack.first
    spare = segment_columns.spare(stack.columns, found, reading.segments)
    fields: Fields = {role: [stack.columns[n] for n in names] for role, names in found.items()}
    fields["segment"] = list(spare.values()) if file.layout == "lines" else []
    if reading.cleaning.carry_down and file.layout == "lines" and stack.pieces[0].row is None:
        fields = _carried(fields, stack.pieces)
    text = {role: fields[role][0] for role in _TEXT if role in fields}

    labels = [text[role] for role in ("product", "product_id") if role in text]
    not_a_line = _not_lines(fields, found, len(stack))
    items = np.any([label.filled for label in labels], axis=0) & ~not_a_line
    items &= ~labels[0].matches(cells("total"))
    checks.refuse_misreads(stack, found, text, items & ~labels[0].matches(cells("not_product")))
    if odd := checks.oddity(file, found, text):
        role, problem = odd
        others = {other: names for other, names in found.items() if other != role}
        raise ask(file, f"This does not look like purchases. {problem}", others, stack.named)

    lines = pd.DataFrame(_places(stack.pieces), copy=False)
    lines["not_a_line"], lines["cancelled"] = not_a_line, _cancelled(fields, labels[0])
    notes: list[str] = []
    if "date" in fields:
        dates, notes = values.dates(stack, fields["date"][0].blanked(~items), date_order)
        lines["date"] = pd.Series(dates, copy=False)
    written, quantity = values.quantities(table, fields, items)
    money = values.amounts(table, fields, items, written)
    returns = values.marked_as_returns(table, fields, money.choice.column)
    if money.values is not None and money.currency is not None and money.choice.column:
        share_left = quantity / np.where(written == 0, 1, written)
        lines["amount"], text["currency"] = money.values * share_left, money.currency
        found |= {"price": [money.choice.column], "discount": [money.discount or ""]}
    quantity[returns] = -np.abs(quantity[returns])
    lines["quantity"] = pd.Series(quantity, copy=False)
    if np.isnan(quantity[items]).any():
        text["quantity"] = fields["quantity"][0]  # to quote from

    _tidy_identifiers(text, file.layout == "lines")
    found = {r: found[r] for r in Columns.__struct_fields__ if any(found.get(r, ()))}
    about = [*file.plan.notes, money.choice.note, money.note, *checks.unused(file, found)]
    about += _on_unknown_names(found, table)
    where = f"In “{file.name}”: " if stack.named else ""
    notes += [where + note for note in about if note]
    notes += _on_encodings(stack.pieces)
    joined = list(table.joined.columns)
    sources = [Source(piece, found, money.choice.per, joined) for piece in stack.pieces]
    return Draft(sources, lines, text, dict(zip(spare, fields["segment"], strict=False)), notes)


def _places(pieces: list[Piece]) -> dict[str, NDArray[np.integer]]:
    files = np.array([piece.file.place for piece in pieces], np.int16)
    return {
        "file": np.repeat(files, [len(piece) for piece in pieces]),
        "row": np.concatenate([piece.rows for piece in pieces]),
    }


def _carried(fields: Fields, pieces: list[Piece]) -> Fields:
    """File by file, so that nothing is carried from one into the next."""
    parts = [
        carry_down({r: [c.take(piece.span) for c in columns] for r, columns in fields.items()})
        for piece in pieces
    ]
    return {
        role: [Column.joined(same) for same in zip(*(part[role] for part in parts), strict=True)]
        for role in fields
    }


def _not_lines(fields: Fields, roles: Roles, size: int) -> Mask:
    """Totals, repeated headers, payments, and lines that are part of another line."""
    found = np.zeros(size, dtype=bool)
    for role in {"customer", "order"} & set(fields):
        found |= fields[role][0].matches(cells("total"))
    headed: list[str] = [role for role in ("product_id", "product") if role in roles]
    headed += [role for role in ("order", "customer") if role in roles][:1]
    again = np.ones(size, dtype=bool)
    for role in headed:
        again &= fields[role][0].codes == fields[role][0].values.index(roles[role][0]).as_py()
    for kind in fields.get("kind", []):
        if (items := kind.matches(cells("item_line"))).any():
            found |= ~(items | kind.matches(cells("return")))
        found |= kind.matches(cells("other_line", "browsing"))
    for parent in fields.get("parent", []):
        found |= _ticked(parent)
    return found | again


def _cancelled(fields: Fields, label: Column) -> Mask:
    """By a status, by a flag, or by a till's mark after the product's name."""
    found = label.matches(cells("voided"))
    for status in fields.get("status", []):
        found |= status.matches(cells("cancelled"))
    for flag in fields.get("cancelled", []):
        found |= _ticked(flag)
    return found


def _ticked(column: Column) -> Mask:
    return column.filled & ~column.matches(cells("missing", "no"))


def _tidy_identifiers(text: dict[str, Column], of_lines: bool) -> None:
    if "product_id" not in text:
        text |= products.codes_in_names(text["product"])
    if "product" in text:
        text["product"] = text["product"].rewritten(
            cells("voided"), lambda name: name[: name.rindex("(")].strip() or name
        )
    if "customer" in text and of_lines:
        text["customer"] = buyers.without_guests(text["customer"], "order" in text)
    if "order" in text:
        text["order"] = orders.without_placeholders(text["order"])


def _on_encodings(pieces: list[Piece]) -> list[str]:
    """Unicode shows itself, but a code page is a guess from the few letters that differ."""
    guessed = [piece.file for piece in pieces if piece.file.reading.file.encoding is None]
    return [
        f"“{file.name}” was read as {file.encoding}. If letters look wrong, set Encoding "
        "(--encoding)."
        for file in guessed
        if file.encoding and not file.encoding.lower().startswith(("utf", "ascii", "windows-1252"))
    ]


def _on_unknown_names(found: Roles, table: Assigned) -> list[str]:
    """Roles that were given by the values alone."""
    file = table.stack.first
    guessed = {"product": "the products' names", "customer": "the customers"}
    return [
        f"By its values, “{found[role][0]}” holds {what} (--{role}-column)."
        for role, what in guessed.items()
        if role in found
        and getattr(file.reading.columns, role) is None
        and found[role][0] in file.table.header
        and not roles_of(found[role][0])
    ]
