"""Titled texts, from a table, JSON Lines, or many text files."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from similarity.documents.counts import Counts, count_terms
from similarity.documents.tokens import length
from similarity.errors import InputError
from similarity.tables import (
    File,
    FileOptions,
    Source,
    Table,
    decode,
    file_bytes,
    header_key,
    is_number,
    listed,
    read_table,
    tidy,
    without_tags,
)

_TITLES = """title name subject headline documenttitle productname titel betreff titre sujet nom
titulo asunto nombre filename document file id ticketid docid key sku uri url"""
_TEXTS = """text body content fulltext description abstract summary message article review comment
bodyhtml productdescription reviewtext beschreibung inhalt texte contenu texto contenido
descripcion"""
TITLES, TEXTS = _TITLES.split(), _TEXTS.split()
_PEOPLE = re.compile(
    "customer|client|kunde|buyer|user|usuario|utilisateur|member|account|contact|patient|author"
    "|requester|reporter|reviewer|sender|assignee|agent|address|adresse"
    "|(first|last|full|sur|vor|nach)name|^(from|to)$"
)
_CONTACT = re.compile("mail|correo|courriel|phone|telefon")
TEXT_FILES = (".txt", ".md", ".markdown")
AS_IT_COMES = FileOptions()


@dataclass(frozen=True, eq=False)
class Corpus:
    titles: list[str]  # all different
    texts: list[str]
    counts: Counts
    columns: list[str] = field(default_factory=list)  # of the table, if it came from one
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    title_column: str | None = None
    text_columns: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, titles: Sequence[str], texts: Sequence[str], places: Sequence[str] = (), **table: Any
    ) -> "Corpus":
        """A title that is blank or not unique gets its place, such as `row 7`, added to it."""
        places = places or [f"no. {n}" for n in range(1, len(titles) + 1)]
        titles = [" ".join(title.split()) for title in titles]
        while repeated := {title for title, n in Counter(titles).items() if n > 1 or not title}:
            titles = [
                (f"{title} ({place})" if title else place.capitalize())
                if title in repeated
                else title
                for title, place in zip(titles, places, strict=True)
            ]
        return cls(titles, list(texts), count_terms(texts), **table)

    def source_of_titles(self) -> str:
        if self.title_column:
            return f"from the column “{self.title_column}”"
        return "row numbers" if self.columns else "the files' names"


def read_corpus(
    sources: Source | Sequence[Source],
    options: FileOptions = AS_IT_COMES,
    title: str | None = None,
    text: Sequence[str] = (),
) -> Corpus:
    """One table, or text files with a document each. A folder stands for the text files in it."""
    given = (
        list(sources)
        if isinstance(sources, Sequence) and not isinstance(sources, str)
        else [sources]
    )
    if len(given) == 1 and isinstance(given[0], str | Path) and Path(given[0]).is_dir():
        found = sorted(p for p in Path(given[0]).rglob("*") if p.suffix.lower() in TEXT_FILES)
        return _from_files(found, options.encoding)
    if len(given) != 1:
        return _from_files(given, options.encoding)
    table = read_table(given[0], options, _recognise)
    if _name(given[0]).suffix.lower() in TEXT_FILES and not (text or _recognise(table.header)):
        raise InputError(
            "One text file is one document, with nothing to compare. Give two or more."
        )
    if len(table.header) == 1 and length(table.header[0]) > 2 and options.header_row is None:
        table = replace(table, start=table.start - 1)  # a list of texts with no header
    return _from_table(table, title, text)


def outline(source: Source, options: FileOptions) -> tuple[list[str], tuple[str, ...]]:
    """A table's columns and sheets, to correct its settings with."""
    table = read_table(source, options, _recognise)
    return table.names, table.sheets


def _from_table(table: Table, title: str | None, text: Sequence[str]) -> Corpus:
    if not table.sample:
        raise InputError("The file has a header but no rows below it.")
    keys = {header_key(name): name for name in reversed(table.names)}
    sizes = {name: sum(len(row[i]) for row in table.sample) for i, name in enumerate(table.names)}
    chosen = [table.find(name) for name in text] or _text_columns(table)
    if title is None:
        spare = [name for name in table.names if name not in chosen and sizes[name]]
        known = [keys[key] for key in TITLES if keys.get(key) in spare]
        title = next((name for name in known + spare if not _names_people(table, name)), "")
    title = title and table.find(title)
    columns, overlong = table.columns([*chosen, *([title] if title else [])])
    for row in overlong[:1]:
        raise table.overlong(row)
    plain = [
        columns[name].rewritten(r"^<\w+[^<>]*>(?s:.*)</\w+>$", without_tags) for name in chosen
    ]
    parts = zip(*(column.tolist() for column in plain), strict=True)
    texts = ["\n\n".join(filter(None, part)) for part in parts]
    titles = columns[title].tolist() if title else [""] * len(texts)
    blank = np.flatnonzero([not (a or b) for a, b in zip(titles, texts, strict=True)])
    rows = np.setdiff1d(np.arange(len(texts)), table.empty(blank))
    return Corpus.of(
        [titles[row] for row in rows],
        [texts[row] for row in rows],
        [f"row {table.number(row)}" for row in rows],
        columns=table.names,
        sheets=table.sheets,
        notes=table.notes
        + tuple(
            f"The texts were taken from “{n}”."
            for n in chosen
            if not text and header_key(n) not in TEXTS
        ),
        title_column=title or None,
        text_columns=tuple(chosen),
    )


def _names_people(table: Table, column: str) -> bool:
    """Titles are shared, so customers and their addresses are never taken for them unasked."""
    key = header_key(column)
    if key in ("name", "nom", "nombre"):  # of a subject, unless there is a way to reach it
        cells = (cell for row in table.sample for cell in row)
        return any(_CONTACT.search(header_key(name)) for name in table.names) or _has_email(cells)
    cells = (row[table.names.index(column)] for row in table.sample)
    return bool(_PEOPLE.search(key) or _CONTACT.search(key)) or _has_email(cells)


def _has_email(cells: Iterable[str]) -> bool:
    return any(re.fullmatch(r"[^@\s]+@[^@\s]+", cell) for cell in cells)


def _text_columns(table: Table) -> list[str]:
    """Those named as texts, or else the one with most words. Numbers and addresses are no words."""
    words = {
        name: sum(
            length(cell)
            for cell in cells
            if not is_number(cell) and not re.fullmatch(r"\w+://\S+", cell)
        )
        for name, cells in zip(table.names, zip(*table.sample, strict=False), strict=False)
    }
    named = [name for name in table.names if header_key(name) in TEXTS and words[name]]
    wordiest = max(words, key=words.__getitem__)
    if not named and words[wordiest] < 2 * len(table.sample):
        raise InputError(
            f"No column of texts was found among {listed(table.names)}. Name it “text”, or "
            "choose it (--text-column)."
        )
    return named or [wordiest]


def _from_files(sources: Sequence[Source], encoding: str | None) -> Corpus:
    ordered = sorted(sources, key=_name)
    texts = []
    for source in ordered:
        if _name(source).suffix.lower() not in TEXT_FILES:
            raise InputError(
                f"Give one table, or only .txt and .md files. “{_name(source).name}” is neither."
            )
        try:
            texts.append(tidy(decode(file_bytes(source), encoding)))
        except InputError as error:
            raise InputError(f"{_name(source).name}: {error}") from error
    return Corpus.of([tidy(_name(source).stem) for source in ordered], texts)


def _recognise(row: Sequence[str]) -> int:
    """A text column is enough to mark the header, and so counts twice."""
    keys = {header_key(cell) for cell in row[:200] if len(cell) < 40}
    return 2 * bool(keys.intersection(TEXTS)) + bool(keys.intersection(TITLES))


def _name(source: Source) -> PurePath:
    if isinstance(source, File):
        return PurePath(source.name)
    return PurePath(source) if isinstance(source, str | PathLike) else PurePath()
