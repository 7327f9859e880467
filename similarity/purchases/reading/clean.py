"""The rules that decide which lines count, and for how much."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.reading.carry import Fields
from similarity.purchases.reading.receipt import USED, Reason
from similarity.purchases.reading.vocabulary import cells
from similarity.tables import Column, FileOptions, decimal_marks, parse_numbers

Mask = NDArray[np.bool_]


@dataclass(eq=False)
class Sieve:
    """The fate of each line, as the rules are applied."""

    size: int
    fate: NDArray[np.int8] = field(init=False)

    def __post_init__(self) -> None:
        self.fate = np.full(self.size, USED, np.int8)

    @property
    def kept(self) -> Mask:
        return np.asarray(self.fate == USED)

    def set_aside(self, reason: Reason, lines: Mask) -> None:
        if lines.any():
            self.fate[lines & self.kept] = list(Reason).index(reason)


def not_lines(fields: Fields, roles: dict[str, list[str]], size: int) -> Mask:
    """Totals, repeated headers, payments, and lines that are part of another line."""
    found = np.zeros(size, dtype=bool)
    for role in {"customer", "order"} & set(fields):
        found |= fields[role][0].matches(cells("total"))
    headed = [(fields[r][0], names[0]) for r, names in roles.items() if r.startswith("product")]
    headed += [(fields[r][0], roles[r][0]) for r in ("order", "customer") if r in roles][:1]
    again = np.ones(size, dtype=bool)
    for column, name in headed:
        again &= column.codes == column.values.index(name).as_py()
    for kind in fields.get("kind", []):
        if (items := kind.matches(cells("item_line"))).any():
            found |= ~(items | kind.matches(cells("return")))
        found |= kind.matches(cells("other_line", "browsing"))
    for parent in fields.get("parent", []):
        found |= _ticked(parent)
    return found | again


def charges(products: pd.DataFrame, keep: tuple[str, ...]) -> Mask:
    """The products that are really shipping, fees, discounts or totals."""
    found = Column.of(products.name.tolist()).matches(cells("not_product"))
    return found & ~(products.name.isin(keep) | products.id.isin(keep)).to_numpy()


def quantities(
    fields: Fields, kept: Mask, options: FileOptions, hint: str | None
) -> NDArray[np.float64]:
    """Signed amounts: 1 a line where the file has none, and negative for a return."""
    prices = fields.get("price", [])

    def numbers(column: Column) -> NDArray[np.float64]:
        marked = column.matching("[.,]").any()
        marks = [mark for price in prices if marked for mark in decimal_marks(price)]
        said = marks[0] if len(marks) == 1 else hint
        return parse_numbers(column.blanked(~kept), "The quantity column", options.decimal, said)

    quantity = numbers(fields["quantity"][0]) if "quantity" in fields else np.ones(len(kept))
    for column in fields.get("returned", []):
        quantity = quantity - np.minimum(np.abs(np.nan_to_num(numbers(column))), quantity.clip(0))
    returns = [kind.matches(cells("return")) for kind in fields.get("kind", [])]
    returns += [price.matches(r"^[^\d]{0,4}[-−(].*[1-9]|[1-9].*-$") for price in prices]
    for marked in returns:
        quantity[marked] = -np.abs(quantity[marked])
    return quantity


def cancelled(fields: Fields, lines: pd.DataFrame) -> Mask:
    """Lines of cancelled or refunded orders. A return so marked is still netted, unless the
    purchase that it undoes is marked too."""
    found = np.zeros(len(lines), dtype=bool)
    for status in fields.get("status", []):
        found |= status.matches(cells("cancelled"))
    for flag in fields.get("cancelled", []):
        found |= _ticked(flag)
    returns = found & (lines.quantity.to_numpy() < 0)
    if returns.any():
        pairs = lines.groupby(["buyer", "product"]).ngroup().to_numpy()
        found[returns] = np.isin(pairs[returns], pairs[found & ~returns])
    return found


def repeats(lines: pd.DataFrame, kept: Mask) -> Mask:
    """Lines equal to an earlier one in product, buyer, order, date and quantity."""
    return lines.assign(kept=kept).duplicated().to_numpy()


def _ticked(column: Column) -> Mask:
    return column.filled & ~column.matches(cells("missing", "no"))
