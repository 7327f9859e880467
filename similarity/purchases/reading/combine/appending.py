"""Put the order lines of all the files into one table, and work out how the files fit."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.purchases.reading.columns import segment_columns
from similarity.purchases.reading.combine import overlap
from similarity.purchases.reading.lines.drafting import Draft
from similarity.purchases.reading.vocabulary import cells
from similarity.tables import Column, listed


@dataclass(frozen=True, eq=False)
class Fit:
    """Files are known here by their place among all the files."""

    repeated: NDArray[np.bool_] | None = None  # the lines that another file has too
    stores: Column | None = None  # per line, where not all files share their order numbers
    apart: dict[int, list[int]] = field(default_factory=dict)  # which files reuse a file's numbers
    notes: list[str] = field(default_factory=list)


def append(drafts: list[Draft]) -> Draft:
    """One below the other. What a file lacks is blank on its lines."""
    segments: list[dict[str, Column]] = []
    for draft in drafts:
        known = list(dict.fromkeys(name for earlier in segments for name in earlier))
        own = list(draft.segments)
        segments.append({segment_columns.same_as(n, own, known): draft.segments[n] for n in own})
    sizes = [len(draft.lines) for draft in drafts]
    text = _appended([draft.text for draft in drafts], sizes)
    sources = [source for draft in drafts for source in draft.sources]
    if len(sources) > 1:
        text |= {
            r: _one_spelling(text[r]) for r in text.keys() & {"order", "customer", "product_id"}
        }
    lines = pd.concat([draft.lines for draft in drafts], ignore_index=True)
    notes = [note for draft in drafts for note in draft.notes] + _on_missing_roles(drafts)
    return Draft(sources, lines, text, _appended(segments, sizes), notes)


def returns_files(draft: Draft) -> tuple[list[int], list[str]]:
    """The files that list returns, if need be as positive quantities, and notes on the guesses.

    A file's name is believed only if most of its lines match a purchase in the other files.
    """
    files = [source.piece.file for source in draft.sources]
    found = [file.place for file in files if file.own.part == "returns"]
    unset = [file for file in files if file.own.part is None]
    named = [file for file in unset if re.match(cells("returns_file"), file.name, re.IGNORECASE)]
    if not named or len(named) + len(found) == len(files):
        return found, []
    lines, notes = draft.lines, []
    of_sales = ~lines.file.isin([*found, *(file.place for file in named)])
    matched = np.zeros(len(lines), dtype=bool)
    for role in draft.text.keys() & {"order", "customer"}:
        keys = pd.MultiIndex.from_arrays([draft.text[role].codes, lines["product"]])
        matched |= keys.isin(keys[of_sales]) & draft.text[role].filled
    for file in named:
        own = (lines.file == file.place).to_numpy()
        if matched[own].mean() >= 0.5 and not (lines.quantity[own] < 0).any():
            found.append(file.place)
            notes.append(f"The lines of “{file.name}” were taken for returns (--part).")
    return found, notes


def fit(draft: Draft) -> Fit:
    if len(draft.sources) == 1:
        return Fit()
    files = {source.piece.file.place: source.piece.file for source in draft.sources}
    lines, places = draft.lines, range(max(files) + 1)
    numbered_by_us = [place for place, file in files.items() if file.plan.numbers_rows]
    keys = lines.drop(columns=["row", "not_a_line"])
    for role in "order", "customer", "store":
        keys[role] = draft.text[role].codes if role in draft.text else 0
    keys["order"] = keys["order"].mask(lines.file.isin(numbered_by_us), 0)
    found = overlap.find(keys, [files[p].own.store if p in files else None for p in places])

    stores: dict[int, str] = {}
    for place, file in files.items():
        stores.setdefault(found.store[place], file.own.store or file.name)
    labels = Column.of([stores.get(found.store[place], "") for place in places])
    apart: dict[int, list[int]] = {}
    for a, b in found.apart:
        apart.setdefault(a, []).append(b)
        apart.setdefault(b, []).append(a)
    guessed = [files[place].name for place in sorted(apart) if files[place].own.store is None]
    note = (
        f"{listed(guessed, 4)} reuse order numbers for different orders, which were kept apart. "
        "If those are the same orders, give the files one store (--store)."
    )
    line_stores = labels.take(lines.file.to_numpy()) if len(stores) > 1 else None
    return Fit(found.lines, line_stores, apart, [note] if len(guessed) > 1 else [])


def _appended(tables: list[dict[str, Column]], sizes: list[int]) -> dict[str, Column]:
    names = dict.fromkeys(name for table in tables for name in table)
    return {
        name: Column.joined(
            [
                table[name] if name in table else Column.same("", size)
                for table, size in zip(tables, sizes, strict=True)
            ]
        )
        for name in names
    }


def _one_spelling(identifiers: Column) -> Column:
    """One program writes a whole number as 17850, and another as 17850.0."""
    if not identifiers.matching(r"^[1-9]\d*$").any():
        return identifiers
    return identifiers.rewritten(r"^\d+\.0$", lambda number: number.removesuffix(".0"))


def _on_missing_roles(drafts: list[Draft]) -> list[str]:
    results = {
        "order": "each of its lines is an order by itself",
        "customer": "its buyers count as guests",
        "quantity": "each of its lines counts once",
        "date": "its lines fall in no period",
    }
    firsts = [draft.sources[0] for draft in drafts]
    return [
        f"“{source.piece.file.name}” has no {role}, unlike other files, so {result}."
        for role, result in results.items()
        for source in firsts
        if role not in source.roles and any(role in other.roles for other in firsts)
    ]
