"""The stages of reading, in order: files, layout, columns, lines, combine, clean, receipt."""

import numpy as np
import pandas as pd

from similarity.errors import InputError
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading import accounts
from similarity.purchases.reading.clean import buyers, charges, finish, orders, products, sifting
from similarity.purchases.reading.combine import appending, fitting, returns
from similarity.purchases.reading.files import OpenFile, open_files
from similarity.purchases.reading.gathering import gather
from similarity.purchases.reading.lines.drafting import Draft
from similarity.purchases.reading.options import Cleaning, Reading
from similarity.purchases.reading.receipt import Outline, Reason, Receipt
from similarity.purchases.settings import Basis
from similarity.tables import Column, Sources

AS_IT_COMES = Reading()
_BASES: list[Basis] = ["order", "customer"]


def outlines(sources: Sources, reading: Reading = AS_IT_COMES) -> list[Outline]:
    """Enough of each file to correct its settings, even if it cannot be read with them."""
    return [file.outline for file in open_files(sources, reading) if isinstance(file, OpenFile)]


def read_purchases(source: Sources, reading: Reading = AS_IT_COMES) -> Purchases:
    """Read a shop's files or tables, in any layout, as one dataset, and account for every row."""
    draft, others = gather(open_files(source, reading), reading)
    rules, sieve = reading.cleaning, sifting.Sieve(len(draft.lines))

    known, draft.lines["product"] = products.identify(draft.text, rules)
    if "customer" in draft.text:
        draft.text["customer"] = buyers.in_one_case(draft.text["customer"])
    of_returns, on_returns = returns.find(draft)
    returns.mark(draft, of_returns)
    fit = fitting.fit(draft)
    if fit.repeated is not None and fit.repeated.any() and rules.drop_overlap:
        sieve.set_aside(Reason.OVERLAP, fit.repeated)
        known, draft.lines["product"] = products.identify(draft.text, rules, voting=~fit.repeated)

    not_products = _set_aside_other_lines(sieve, draft, known, rules)
    numbered, on_orders = _number_buyers(draft, sieve, fit.stores, rules)
    known = _sift(draft, sieve, known, rules)

    receipts, on_gaps = accounts.of_lines(draft, sieve.fate, fit, of_returns)
    files = [receipt for _, receipt in sorted((receipts | others.receipts).items())]
    notes = draft.notes + appending.on_missing_roles(draft, of_returns) + _on_lines(draft, sieve)
    notes += on_returns + on_orders + fit.notes + on_gaps + others.notes
    _require_purchases(Receipt(files, not_products, notes))

    lines, segments, on_money = finish.dataset_lines(draft, sieve.kept, reading.segments)
    bases = [basis for basis in _BASES if basis in draft.text]
    receipt = Receipt(files, not_products, notes + on_money)
    return Purchases(lines, known, numbered.buyers, numbered.orders, bases, receipt, segments)


def _number_buyers(
    draft: Draft, sieve: sifting.Sieve, stores: Column | None, rules: Cleaning
) -> tuple[buyers.Numbered, list[str]]:
    """Give each line its `order` and its `buyer`."""
    lines, text = draft.lines, draft.text
    notes: list[str] = []
    if "order" in text:
        sold = sieve.kept & (lines.quantity > 0).to_numpy()
        text["order"], notes = orders.identify(text, lines, sold, stores, rules.split_orders)
    numbered = buyers.number(text.get("customer"), text.get("order"))
    lines["buyer"] = pd.Series(numbered.buyer, copy=False)
    lines["order"] = pd.Series(numbered.order, copy=False)
    return numbered, notes


def _sift(draft: Draft, sieve: sifting.Sieve, known: pd.DataFrame, rules: Cleaning) -> pd.DataFrame:
    """Apply the remaining rules. Gives the products that prove real, and renumbers the lines'."""
    lines = draft.lines
    guests = ~draft.text["customer"].filled if "customer" in draft.text else None
    real = np.sort(lines["product"][sifting.sift(sieve, lines, guests, rules)].unique())
    rows = np.full(len(known) + 1, -1, np.int32)  # the last is for lines with no product
    rows[real] = np.arange(len(real))
    lines["product"] = rows[lines["product"]]
    return known.iloc[real].reset_index(drop=True)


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
        where = f" of “{draft.files[draft.lines.file[line]].name}”" if len(draft.files) > 1 else ""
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
