"""Open a source as a table. Its kind is told from its first bytes, never from its name."""

import gzip
import io
import re
import zlib
from os import PathLike
from pathlib import Path

import pandas as pd

from similarity.errors import InputError
from similarity.tables import frames, limits
from similarity.tables.delimited import Delimited
from similarity.tables.grid import File, FileOptions, Grid, Source
from similarity.tables.table import Recognise, Table, find_header, listed
from similarity.tables.text import to_utf8
from similarity.tables.workbook import Worksheet, open_workbook

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PAGE = re.compile(rb"\s*(%PDF-|<\?xml|<!doctype|<html|<table|\[\s*\{)", re.IGNORECASE)


def read_table(source: Source, options: FileOptions, recognise: Recognise) -> Table:
    """The table in a source. Of a workbook's sheets, the first with the most known columns."""
    sheets: list[str] = []
    opened = _open(source, options)
    if isinstance(opened, Grid):
        grid, sheet = opened, None
    else:
        book, sheets = open_workbook(opened)
        if not sheets or options.sheet not in (None, *sheets):
            raise InputError(f"The workbook has no sheet “{options.sheet}”, only {listed(sheets)}.")

        def promise(pair: tuple[Grid, str]) -> tuple[int, int]:
            known = find_header(pair[0], recognise)[1]
            return (known, 0) if known >= 2 else (0, sum(sum(map(bool, r)) for r in pair[0].head))

        names = [options.sheet] if options.sheet else sheets
        grid, sheet = max(((Worksheet(book, name), name) for name in names), key=promise)
    if not any(map(any, grid.head)):
        raise InputError("The file is empty.")
    guessed = options.header_row is None or grid.named
    start = find_header(grid, recognise)[0] if guessed else options.header_row or 0
    if start > len(grid.head) or (start and not any(grid.head[start - 1])):
        raise InputError(f"Row {start} is empty, so it cannot be the header (--header-row).")
    others = [name for name in sheets if name != sheet and not options.sheet]
    notes = [f"Read the sheet “{sheet}”, and not {listed(others)} (--sheet)."] * bool(others)
    return Table(grid, start, tuple(sheets), sheet, tuple(notes))


def file_bytes(source: Source) -> bytes:
    """A file's bytes, unpacked if it is gzipped."""
    if not isinstance(source, File | str | PathLike):
        raise InputError(f"Expected a path or a DataFrame, got a {type(source).__name__}.")
    try:
        data = source.data if isinstance(source, File) else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from error
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as stream:  # measure it first, keeping nothing
            while stream.read(1 << 22):
                limits.check_unpacked(stream.tell())
            stream.rewind()
            return stream.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file is damaged or cut short ({error}).") from error


def _open(source: Source, options: FileOptions) -> Grid | bytes:
    """A grid, or the bytes of a workbook."""
    if isinstance(source, pd.DataFrame):
        return frames.from_frame(source)
    data = file_bytes(source)
    max_rows = limits.UPLOAD_ROWS if isinstance(source, File) else limits.ROWS
    if data.startswith(b"PAR1"):
        return frames.Parquet(data, max_rows)
    if data.startswith(_WORKBOOK):
        return data
    data, _ = to_utf8(data, options.encoding)
    if len(data) > max_rows:
        limits.check_rows(data.count(b"\n") or data.count(b"\r"), max_rows)
    if _PAGE.match(data):
        raise InputError("The file is PDF, HTML, XML or a JSON array. Save it as CSV or .xlsx.")
    if re.match(rb'\s*\{\s*"', data):
        return frames.from_json_lines(data.decode())
    return Delimited(data, options.separator)
