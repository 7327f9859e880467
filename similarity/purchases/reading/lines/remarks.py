"""Notes on what was guessed about a file's columns, and on those that went unused."""

from collections.abc import Iterator

from similarity.purchases.reading import questions
from similarity.purchases.reading.columns.assign import Assigned
from similarity.purchases.reading.columns.roles import Roles
from similarity.purchases.reading.columns.stack import Piece
from similarity.purchases.reading.files import OpenFile
from similarity.purchases.reading.vocabulary import cells, money_kind, noun_before, roles_of
from similarity.tables import Column


def on(table: Assigned, found: Roles, on_money: list[str]) -> list[str]:
    file = table.stack.first
    notes = [*file.plan.notes, *on_money, *_on_unused_columns(file, found)]
    notes += _on_unknown_names(file, found)
    where = f"In “{file.name}”: " if table.stack.named else ""
    return [where + note for note in notes] + _on_encodings(table.stack.pieces)


def _on_encodings(pieces: list[Piece]) -> list[str]:
    """Unicode shows itself, but a code page is a guess from the few letters that differ."""
    guessed = [piece.file for piece in pieces if piece.file.reading.file.encoding is None]
    return [
        f"“{file.name}” was read as {file.encoding}. If letters look wrong, set Encoding "
        "(--encoding)."
        for file in guessed
        if file.encoding and not file.encoding.lower().startswith(("utf", "ascii", "windows-1252"))
    ]


def _on_unknown_names(file: OpenFile, found: Roles) -> list[str]:
    """Roles that were given by the values alone."""
    guessed = {
        "product": "the products' names",
        "customer": "the customers",
        "quantity": "the quantities",
    }
    return [
        f"By its values, “{found[role][0]}” holds {what} (--{role}-column)."
        for role, what in guessed.items()
        if role in found
        and getattr(file.reading.columns, role) is None
        and found[role][0] in file.table.header
        and roles_of(found[role][0]).keys() <= {"price"}
    ]


def _on_unused_columns(file: OpenFile, found: Roles) -> Iterator[str]:
    """Those that look like a quantity, a date or a status, and play no role."""
    if file.layout != "lines":
        return
    table, busy = file.table, {name for names in found.values() for name in names}
    sample = dict(zip(table.names, zip(*table.sample, strict=False), strict=False))
    spare = {
        name: [cell for cell in sample[name] if cell]
        for name in file.plan.names[:200]
        if name in sample and name not in busy and any(sample[name])
    }
    signs = {
        "quantity": (_may_be_quantity, "each line counts once"),
        "date": (lambda name, values: questions.like_dates(values), "there are no dates"),
        "status": (_may_be_status, "no order is left out for it"),
    }
    for role, (sign, result) in signs.items():
        if (role in found and role != "status") or getattr(file.reading.columns, role) is not None:
            continue
        if names := [name for name, values in spare.items() if sign(name, values)]:
            yield (
                f"“{names[0]}” looks like a {role} but is not used, so {result}. "
                f"If it is one, choose it (--{role}-column)."
            )


def _may_be_quantity(name: str, values: list[str]) -> float:
    counts_lines = noun_before(name, "code") or (money_kind(name) and "amount" not in name.lower())
    return 0 if counts_lines else questions.like_quantities(values)


def _may_be_status(name: str, values: list[str]) -> float:
    return float(len(set(values)) <= 12 and Column.of(values).matches(cells("cancelled")).any())
