"""Load a group of like files, join what is related to them, and give each column its role."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from similarity.errors import InputError
from similarity.purchases.reading.columns import join, keys, roles, segment_columns, stack
from similarity.purchases.reading.columns.roles import Roles
from similarity.purchases.reading.files import OpenFile
from similarity.purchases.reading.lines import money
from similarity.purchases.reading.questions import ColumnsQuestion, propose
from similarity.tables import listed


@dataclass(frozen=True, eq=False)
class Assigned:
    stack: stack.Stack  # with the joined columns among its own
    found: Roles
    prices: list[str]  # the columns that may hold the money
    discounts: list[str]
    joined: join.Joined


def assign(
    group: stack.Group, related: list[keys.Related], elsewhere: Sequence[str], named: bool
) -> Assigned:
    """`elsewhere` are the columns of the other files: a setting may be meant for those."""
    file = group[0]
    names, asked = file.plan.names, roles.set_in(file.reading.columns)
    offered = _offered(file)
    if not related:  # so that a file that cannot serve is refused before it is loaded
        fixed = _fixed(file, asked, names, offered, elsewhere)
        _require(file, {r: some for r, some in (offered | fixed).items() if some}, named)
    loaded = stack.load(group, _worth_loading(file, offered, asked, related), named)

    joined = join.join(loaded.columns, related)
    loaded = replace(loaded, columns=loaded.columns | joined.columns)
    for role, some in joined.offered.items():
        offered[role] = offered.get(role, []) + some
    if "customer" in joined.offered:  # a key to the person comes before the lines' own number
        offered["customer"].sort(key=lambda name: joined.origin.get(name) != "customers")
    fixed = _fixed(file, asked, [*names, *joined.columns], offered, elsewhere)
    offered = {r: [n for n in some if n in loaded.columns] for r, some in offered.items() if some}
    found = roles.settle(offered, fixed, loaded.columns)
    _require(file, found, named)

    busy = {name for some in found.values() for name in some}
    prices, discounts = (
        fixed.get(role, [name for name in offered.get(role, []) if name not in busy])
        for role in roles.BY_MONEY
    )
    found = {role: some for role, some in found.items() if role not in roles.BY_MONEY}
    return Assigned(loaded, found, prices, discounts, joined)


def _offered(file: OpenFile) -> Roles:
    """The columns that may play each role, to judge by their names and first rows."""
    names = file.plan.names
    if file.layout != "lines":
        return roles.candidates(names) | {"price": money.candidates(names)}
    offered = roles.offered_by(file.table, names) | {"price": money.candidates(names)}
    if "quantity" not in offered and "returned" in offered and file.may_list_returns:
        offered["quantity"] = offered.pop("returned")
    return offered


def _worth_loading(
    file: OpenFile, offered: Roles, asked: Roles, related: list[keys.Related]
) -> list[str]:
    names = file.plan.names
    wanted = [name for role, some in offered.items() if role not in asked for name in some]
    wanted += filter(None, (roles.find(name, names) for some in asked.values() for name in some))
    if file.layout == "lines":
        wanted += segment_columns.candidates(file.table, names, file.reading.segments)
    if related:
        ontos = [table.stack.first.own.onto or "" for table in related]
        wanted += [name for name in names if roles.find(name, ontos)] + keys.key_candidates(names)
    return list(dict.fromkeys(wanted))


def may_hold_lines(file: OpenFile) -> bool:
    """Whether any column may be a product and any a buyer, by its name or by the user's choice."""
    asked = roles.set_in(file.reading.columns).items()
    present = {role for role, some in asked if any(roles.find(n, file.plan.names) for n in some)}
    present |= _offered(file).keys()
    return bool(present & {"product", "product_id"} and present & {"customer", "order"})


def ask(file: OpenFile, problem: str, found: Roles, named: bool) -> ColumnsQuestion:
    where = f"In “{file.name}”: " if named else ""
    advice = (
        f"Its columns are {listed(file.plan.names)}. Export the order lines, or choose the columns "
        "(--product-column, and --order-column or --customer-column) or the layout (--layout)."
    )
    return ColumnsQuestion(where + problem, advice, propose(file.name, file.written, found))


def _fixed(
    file: OpenFile, asked: Roles, names: Sequence[str], offered: Roles, elsewhere: Sequence[str]
) -> Roles:
    """The user's choices. One that names another file's column leaves this file to its own."""
    fixed = {}
    for role, some in asked.items():
        found = [roles.find(name, names) for name in some]
        missing = [name for name, known in zip(some, found, strict=True) if known is None]
        if not missing:
            fixed[role] = [name for name in found if name]
        elif not (roles.find(missing[0], elsewhere) and offered.get(role)):
            raise InputError(
                f"“{file.name}” has no column “{missing[0]}”. Its columns are {listed(names)}."
            )
    return fixed


def _require(file: OpenFile, found: Roles, named: bool) -> None:
    """Ask about a file that lacks what the matrix needs."""
    if not found.keys() & {"product", "product_id"}:
        problem = "The file names no products under a header that is known."
        raise ask(file, problem, found, named)
    if not found.keys() & {"customer", "order"}:
        problem = "The file names no customer and no order, to show what was bought together."
        raise ask(file, problem, found, named)
