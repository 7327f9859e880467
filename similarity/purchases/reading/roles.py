"""Which column plays which role: guessed from the names, then checked against the values."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import asdict

from similarity.errors import InputError
from similarity.purchases.reading.options import SEVERAL, Columns
from similarity.purchases.reading.vocabulary import DATA, DOUBTFUL, QUALIFIED, cells, roles_of
from similarity.tables import Column, Table, header_key, is_number, listed

Roles = dict[str, list[str]]


def recognise(row: Sequence[str]) -> int:
    """How many roles a row's first cells name."""
    words = [cell for cell in row[:200] if cell and not cell[0].isdigit()]
    return len({min(found, key=found.__getitem__) for cell in words if (found := roles_of(cell))})


def candidates(names: Sequence[str]) -> Roles:
    """The columns whose names fit each role, the surest first."""
    ranked = sorted(
        (rank, place, role, name)
        for place, name in enumerate(names)
        for role, rank in roles_of(name).items()
    )
    found: Roles = {}
    for *_, role, name in ranked:
        found.setdefault(role, []).append(name)
    keys = {header_key(name): name for name in names}
    for platform in DATA["platforms"]:
        if all(header_key(name) in keys for name in platform["when"]):
            found |= {r: [keys[header_key(name)]] for r, name in platform.items() if r != "when"}
    return {role: some[: 10 if role == "customer" else 4] for role, some in found.items()}


def chosen(table: Table, names: Sequence[str], columns: Columns) -> Roles:
    """The roles that the user has set."""
    values = {
        r: (v,) if isinstance(v, str) else v for r, v in asdict(columns).items() if v is not None
    }
    return {
        role: [table.find(name, names) for name in some if name] for role, some in values.items()
    }


def settle(offered: Roles, fixed: Roles, loaded: dict[str, Column]) -> Roles:
    """One column for each role that has a fitting one, and no column in two roles."""
    roles = dict(fixed)

    def free(role: str) -> list[str]:
        taken = {name for some in roles.values() for name in some}
        return [name for name in offered.get(role, []) if name not in taken]

    def column(*wanted: str) -> Column | None:
        return next((loaded[roles[role][0]] for role in wanted if roles.get(role)), None)

    def filled(names: list[str]) -> list[str]:
        return [name for name in names if loaded[name].filled.any()]

    def sure(role: str) -> list[str]:
        """Among the names that can mean nothing else."""
        names = [name for name in free(role) if not _doubtful(name, role)]
        if role in SEVERAL:
            return names
        names = filled(names)
        if role == "customer":
            return _best_customer(names, loaded)
        if role == "order" and len(names) > 1:  # a number that is new on every line comes last
            names.sort(key=lambda name: np.bincount(loaded[name].codes)[1:].max() < 2)
        if role == "product" and len(offered.get(role, ())) > 1:  # `Item` beside `Description`
            worded = [name for name in free(role) if not _holds_codes(loaded[name])]
            if any("customer" not in roles_of(name) for name in worded):
                names = [name for name in names if name in worded]
        return names[:1]

    def borne_out(role: str) -> list[str]:
        """Among those that can, such as `Name` and `Code`, where the values agree."""
        names = filled([name for name in free(role) if _doubtful(name, role)])
        if role == "customer":
            if names and "account" in header_key(names[0]):  # or a ledger's?
                names = [name for name in names if _distinct(loaded[name], loaded[name]) > 1]
            return _best_customer(names, loaded)
        if role == "product_id":
            names += [name for name in filled(free("product")) if _holds_codes(loaded[name])]
            return [name for name in names if _is_code(loaded[name], column("product"))][:1]
        code, buyer = column("product_id"), column("customer", "order")
        if roles.get("price") and not (code or roles.get("quantity")):  # a list of payments
            return []
        return [name for name in names if _is_name(name, loaded[name], code, buyer)][:1]

    rounds = (sure, Columns.__struct_fields__), (borne_out, ("product", "product_id", "customer"))
    for pick, wanted in rounds:
        for role in wanted:
            if role not in roles and (names := pick(role)):
                roles[role] = names
    return {role: roles[role] for role in Columns.__struct_fields__ if roles.get(role)}


def require(roles: Roles, names: Sequence[str]) -> None:
    """Refuse a file that lacks what the matrix needs."""
    have = f"The columns are {listed(names)}."
    if not ("product" in roles or "product_id" in roles):
        raise InputError(
            "The file names no products: "
            f"no column of product names or codes was found filled. {have} "
            "Export the order lines, "
            "or choose the column (--product-column) or the layout (--layout)."
        )
    if not ("customer" in roles or "order" in roles):
        raise InputError(
            f"The file names no customer and no order, so nothing shows what was bought together. "
            f"{have} Choose the column (--customer-column or --order-column) or the "
            "layout (--layout)."
        )


def heading_column(table: Table) -> str | None:
    """A report's unnamed first column, if it holds only group headings and their totals."""
    marked = [row for row in table.sample if row[0]]
    alone = [row for row in marked if not any(row[1:]) and not is_number(row[0])]
    grouped = not table.header[0] and alone and len(marked) < len(table.sample)
    return table.names[0] if grouped and len(alone) >= len(marked) / 3 else None


def _doubtful(name: str, role: str) -> bool:
    return roles_of(name).get(role, 0) >= DOUBTFUL


def _best_customer(names: list[str], loaded: dict[str, Column]) -> list[str]:
    """The number or address that identifies most rows. Names come last, for namesakes' sake."""
    if len(names) < 2:
        return names
    known = {n: loaded[n].filled & ~loaded[n].matches(cells("guest", "missing")) for n in names}
    last_unique = roles_of("username")["customer"]
    unique = [n for n in names if roles_of(n).get("customer", 0) % QUALIFIED <= last_unique]
    return [max([n for n in unique if known[n].any()] or names, key=lambda n: known[n].sum())]


def _holds_codes(column: Column) -> bool:
    """Whether nearly every value has a digit and no space, or there is none."""
    return bool(column.matches(r"^\S*\d\S*$").sum() >= 0.9 * column.filled.sum())


def _is_code(code: Column, name: Column | None) -> bool:
    """Whether codes and names go together, as line numbers and names do not."""
    if name is None:
        return True
    pairs = _distinct(code, name)
    return pairs <= 1.5 * _distinct(code, code) and pairs <= 2 * _distinct(name, name)


def _is_name(header: str, name: Column, code: Column | None, buyer: Column | None) -> bool:
    """Whether a column headed just `Name` follows the product, not the person who bought it."""
    if "customer" not in roles_of(header):
        return True
    if code is None or buyer is None:
        return buyer is not None and _distinct(buyer, name) > _distinct(buyer, buyer)
    strays = [_distinct(other, name) - _distinct(other, other) for other in (code, buyer)]
    return strays[0] < strays[1]


def _distinct(a: Column, b: Column) -> int:
    both = a.filled & b.filled
    return len(np.unique(a.codes[both].astype(np.int64) << 32 | b.codes[both]))
