"""Excel workbooks, through Calamine."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from similarity.errors import InputError
from similarity.tables import limits
from similarity.tables.grid import Grid, Row

SMALL = 1_000_000  # cells, which take Calamine 32 MB whether or not they are filled
SPARSE = 10  # times the filled cells


class Worksheet(Grid):
    def __init__(self, book: CalamineWorkbook, name: str) -> None:
        with _reading():
            self.sheet = book.get_sheet_by_name(name, load_merged_cells=True)

    def rows(self) -> Iterator[Row]:
        """Cells that are merged down a column all get the value that they show."""
        if not self.sheet.height:
            return
        left = self.sheet.start[1] if self.sheet.start else 0
        merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for (top, column), (bottom, _) in self.sheet.merged_cell_ranges or ():
            merged[top].append((column - left, bottom))
        showing: list[tuple[int, int, str]] = []  # column, last row, text
        with _reading():
            for number, cells in enumerate(self.sheet.iter_rows()):
                row = [_text(cell) for cell in cells]
                showing = [merge for merge in showing if merge[1] >= number]
                for column, _, text in showing:
                    row[column] = text
                showing += [
                    (c, end, row[c]) for c, end in merged.pop(number, ()) if 0 <= c < len(row)
                ]
                yield row


class ScatteredSheet(Grid):
    """Read row by row, where Calamine would allocate every cell up to the farthest one."""

    def __init__(self, data: bytes, name: str) -> None:
        import openpyxl

        with _reading():
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            self.sheet: Any = book[name]
        self.sheet.reset_dimensions()  # or each row is padded to the widest

    def rows(self) -> Iterator[Row]:
        with _reading():
            for cells in self.sheet.iter_rows(values_only=True):
                yield ["" if cell is None else _text(cell) for cell in cells]


def open_workbook(data: bytes) -> tuple[list[str], Callable[[str], Grid]]:
    """The names of its worksheets, hidden ones last, and how to open one."""
    with _reading():
        scattered = data.startswith(b"PK") and _is_scattered(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    open_sheet = partial(ScatteredSheet, data) if scattered else partial(Worksheet, book)
    return [sheet.name for sheet in sheets], open_sheet


def _is_scattered(archive: zipfile.ZipFile) -> bool:
    """Whether its sheets span far more cells than they fill. One past a limit is refused."""
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    if not any(name.endswith("workbook.xml") for name in archive.namelist()):
        raise InputError(
            "The file is a zip archive, but not an .xlsx workbook. Unzip or resave it."
        )
    spanned, filled = 0, 0
    for member in archive.infolist():
        height, widest = 0, b""
        for place in re.finditer(_PLACE, archive.read(member)):
            height, widest = max(height, int(place[2])), max(widest, place[1].upper().rjust(7))
            filled += 1
        width = sum((c - 64) * 26**i for i, c in enumerate(widest.strip()[::-1]))
        advice = "Delete the stray cells beyond the table, or save it as CSV."
        limits.check(height * width, limits.SHEET_CELLS, "cells in a sheet", advice)
        spanned += height * width
    return spanned > max(SMALL, SPARSE * filled)


_PLACE = rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'](?![^<>]*/>)"""  # of a cell that is not empty


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # a Rust panic is no Exception, and cannot be imported
        damage = CalamineError | zipfile.BadZipFile | zlib.error | OSError | EOFError | RuntimeError
        broken = isinstance(error, damage | ValueError | OverflowError | KeyError | SyntaxError)
        if isinstance(error, InputError) or not (
            broken or type(error).__name__ == "PanicException"
        ):
            raise
        raise InputError(
            f"The workbook is damaged or has a password ({error}). Save it again, or as CSV."
        ) from error


def _text(cell: object) -> str:
    # Excel keeps 15 digits. A longer number stays in exponent form, and is no identifier.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
