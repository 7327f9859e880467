"""The stages of reading, in order: table, layout, roles, carrying down, identity, cleaning."""

from functools import partial, reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases import netting
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading import clean, identity, roles
from similarity.purchases.reading.carry import Fields, carry_down
from similarity.purchases.reading.clean import Sieve
from similarity.purchases.reading.layout.choice import open_table
from similarity.purchases.reading.layout.flat import Flat, Plan
from similarity.purchases.reading.options import Columns, Layout, Reading
from similarity.purchases.reading.receipt import EMPTY, Outline, Reason, Receipt
from similarity.purchases.reading.vocabulary import names_product
from similarity.purchases.settings import Basis
from similarity.tables import Column, Source, Table, parse_dates, parse_numbers, read_table

AS_IT_COMES = Reading()
_ROUNDED = r"^\d(?:[.,]\d+)?e\+\d\d$"


def outline(source: Source, reading: Reading = AS_IT_COMES) -> Outline:
    """Enough of a file to correct its settings, even if it cannot be read with them."""
    return _outline(*_open(source, reading))


def read_purchases(source: Source, reading: Reading = AS_IT_COMES) -> Purchases:
    """Read a file or a DataFrame of purchases, in any layout, and account for every row."""
    table, layout, planned = _open(source, reading)
    if not table.sample:
        raise InputError("The file has a header but no rows below it.")
    found, flat = _load(table, layout, planned, reading.columns)
    empty = _empty_rows(table, flat)
    table.grid.close()
    fields: Fields = {role: [flat.columns[n] for n in names] for role, names in found.items()}
    rules, size = reading.cleaning, len(next(iter(flat.columns.values())))
    if rules.carry_down and layout == "lines" and flat.row is None:
        fields = carry_down(fields)
    one = {role: columns[0] for role, columns in fields.items()}

    sieve = Sieve(size)
    products, product = identity.products(
        one.get("product_id"), one.get("product"), one.get("category"), rules.merge_names
    )
    sieve.set_aside(Reason.NO_PRODUCT, product < 0)
    sieve.set_aside(Reason.NOT_A_LINE, clean.not_lines(fields, found, size))
    charge = clean.charges(products, rules.keep) & rules.drop_charges
    charged = np.append(charge, False)[product] & sieve.kept
    sieve.set_aside(Reason.NOT_A_PRODUCT, charged)
    _refuse_misreads(table, flat, found, one, sieve)

    dates, date_note = None, ""
    if "date" in one:
        dates, date_note = parse_dates(one["date"].blanked(~sieve.kept), reading.file.dates)
    quantity = clean.quantities(fields, sieve.kept, reading.file, table.grid.decimal)
    customer, order = one.get("customer"), one.get("order")
    if customer is not None and layout == "lines":
        customer = identity.customers(customer, order is not None)
    if order is not None:
        order = identity.orders(order, dates, sieve.kept & (quantity > 0))
    customer_codes, order_codes, order_ids = identity.buyers(customer, order)
    buyer = order_codes if customer_codes is None else customer_codes
    assert buyer is not None
    basket = buyer if order_codes is None else order_codes
    columns = {"product": product, "buyer": buyer, "order": basket, "quantity": quantity}
    lines = pd.DataFrame(columns, copy=False)
    if _if_any(dates) is not None:
        lines["date"] = dates

    if rules.drop_cancelled:
        sieve.set_aside(Reason.CANCELLED, clean.cancelled(fields, lines))
    unreadable = np.flatnonzero(np.isnan(quantity) & sieve.kept)
    sieve.set_aside(Reason.UNREADABLE, np.isnan(quantity))
    real = np.zeros(len(products), dtype=bool)
    real[product[sieve.kept]] = True
    sieve.set_aside(Reason.ZERO, quantity == 0)
    if customer is not None and not rules.keep_guests:
        sieve.set_aside(Reason.GUEST, ~customer.filled)
    if not rules.add_repeats:
        sieve.set_aside(Reason.REPEAT, clean.repeats(lines, sieve.kept))
    if not rules.net_returns:
        sieve.set_aside(Reason.RETURN, quantity < 0)
    sieve.set_aside(Reason.UNMATCHED, netting.unmatched(lines, sieve.kept))

    notes = [date_note, *table.notes, *planned.notes]
    if customer is not None and order is None:
        notes.append(_guests_note(int((~one["customer"].filled & sieve.kept).sum())))
    for line in unreadable[:1]:
        notes.append(
            f"Set aside for a missing or unreadable quantity: {len(unreadable):,} of {size:,} "
            f"lines, first “{one['quantity'][line][:40]}” in row "
            f"{table.number(flat.row_of(line)):,}."
        )
    dropped = products.name.take(product[charged]).value_counts().sort_index()
    receipt = Receipt(
        _outline(table, layout, planned),
        found,
        _row_fates(flat, sieve, empty),
        {str(name): int(n) for name, n in dropped.items()},
        [note for note in notes if note],
        partial(_reopen, source, reading),
    )
    if not sieve.kept.any():
        reasons = ", ".join(f"{why} ({n:,})" for why, n in receipt.set_aside.items())
        raise InputError(
            " ".join([f"No purchases are left. Rows set aside: {reasons}.", *receipt.notes])
        )
    lines["product"] = (np.cumsum(real, dtype=np.int32) - 1)[product]
    prices = fields.get("price", [])
    if prices:
        price = parse_numbers(prices[0], "", "point", None)
        if np.isfinite(price[sieve.kept]).all() and found["price"][0] in (
            "UnitPrice",
            "price",
            "amount",
        ):
            lines["amount"] = np.abs(price) * (
                np.sign(quantity) if found["price"][0] == "amount" else quantity
            )
            lines["currency"] = pd.Categorical.from_codes(np.zeros(size, np.int8), pd.Index([""]))
    lines = lines[sieve.kept].reset_index(drop=True)
    names = pd.Series([] if customer is None else customer.values, dtype="str")
    ids = names.reindex(range(buyer.max() + 1), fill_value="")
    buyers = pd.DataFrame({"id": ids, "guest": ids == ""})
    orders = ids if order is None else pd.Series(order_ids, dtype="str")
    bases: list[Basis] = [b for b in ("order", "customer") if b in one]
    return Purchases(lines, products[real].reset_index(drop=True), buyers, orders, bases, receipt)


def _open(source: Source, reading: Reading) -> tuple[Table, Layout, Plan]:
    table = read_table(source, reading.file, roles.recognise)
    return open_table(table, reading)


def _reopen(source: Source, reading: Reading) -> Table:
    return _open(source, reading)[0]


def _outline(table: Table, layout: Layout, planned: Plan) -> Outline:
    preview = table.frame(table.sample[:8]).iloc[:, :100]
    return Outline(table.sheets, table.sheet, layout, planned.names, preview)


def _load(
    table: Table, layout: Layout, planned: Plan, columns: Columns
) -> tuple[roles.Roles, Flat]:
    """Load every column that might have a role, then give out the roles."""
    fixed = roles.chosen(table, planned.names, columns)
    offered = {r: names for r, names in roles.candidates(planned.names).items() if r not in fixed}
    if layout == "lines" and (heading := roles.heading_column(table)) in planned.names:
        lacking = "product" if "customer" in offered | fixed else "customer"
        offered[lacking] = [str(heading), *offered.get(lacking, [])]
    roles.require(offered | {role: names for role, names in fixed.items() if names}, planned.names)
    flat = planned.load([name for names in (offered | fixed).values() for name in names])
    found = roles.settle(offered, fixed, flat.columns)
    roles.require(found, planned.names)
    return found, flat


def _refuse_misreads(
    table: Table, flat: Flat, found: roles.Roles, one: dict[str, Column], sieve: Sieve
) -> None:
    """Stop where going on would shift cells into the wrong roles, or merge identifiers."""
    if flat.overlong:
        live = np.flatnonzero(sieve.kept) if flat.row is None else flat.row[sieve.kept]
        for row in np.intersect1d(flat.overlong, live)[:1]:
            raise table.overlong(row)
    for role in sorted({"product_id", "customer", "order"} & set(one)):
        for line in np.flatnonzero(one[role].matches(_ROUNDED) & sieve.kept)[:1]:
            raise InputError(
                f"Row {table.number(flat.row_of(line)):,} has {one[role][line]} in "
                f"“{found[role][0]}”: "
                "a spreadsheet has rounded these identifiers, so that different ones look equal. "
                "Use the file as exported, "
                f"or choose another column (--{role.replace('_', '-')}-column)."
            )


def _guests_note(count: int) -> str:
    return bool(count) * (
        f"Lines with no customer and no order, each taken for a guest: {count:,}. If a blank means "
        "“as above”, as in a pivot table, repeat the labels and export again."
    )


def _empty_rows(table: Table, flat: Flat) -> NDArray[np.intp]:
    if flat.row is None:
        blank = reduce(np.logical_and, (column.codes == 0 for column in flat.columns.values()))
    else:
        products = [c.filled for name, c in flat.columns.items() if names_product(name)]
        named = np.any(products, axis=0) if products else np.zeros(len(flat.row))
        blank = np.bincount(flat.row, named) == 0
    return table.empty(np.flatnonzero(blank))


def _row_fates(flat: Flat, sieve: Sieve, empty: NDArray[np.intp]) -> NDArray[np.int8]:
    """A row is used if any of its lines is."""
    fate = sieve.fate.copy()
    if flat.row is not None:
        fate = np.zeros(flat.row.max(initial=-1) + 1, np.int8)
        np.maximum.at(fate, flat.row, sieve.fate)
    fate[empty] = EMPTY
    return fate


def _if_any(dates: NDArray[np.datetime64] | None) -> NDArray[np.datetime64] | None:
    return None if dates is None or np.isnat(dates).all() else dates
