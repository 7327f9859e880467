"""One basket a row, listing its products, with no header."""

import re
from collections import defaultdict
from collections.abc import Sequence

from similarity.purchases.reading.layout.flat import Flat, Plan, row_numbers
from similarity.purchases.reading.vocabulary import roles_of
from similarity.tables import Table, is_number


def fits(table: Table) -> bool:
    """Products turn up in any position, where a table keeps each kind of value to its column."""
    head = [row for row in table.grid.head if any(row)]
    rows = [[cell for cell in row if cell] for row in head]
    gaps = sum(row[: len(cells)] != cells for row, cells in zip(head, rows, strict=True))
    if gaps > len(rows) / 10:
        return False
    if len({len(row) for row in rows}) > 2:
        return wandering(rows) >= 0.05
    return wandering([[cell for cell in row if not is_number(cell)] for row in rows]) >= 0.2


def wandering(rows: Sequence[Sequence[str]]) -> float:
    """The share of cells whose value is also found in another position."""
    places: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        for place, cell in enumerate(row):
            places[cell].add(place)
    flags = [len(places[cell]) > 1 for row in rows for cell in row]
    return sum(flags) / max(len(flags), 1)


def title_rows(table: Table) -> int:
    """A header is no basket. Nor are rows above a gap, or like `Shop: North`, if no basket has
    what they have."""
    head = table.grid.head
    if head[0][:3] == ["0", "1", "2"] or "order" in roles_of("".join(head[0][:1])):
        return 1
    captions = next((i for i, row in enumerate(head[:8]) if ":" not in "".join(row[:1])), 0)
    gap = next((i for i, row in enumerate(head[:8]) if not any(row)), captions)
    below = {cell for row in head[gap:] for cell in row if cell}
    return gap if below and not any(cell in below for row in head[:gap] for cell in row) else 0


def plan(table: Table) -> Plan:
    firsts, others = [row[0] for row in table.sample], {c for r in table.sample for c in r[1:]}
    numbered = all(re.fullmatch(r"\D{0,6}\d+", cell) for cell in firsts) and len(
        set(firsts) - others
    ) == len(firsts)

    numbered |= all(re.match(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}", cell) for cell in firsts)

    def load(_: Sequence[str]) -> Flat:
        row, position, product = table.grid.cells(table.start, skip=[""])
        product = product.blanked((position == 0) & numbered)
        return Flat({"order": row_numbers(row), "product": product}, row)

    notes = ["The first cell of each row was taken for the basket's number or date."] * numbered
    notes += [f"The baskets were taken to start below row {table.start}."] * bool(table.start)
    return Plan(["order", "product"], load, tuple(notes), numbers_rows=True)
