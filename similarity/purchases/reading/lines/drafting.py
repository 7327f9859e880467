"""From columns with roles to order lines whose values have been read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.reading.clean import buyers, orders, products
from similarity.purchases.reading.columns import segment_columns
from similarity.purchases.reading.columns.assign import Assigned, ask
from similarity.purchases.reading.columns.roles import Roles
from similarity.purchases.reading.columns.stack import Piece
from similarity.purchases.reading.files import OpenFile
from similarity.purchases.reading.lines import amounts, checks, remarks, values
from similarity.purchases.reading.lines.carry import Fields, carry_down
from similarity.purchases.reading.options import Columns, PricePer, Reading
from similarity.purchases.reading.vocabulary import cells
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

    @cached_property
    def files(self) -> dict[int, OpenFile]:
        """By their places among all the files."""
        return {source.piece.file.place: source.piece.file for source in self.sources}


def draft(table: Assigned, reading: Reading, date_order: str | None) -> Draft:
    stack = table.stack
    spare = segment_columns.spare(stack.columns, table.found, reading.segments)
    fields = _fields(table, list(spare.values()), reading.cleaning.carry_down)
    text = {role: fields[role][0] for role in _TEXT if role in fields}

    labels = [text[role] for role in ("product", "product_id") if role in text]
    not_a_line = _not_lines(fields, table.found, len(stack))
    items = np.any([label.filled for label in labels], axis=0) & ~not_a_line
    items &= ~labels[0].matches(cells("total"))
    _check(table, text, items)

    lines = pd.DataFrame(_places(stack.pieces), copy=False)
    lines["not_a_line"], lines["cancelled"] = not_a_line, _cancelled(fields, labels[0])
    notes: list[str] = []
    if "date" in fields:
        dates, notes = values.dates(stack, fields["date"][0].blanked(~items), date_order)
        lines["date"] = pd.Series(dates, copy=False)
    money = _add_numbers(lines, table, fields, items)
    if money.currency is not None:
        text["currency"] = money.currency
    if (lines.quantity.isna() & items).any():
        text["quantity"] = fields["quantity"][0]  # to quote from
    _tidy_identifiers(text, stack.first.layout == "lines")

    found = table.found | money.roles
    found = {role: found[role] for role in Columns.__struct_fields__ if role in found}
    notes += remarks.on(table, found, money.notes)
    joined = list(table.joined.columns)
    sources = [Source(piece, found, money.choice.per, joined) for piece in stack.pieces]
    return Draft(sources, lines, text, dict(zip(spare, fields["segment"], strict=False)), notes)


def _fields(table: Assigned, segments: list[Column], carry: bool) -> Fields:
    """The columns in each role, with the gaps filled that an export leaves on purpose."""
    stack = table.stack
    fields = {role: [stack.columns[n] for n in names] for role, names in table.found.items()}
    if stack.first.layout != "lines":
        return fields | {"segment": []}
    fields["segment"] = segments
    return _carried(fields, stack.pieces) if carry and stack.pieces[0].row is None else fields


def _check(table: Assigned, text: dict[str, Column], items: Mask) -> None:
    stack, found = table.stack, table.found
    checks.refuse_misreads(stack, found, text, items)
    if odd := checks.oddity(stack.first, found, text):
        role, problem = odd
        others = {other: names for other, names in found.items() if other != role}
        raise ask(stack.first, f"This does not look like purchases. {problem}", others, stack.named)


def _add_numbers(
    lines: pd.DataFrame, table: Assigned, fields: Fields, items: Mask
) -> amounts.Amounts:
    """Each line's `quantity`, which is negative for a return, and its `amount` if it has one."""
    written, quantity = values.quantities(table, fields, items)
    money = amounts.read(table, fields, items, written)
    if money.values is not None:
        share_left = quantity / np.where(written == 0, 1, written)
        lines["amount"] = money.values * share_left
    returns = values.marked_as_returns(table, fields, money.choice.column)
    quantity[returns] = -np.abs(quantity[returns])
    lines["quantity"] = pd.Series(quantity, copy=False)
    return money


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
