"""A corpus from tables with a document in each row, or from text files with one each."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd

from similarity.documents import columns, markup
from similarity.documents.columns import Columns
from similarity.documents.corpus import Corpus
from similarity.errors import InputError
from similarity.tables import (
    Entry,
    FileOptions,
    Source,
    Sources,
    Table,
    decode,
    entries,
    read_table,
    tidy,
)
from similarity.tables.sources import TABLE_ENDINGS, in_folder

TEXT_FILES = (".txt", ".md", ".markdown")
AS_IT_COMES = FileOptions()


def read_corpus(
    sources: Sources,
    options: FileOptions = AS_IT_COMES,
    title: str | None = None,
    text: Sequence[str] = (),
    identifier: str | None = None,
) -> Corpus:
    """Tables, which are appended, or text files.

    Columns that are not named are guessed. A title or an identifier of "" means none.
    """
    files = files_of(sources)
    plain = [file for file in files if _is_text(file.name)]
    if len(files) > 1 and len(plain) == len(files):
        return _from_text_files(files, options.encoding)
    if len(files) > 1 and plain:
        raise InputError(
            f"Give either tables or text files, not both. “{plain[0].name}” is a text file."
        )
    tables, choices, parts = [], [], []
    for file in files:
        with _blaming(file, len(files) > 1):
            table = _table(file, options, [*text, title or "", identifier or ""])
            if plain and not (text or columns.recognise(table.header)):
                raise InputError(
                    "One text file is one document, with nothing to compare. Give two or more."
                )
            chosen = columns.choose(table, title, text, identifier)
            parts.append(_documents(table, chosen))
            tables.append(table)
            choices.append(chosen)
    return _appended(parts, tables, choices, texts_guessed=not text)


def outline(source: Source, options: FileOptions) -> tuple[list[str], tuple[str, ...]]:
    """A table's columns and sheets, to correct its settings with."""
    table = _table(files_of(source)[0], options, [])
    return table.names, table.sheets


def files_of(sources: Sources) -> list[Entry]:
    """Those that are read for these sources."""
    several = isinstance(sources, Sequence) and not isinstance(sources, str | bytes)
    given: Any = sources if several else [sources]
    files = [file for source in given for file in _inside(source)]
    if not files:
        raise InputError("There is no table and no .txt or .md file to read.")
    return files


def _inside(source: Source) -> list[Entry]:
    """A folder or a zip stands for its text files, however many, or else for its tables."""
    if isinstance(source, str | Path) and Path(source).is_dir():
        texts = [file for file in in_folder(Path(source)) if _is_text(file.name)]
        if len(texts) > 1:
            return texts
    files = entries(source)
    if not any(file.found for file in files):
        return files
    texts = [file for file in files if _is_text(file.name)]
    tables = [f for f in files if f.name.lower().endswith(TABLE_ENDINGS) and not _is_text(f.name)]
    return texts if len(texts) > 1 or not tables else tables


def _table(file: Entry, options: FileOptions, named: Sequence[str]) -> Table:
    """A header that the user has placed, or has named a column of, is not doubted."""
    table = read_table(file, options, columns.recognise)
    written = {cell.casefold() for cell in table.header if cell}
    vouched = options.header_row is not None or any(n.casefold() in written for n in named)
    if table.start == 1 and not vouched and columns.header_is_a_document(table):
        note = "The first row reads like a document, so it is not a header (--header-row)."
        table = replace(table, start=0, notes=(*table.notes, note))
    if not table.sample:
        raise InputError("The file has a header but no rows below it.")
    return table


def _documents(table: Table, chosen: Columns) -> pd.DataFrame:
    """`title, id, text, row`. A blank row that continues the one above, like a variant, is none."""
    first = table.names[0]
    wanted = [first, *chosen.texts, *filter(None, [chosen.title, chosen.identifier])]
    cells, overlong = table.columns(wanted)
    if overlong:
        raise table.overlong(overlong[0])
    plain = [cells[name].rewritten(markup.HTML, markup.from_html).tolist() for name in chosen.texts]
    rows = pd.DataFrame(
        {
            "title": cells[chosen.title].tolist() if chosen.title else "",
            "id": cells[chosen.identifier].tolist() if chosen.identifier else "",
            "text": ["\n\n".join(filter(None, parts)) for parts in zip(*plain, strict=True)],
            "row": np.arange(len(cells[first])) + table.number(0),
        }
    )
    blank = ((rows.title == "") & (rows.text == "")).to_numpy()
    continues = cells[first].filled & (np.diff(cells[first].codes, prepend=0) == 0)
    empty = table.empty(np.flatnonzero(blank))
    return rows.drop(index=np.union1d(empty, np.flatnonzero(blank & continues)).tolist())


def _appended(
    parts: Sequence[pd.DataFrame],
    tables: Sequence[Table],
    choices: Sequence[Columns],
    texts_guessed: bool,
) -> Corpus:
    """Exports may overlap. A document with the identifier and text of an earlier file's is it."""
    rows = pd.concat([part.assign(file=n) for n, part in enumerate(parts, 1)], ignore_index=True)
    key = rows.id.where(rows.id != "", rows.title)
    again = (key != "") & (rows.file != rows.groupby([key, rows.text]).file.transform("min"))
    rows = rows[~again]
    places = "row " + rows.row.astype("str")
    if len(parts) > 1:
        places += " of file " + rows.file.astype("str")
    notes = [note for table in tables for note in table.notes]
    texts = tuple(dict.fromkeys(name for chosen in choices for name in chosen.texts))
    if texts_guessed:
        notes += [f"The texts were taken from “{n}”." for n in texts if not columns.holds_text(n)]
    if again.any():
        notes.append(f"Documents that are in more than one file, and count once: {again.sum():,}.")
    return Corpus.of(
        rows.title.tolist(),
        rows.text.tolist(),
        places.tolist(),
        ids=rows.id.tolist() if (rows.id != "").any() else [],
        columns=list(dict.fromkeys(name for table in tables for name in table.names)),
        sheets=tables[0].sheets,
        notes=tuple(dict.fromkeys(notes)),
        title_column=next((chosen.title for chosen in choices if chosen.title), None),
        text_columns=texts,
        id_column=next((chosen.identifier for chosen in choices if chosen.identifier), None),
    )


def _from_text_files(files: Sequence[Entry], encoding: str | None) -> Corpus:
    ordered, texts = sorted(files, key=lambda file: PurePath(file.name)), []
    for file in ordered:
        with _blaming(file, one_of_several=True):
            texts.append(markup.from_file(tidy(decode(file.read(), encoding))))
    return Corpus.of([tidy(PurePath(file.name).stem) for file in ordered], texts)


@contextmanager
def _blaming(file: Entry, one_of_several: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if one_of_several:
            raise InputError(f"{file.name}: {error}") from error
        raise


def _is_text(name: str) -> bool:
    return name.lower().endswith(TEXT_FILES)
