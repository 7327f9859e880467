"""Excel workbooks, through Calamine."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from similarity.errors import InputError
from similarity.tables import limits
from similarity.tables.grid import Grid, Row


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


def open_workbook(data: bytes) -> tuple[CalamineWorkbook, list[str]]:
    """The workbook and the names of its worksheets, hidden ones last."""
    with _reading():
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return book, [
        s.name for s in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)
    ]


def _check_size(archive: zipfile.ZipFile) -> None:
    """Calamine allocates every cell up to the farthest one, and aborts if it cannot."""
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    if not any(name.endswith("workbook.xml") for name in archive.namelist()):
        raise InputError(
            "The file is a zip archive, but not an .xlsx workbook. Unzip or resave it."
        )
    for member in archive.infolist():
        places = (m.groups() for m in re.finditer(_PLACE, archive.read(member)))
        height, widest = 0, b""
        for letters, digits in places:
            height, widest = max(height, int(digits)), max(widest, letters.upper().rjust(7))
        width = sum((c - 64) * 26**i for i, c in enumerate(widest.strip()[::-1]))
        advice = "Delete the stray cells beyond the table, or save it as CSV."
        limits.check(height * width, limits.SHEET_CELLS, "cells in a sheet", advice)


_PLACE = rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'](?![^<>]*/>)"""  # of a cell that is not empty


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # a Rust panic is no Exception, and cannot be imported
        damage = CalamineError | zipfile.BadZipFile | zlib.error | OSError | EOFError | RuntimeError
        broken = isinstance(error, damage | ValueError | OverflowError)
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
