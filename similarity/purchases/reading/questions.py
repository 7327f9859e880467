"""Where a file's columns are unknown: a proposal from the values, for the user to confirm."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from shlex import quote

from similarity.errors import InputError
from similarity.purchases.reading import people
from similarity.purchases.reading.options import Columns, FileReading
from similarity.purchases.reading.vocabulary import money_kind, roles_of
from similarity.tables import FileOptions, Table, is_number

Cells = Sequence[str]
_DATE = re.compile(r"\d{1,4}[-/.] ?(\d\d?|[^\W\d]{3,9})[-/.] ?\d{2,4}(?!\d)(?![-/.]\d)")
_WHOLE = re.compile(r"-?\d{1,4}([.,]0+)?")


class ColumnsQuestion(InputError):
    """A file can be read only once the user has said which column is which."""

    def __init__(self, problem: str, advice: str, proposed: FileReading) -> None:
        """`advice` serves where the values suggest too little to confirm."""
        super().__init__(problem, advice, proposed)
        self.message, self.proposed = f"{problem} {_in_words(proposed) or advice}", proposed

    def __str__(self) -> str:
        return self.message


def propose(name: str, table: Table, known: dict[str, list[str]]) -> FileReading:
    """The roles that were found by name, and the likeliest column for each of the others."""
    headers, options = tuple(table.names), FileOptions()
    if not known and table.start and not table.grid.named and _header_is_data(table):
        table, options = Table(table.grid, table.start - 1), FileOptions(header_row=0)
    sample = dict(zip(table.names, zip(*table.sample, strict=False), strict=False))
    chosen = {role: names[0] for role, names in known.items() if role in _SIGNS}
    if "product_id" in known:
        chosen["product_id"] = known["product_id"][0]
    # Where a file names nothing finer, its categories are what was bought.
    taken = {name for role, names in known.items() if role != "category" for name in names}
    for role, sign in _SIGNS.items():
        free = [n for n in sample if n not in taken and any(sample[n])]
        if role in ("order", "product"):
            free = [n for n in free if not money_kind(n) and "date" not in roles_of(n)]
        best = max(free, key=lambda n: sign([cell for cell in sample[n] if cell]), default=None)
        if role in chosen or (role == "product" and "product_id" in chosen) or best is None:
            continue
        if sign([cell for cell in sample[best] if cell]) > 0:
            chosen[role] = best
            taken.add(best)
    return FileReading(name, headers, file=options, layout="lines", columns=Columns(**chosen))  # type: ignore[arg-type]


def like_dates(cells: Cells) -> float:
    dated = [_DATE.search(cell) or re.fullmatch(r"(8|9|1\d)\d{8}", cell) for cell in cells]
    return float(sum(map(bool, dated)) >= 0.9 * len(cells))


def like_quantities(cells: Cells) -> float:
    """Small whole numbers, of which 1 is about the commonest, and which do not just count up."""
    if not all(_WHOLE.fullmatch(cell) for cell in cells):
        return 0
    numbers = [int(re.split("[.,]", cell)[0]) for cell in cells]
    counts = Counter(numbers)
    counting = all(b in (a + 1, 1) for a, b in pairwise(numbers)) or numbers == sorted(numbers)
    if (
        counting
        or max(numbers) < 2
        or counts[1] < max(counts.values()) / 2
        or counts[0] > counts[1]
    ):
        return 0
    return counts[1] / len(numbers)


def _like_people(cells: Cells) -> float:
    return float(people.looks_like_people(cells))


def _like_prices(cells: Cells) -> float:
    priced = [is_number(cell) and bool(re.search(r"\d[.,]\d\d?(?!\d)", cell)) for cell in cells]
    return float(all(map(is_number, cells)) and sum(priced) > len(cells) / 2)


def _like_orders(cells: Cells) -> float:
    """A value stands on neighbouring rows, and does not come back later."""
    runs = [value for value, _ in groupby(cells)]
    together = len(set(runs)) >= 0.9 * len(runs)
    return len(runs) / len(cells) if together and 1 < len(runs) < len(cells) else 0


def _like_products(cells: Cells) -> float:
    """Values that change from row to row and come back, words before numbers."""
    runs, distinct = len(list(groupby(cells))), len(set(cells))
    worded = sum(not is_number(cell) for cell in cells) > len(cells) / 2
    never_again = distinct > 0.9 * len(cells) and (len(cells) > 20 or not worded)
    if distinct < 2 or never_again or _like_prices(cells) or all(len(cell) < 2 for cell in cells):
        return 0
    return worded + (runs + distinct) / (2 * len(cells) + 1)


_SIGNS: dict[str, Callable[[Cells], float]] = {
    "date": like_dates,
    "customer": _like_people,
    "price": _like_prices,
    "order": _like_orders,
    "quantity": like_quantities,
    "product": _like_products,
}


def _header_is_data(table: Table) -> bool:
    header = [cell for cell in table.header if cell]
    below = {cell for row in table.sample for cell in row}
    return any(cell in below or cell[0].isdigit() or people.is_person(cell) for cell in header)


def _in_words(proposed: FileReading) -> str:
    columns = {role: getattr(proposed.columns, role) for role in ("product_id", *_SIGNS)}
    columns = {role: name for role, name in columns.items() if name}
    if not (columns.keys() & {"product", "product_id"} and columns.keys() & {"order", "customer"}):
        return ""
    flags = [f"--{role.replace('_', '-')}-column {quote(name)}" for role, name in columns.items()]
    if proposed.file.header_row == 0:
        flags.insert(0, "--header-row 0")
    guesses = ", ".join(
        f"“{name}” as the {role.replace('_id', ' code')}" for role, name in columns.items()
    )
    return f"The values suggest {guesses}. Confirm or correct that ({' '.join(flags)})."
