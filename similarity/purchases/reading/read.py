"""The stages of reading, in order: files, layout, columns, lines, combine, clean, receipt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from similarity.errors import InputError
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading import accounts
from similarity.purchases.reading.clean import buyers, charges, finish, orders, products, sifting
from similarity.purchases.reading.columns import join, parts, stack
from similarity.purchases.reading.columns.assign import Assigned, assign
from similarity.purchases.reading.combine import appending
from similarity.purchases.reading.files import OpenFile, Unused, open_files
from similarity.purchases.reading.lines import drafting, values
from similarity.purchases.reading.lines.drafting import Draft
from similarity.purchases.reading.options import Cleaning, Reading
from similarity.purchases.reading.questions import ColumnsQuestion
from similarity.purchases.reading.receipt import FileReceipt, Outline, Reason, Receipt
from similarity.purchases.settings import Basis
from similarity.tables import Sources

AS_IT_COMES = Reading()


@dataclass(frozen=True, eq=False)
class _Others:
    """The files that hold no order lines, by their places, and what there is to say of them."""

    receipts: dict[int, FileReceipt]
    notes: list[str]


def outlines(sources: Sources, reading: Reading = AS_IT_COMES) -> list[Outline]:
    """Enough of each file to correct its settings, even if it cannot be read with them."""
    return [file.outline for file in open_files(sources, reading) if isinstance(file, OpenFile)]


def read_purchases(sources: Sources, reading: Reading = AS_IT_COMES) -> Purchases:
    """Read a shop's files or tables, in any layout, as one dataset, and account for every row."""
    draft, others = _draft(open_files(sources, reading), reading)
    rules, table, text = reading.cleaning, draft.lines, draft.text

    known, table["product"] = products.identify(text, rules)
    if "customer" in text:
        text["customer"] = buyers.in_one_case(text["customer"])
    returns, notes = appending.returns_files(draft)
    if returns:
        table.loc[table.file.isin(returns), "quantity"] = -table.quantity.abs()
    fit, sieve = appending.fit(draft), sifting.Sieve(len(table))
    if fit.repeated is not None and fit.repeated.any() and rules.drop_overlap:
        sieve.set_aside(Reason.OVERLAP, fit.repeated)
        known, table["product"] = products.identify(text, rules, voting=~fit.repeated)

    not_products = _set_aside_other_lines(sieve, draft, known, rules)
    if "order" in text:
        sold = sieve.kept & (table.quantity > 0).to_numpy()
        text["order"], on_orders = orders.identify(
            text, table, sold, fit.stores, rules.split_orders
        )
        notes += on_orders
    numbered = buyers.number(text.get("customer"), text.get("order"))
    table["buyer"] = pd.Series(numbered.buyer, copy=False)
    table["order"] = pd.Series(numbered.order, copy=False)
    guests = ~text["customer"].filled if "customer" in text else None
    real = np.zeros(len(known), dtype=bool)
    real[table["product"][sifting.sift(sieve, table, guests, rules)]] = True
    table["product"] = (np.cumsum(np.append(real, 0), dtype=np.int32) - 1)[table["product"]]

    receipts, on_gaps = accounts.of_lines(draft, sieve.fate, fit, returns)
    notes = [*draft.notes, *_on_lines(draft, sieve), *notes, *fit.notes, *on_gaps, *others.notes]
    files = [receipt for _, receipt in sorted((receipts | others.receipts).items())]
    _require_purchases(Receipt(files, not_products, notes))
    kept, segments, on_money = finish.dataset_lines(draft, sieve.kept, reading.segments)
    bases: list[Basis] = ["order", "customer"]
    return Purchases(
        kept,
        known[real].reset_index(drop=True),
        numbered.buyers,
        numbered.orders,
        [basis for basis in bases if basis in text],
        Receipt(files, not_products, notes + on_money),
        segments,
    )


def _draft(files: Sequence[OpenFile | Unused], reading: Reading) -> tuple[Draft, _Others]:
    """The order lines of all the files, with what the related tables add to them."""
    unused = {file.place: file.why for file in files if isinstance(file, Unused)}
    opened = [file for file in files if isinstance(file, OpenFile)]
    unused |= {file.place: "" for file in opened if file.own.part == "unused"}
    opened = [file for file in opened if file.place not in unused]
    if not opened:
        whys = [
            f"“{files[place].name}”: {why or 'It is left out.'}" for place, why in unused.items()
        ]
        raise InputError(f"None of the files holds purchases. {' '.join(whys[:5])}")

    of_lines, rest = parts.divide(stack.groups(opened))
    related = [join.related(group) for group in rest]
    named, elsewhere = len(files) > 1, [name for file in opened for name in file.plan.names]
    tables = [assign(group, related, elsewhere, named) for group in of_lines]
    for group, table in zip(rest, related, strict=True):
        join.check_joined(table)
        if table.key is None:
            found = _as_lines(group, tables[0], elsewhere)
            if isinstance(found, str):
                unused |= dict.fromkeys((file.place for file in group), found)
            else:
                tables.append(found)
    for file in opened:
        file.table.grid.close()

    others = _Others({}, [])
    for table in related:
        if table.key is not None:
            receipts, notes = accounts.of_related(table)
            others.receipts.update(receipts)
            others.notes.extend(notes)
    for place, why in sorted(unused.items()):
        others.receipts[place] = accounts.of_unused(files[place], why or "It is left out.")
        if why:
            others.notes.append(f"“{files[place].name}” is not used. {why}")
    date_order = values.agreed_date_order(tables)
    return appending.append(
        [drafting.draft(table, reading, date_order) for table in tables]
    ), others


def _as_lines(group: stack.Group, first: Assigned, elsewhere: list[str]) -> Assigned | str:
    """A table that joins nothing may be more order lines, under vaguer names. If not, why not."""
    if group[0].layout != "lines" or first.stack.first.layout != "lines":
        return "It is not laid out as the purchases are, and shares no key with them (--part)."
    try:
        return assign(group, [], elsewhere, named=True)
    except ColumnsQuestion:
        return "It has no columns of order lines, and shares no key with them (--part)."


def _set_aside_other_lines(
    sieve: sifting.Sieve, draft: Draft, known: pd.DataFrame, rules: Cleaning
) -> dict[str, int]:
    """Those that are of no product. Gives the labels that were not taken for products."""
    product = draft.lines["product"].to_numpy()
    sieve.set_aside(Reason.NO_PRODUCT, product < 0)
    sieve.set_aside(Reason.NOT_A_LINE, draft.lines.not_a_line)
    if rules.drop_charges:
        found = charges.find(known, draft.lines, draft.text.get("order"), rules.keep)
        sieve.set_aside(Reason.NOT_A_PRODUCT, np.append(found, False)[product])
    labels = known.name.take(product[sieve.given(Reason.NOT_A_PRODUCT)]).value_counts()
    return {str(name): int(count) for name, count in labels.sort_index().items()}


def _on_lines(draft: Draft, sieve: sifting.Sieve) -> list[str]:
    notes, text = [], draft.text
    if "order" not in text and (guests := int((~text["customer"].filled & sieve.kept).sum())):
        notes.append(
            f"Lines with no customer and no order, each taken for a guest: {guests:,}. If a blank "
            "means “as above”, as in a pivot table, repeat the labels and export again."
        )
    if len(unreadable := np.flatnonzero(sieve.given(Reason.UNREADABLE))):
        line = unreadable[0]
        files = {source.piece.file.place: source.piece.file.name for source in draft.sources}
        where = f" of “{files[draft.lines.file[line]]}”" if len(files) > 1 else ""
        written = text["quantity"][line][:40] if "quantity" in text else ""
        notes.append(
            f"Set aside for a missing or unreadable quantity: {len(unreadable):,} of "
            f"{sieve.size:,} lines, first “{written}” in row {draft.lines.row[line]:,}{where}."
        )
    return notes


def _require_purchases(receipt: Receipt) -> None:
    if not receipt.rows_used:
        reasons = ", ".join(f"{why} ({count:,})" for why, count in receipt.set_aside.items())
        problem = f"No purchases are left. Rows set aside: {reasons}."
        raise InputError(" ".join([problem, *receipt.notes]))
