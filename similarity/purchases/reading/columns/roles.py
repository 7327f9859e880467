"""Which column plays which role: guessed from the names, then checked against the values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import asdict

from similarity.purchases.reading import people
from similarity.purchases.reading.options import SEVERAL, Columns
from similarity.purchases.reading.vocabulary import (
    DATA,
    DOUBTFUL,
    QUALIFIED,
    cells,
    is_word,
    may_be_sold,
    money_kind,
    noun_before,
    roles_of,
)
from similarity.tables import Column, Table, header_key, is_number
from similarity.tables.numbers import rough_numbers

Roles = dict[str, list[str]]
BY_MONEY = ("price", "discount")  # these are settled in `money`, once quantities are known
_IDENTIFYING = ("product_id", "product", "customer", "order")


def recognise(row: Sequence[str]) -> int:
    """How many roles a row's first cells name."""
    words = {cell for cell in row[:200] if cell and not cell[0].isdigit()}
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


def sure_candidates(names: Sequence[str]) -> Roles:
    """Those among them whose names can mean nothing else."""
    sure = {
        role: [name for name in some if not _doubtful(name, role)]
        for role, some in candidates(names).items()
    }
    return {role: some for role, some in sure.items() if some}


def offered_by(table: Table, names: Sequence[str]) -> Roles:
    """The candidates by name, and those that only a table's shape or its first rows suggest."""
    offered = candidates(names)
    if (heading := heading_column(table)) in names:
        lacking = "product" if "customer" in offered else "customer"
        offered[lacking] = [str(heading), *offered.get(lacking, [])]
    if "product" not in offered:  # pizza_name, with its pizza_id
        nouns = {name: noun_before(name, "name") for name in names[:200] if not roles_of(name)}
        sold = {name: noun for name, noun in nouns.items() if noun and may_be_sold(noun)}
        codes = [name for name in names[:200] if noun_before(name, "code") in sold.values()]
        offered["product"] = list(sold)[:4]
        offered["product_id"] = offered.get("product_id", []) + codes[:4]
    if "customer" not in offered:
        sample = zip(table.names, zip(*table.sample, strict=False), strict=False)
        offered["customer"] = [
            name
            for name, values in sample
            if name in names and _may_name_buyers(name) and people.looks_like_people(values)
        ][:1]
    return {role: some for role, some in offered.items() if some}


def set_in(columns: Columns) -> Roles:
    """The roles that the user has set, as they typed them. An empty list asks for no column."""
    given = {role: value for role, value in asdict(columns).items() if value is not None}
    lists = {role: [value] if isinstance(value, str) else value for role, value in given.items()}
    return {role: [name for name in names if name] for role, names in lists.items()}


def find(name: str, names: Sequence[str]) -> str | None:
    """The column that a user means, whatever its letter case, spacing or punctuation."""
    if name in names:
        return name
    key = header_key(name)
    return next((other for other in names if key and header_key(other) == key), None)


def settle(offered: Roles, fixed: Roles, loaded: Mapping[str, Column]) -> Roles:
    """One column for each role that has a fitting one, and no column in two roles."""
    casting = _Casting(offered, dict(fixed), loaded)
    for role in Columns.__struct_fields__:
        if role not in BY_MONEY:
            casting.give(role, casting.sure(role))
    for role in "product", "product_id", "customer":
        casting.give(role, casting.borne_out(role))
    casting.give("quantity", casting.counting_amounts())
    casting.give("parent_product", casting.parents())
    return {role: names for role in Columns.__struct_fields__ if (names := casting.roles.get(role))}


def heading_column(table: Table) -> str | None:
    """A report's unnamed first column, if it holds only group headings and their totals."""
    marked = [row for row in table.sample if row[0]]
    alone = [row for row in marked if not any(row[1:]) and not is_number(row[0])]
    grouped = not table.header[0] and alone and len(marked) < len(table.sample)
    return table.names[0] if grouped and len(alone) >= len(marked) / 3 else None


@dataclass(frozen=True, eq=False)
class _Casting:
    offered: Roles
    roles: Roles  # those given out so far
    loaded: Mapping[str, Column]

    def give(self, role: str, names: list[str]) -> None:
        if names and role not in self.roles:
            self.roles[role] = names

    def sure(self, role: str) -> list[str]:
        """Among the names that can mean nothing else."""
        if role in self.roles or role == "parent_product":
            return []
        names = [name for name in self._free(role) if not _doubtful(name, role)]
        if role == "customer":
            return _best_customer(names, self.loaded)
        if role == "order" and len(names) > 1:  # a number that is new on every line comes last
            names.sort(key=lambda name: self.loaded[name].counts()[1:].max() < 2)
        if role == "product" and len(self.offered.get(role, ())) > 1:  # `Item` by `Description`
            worded = [name for name in self._free(role) if not _holds_codes(self.loaded[name])]
            if any("customer" not in roles_of(name) for name in worded):
                names = [name for name in names if name in worded]
        return names if role in SEVERAL else names[:1]

    def borne_out(self, role: str) -> list[str]:
        """Among those that can, such as `Name` and `Code`, where the values agree."""
        if role in self.roles:
            return []
        loaded, names = self.loaded, [n for n in self._free(role) if _doubtful(n, role)]
        if role == "customer":
            if names and "account" in header_key(names[0]):  # or a ledger's?
                names = [name for name in names if loaded[name].distinct() > 1]
            return _best_customer(names, loaded)
        if role == "product_id":
            names += [name for name in self._free("product") if _holds_codes(loaded[name])]
            return [name for name in names if _is_code(loaded[name], self._column("product"))][:1]
        code = self._column("product_id")
        if "price" in self.offered and not (code or self.roles.get("quantity")):
            return []  # a list of payments
        return [name for name in names if self._is_name(name, code)][:1]

    def counting_amounts(self) -> list[str]:
        """`Amount` or `Sales` is how many, where it holds whole numbers that the price beside it
        rules out as money."""
        names = self._free("price") if "price" not in self.roles else []
        amounts = [name for name in names if is_word(name, "count_or_money")]
        prices = [n for n in names if (kind := money_kind(n)) and kind[0] in ("unit", "price")]
        if not (amounts and prices) or self.loaded[amounts[0]].share(r"^-?\d+([.,]0)?$") < 0.99:
            return []
        first = (self.loaded[name].take(slice(1000)).compact() for name in (amounts[0], prices[0]))
        amount, price = (np.abs(rough_numbers(column)) for column in first)
        return amounts[:1] if max(np.mean(price % 1 > 0), np.mean(amount < price)) > 0.5 else []

    def parents(self) -> list[str]:
        """A column that each product has one value of, and that several products share."""
        product = self._column("product_id", "product")
        if product is None or "parent_product" in self.roles:
            return []
        coarser = [name for name in self._free("product_id") if noun_before(name, "code")]
        return [
            name
            for name in [*self._free("parent_product"), *coarser]
            if _is_coarser(self.loaded[name], product)
        ][:1]

    def _free(self, role: str) -> list[str]:
        taken = {name for some in self.roles.values() for name in some}
        names = [name for name in self.offered.get(role, []) if name not in taken]
        return names if role in SEVERAL else [n for n in names if _can_play(role, self.loaded[n])]

    def _column(self, *wanted: str) -> Column | None:
        return next((self.loaded[self.roles[r][0]] for r in wanted if self.roles.get(r)), None)

    def _is_name(self, header: str, code: Column | None) -> bool:
        """Whether a column headed just `Name`, or `Pizza name`, follows the product, and not the
        person who bought it or sold it."""
        name, known = self.loaded[header], roles_of(header)
        if known and "customer" not in known:
            return True
        buyer = self._column("customer", "order") if known else self._column("order", "customer")
        if code is None or buyer is None:
            return buyer is not None and _pairs(buyer, name) > buyer.distinct()
        strays = [_pairs(other, name) - other.distinct() for other in (code, buyer)]
        return strays[0] < strays[1]


def _can_play(role: str, column: Column) -> bool:
    """Whatever its name, a column is ruled out by values that the role cannot have."""
    if not column.filled.any():
        return False
    if role not in _IDENTIFYING:
        return role != "currency" or len(column.values) < 200
    first = column.take(slice(100_000)).compact()
    if role == "customer":
        return first.share(cells("customer_type")) < 1 or first.share(cells("guest")) == 1
    if role == "order":  # an amount is no order number
        return first.share(r"^\d{1,4}[.,](\d\d|[1-9])$") < 0.3
    only_placeholders = len(column.values) < 9 and column.share(cells("missing")) == 1
    return people.share_in(first) <= 0.5 and not (role == "product_id" and only_placeholders)


def _doubtful(name: str, role: str) -> bool:
    known = roles_of(name)
    unknown_noun = not known and (noun_before(name, "name") or noun_before(name, "code"))
    return known.get(role, 0) >= DOUBTFUL or bool(unknown_noun and role.startswith("product"))


def _may_name_buyers(name: str) -> bool:
    """For a column of addresses: unless its name says that they are the shop's own people's."""
    return may_be_sold(header_key(name).removesuffix("email").removesuffix("phone"))


def _best_customer(names: list[str], loaded: Mapping[str, Column]) -> list[str]:
    """The number or address that identifies most rows. Names come last, for namesakes' sake."""
    if len(names) < 2:
        return names
    known = {n: loaded[n].filled & ~loaded[n].matches(cells("guest", "missing")) for n in names}
    last_unique = roles_of("username")["customer"]
    unique = [n for n in names if roles_of(n).get("customer", 0) % QUALIFIED <= last_unique]
    return [max([n for n in unique if known[n].any()] or names, key=lambda n: known[n].sum())]


def _holds_codes(column: Column) -> bool:
    """Whether nearly every value has a digit and no space."""
    return column.share(r"^\S*\d\S*$") >= 0.9


def _is_code(code: Column, name: Column | None) -> bool:
    """Whether codes and names go together, as line numbers and names do not."""
    if name is None:
        return True
    pairs = _pairs(code, name)
    return pairs <= 1.5 * code.distinct() and pairs <= 2 * name.distinct()


def _is_coarser(parent: Column, product: Column) -> bool:
    pairs = _pairs(parent, product)
    with_parent = product.blanked(~parent.filled).distinct()
    return pairs <= 1.1 * with_parent and parent.distinct() < product.distinct()


def _pairs(a: Column, b: Column) -> int:
    """How many distinct pairs of values stand side by side."""
    both = a.filled & b.filled
    return len(Column.combinations([a.take(both), b.take(both)])[1][0])
