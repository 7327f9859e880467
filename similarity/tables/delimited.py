"""CSV and its kin. The csv module is the reference; Arrow reads the regular files faster."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.tables import limits
from similarity.tables.column import Column
from similarity.tables.grid import HEAD, Grid, Row

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
_FIGURES = re.compile(r"[\W\d]+")  # a number or a date


class Delimited(Grid):
    def __init__(
        self, utf8: bytes, separator: str | None, read_again: Callable[[], bytes] | None = None
    ) -> None:
        """With `read_again`, a large file's bytes are let go as soon as they are parsed."""
        self._data: bytes | None = utf8
        self._read_again = read_again
        self.separator = SEPARATORS[separator] if separator else _guess_separator(utf8)
        self.decimal = "point" if self.separator == "," else None
        simple = b'"' not in utf8 or _quoted_by_the_book(utf8, self.separator, rows_inside=False)
        self.regular = simple or _quoted_by_the_book(utf8, self.separator, rows_inside=True)
        # Many tab-separated reports quote nothing, so that a quote there is just a character.
        self.quoting = self.regular or self.separator != "\t"
        if self.quoting and not simple and (lines := self._swallowed_lines()):
            if self.separator != "\t":
                raise InputError(
                    f'Line {lines[0]:,} opens a quote (") that is closed only on line '
                    f"{lines[1]:,}, which would make one cell of several rows. Remove the quote "
                    "or, if they are one cell, its line breaks."
                )
            self.regular = self.quoting = False

    @property
    def data(self) -> bytes:
        if self._data is None:
            assert self._read_again is not None
            self._data = self._read_again()
        return self._data

    def rows(self) -> Iterator[Row]:
        return (row for row, _ in self._records())

    def columns(
        self, start: int, width: int, positions: Sequence[int]
    ) -> tuple[list[Column], list[int]]:
        if not self._suits_arrow():
            return super().columns(start, width, positions)
        try:
            kind = pa.dictionary(pa.int32(), pa.string())
            table = pyarrow.csv.read_csv(*self._arrow_options(start, width, positions, kind))
        except pa.ArrowInvalid:  # some row has another width
            return super().columns(start, width, positions)
        arrays = table.columns
        del table  # so that each column is freed once it is encoded
        self.close()

        def encode(place: int) -> Column:
            array, arrays[place] = arrays[place], None
            pa.default_memory_pool().release_unused()
            return Column.of(array)

        with ThreadPoolExecutor(2) as pool:  # each column in hand needs a large hash table
            columns = list(pool.map(encode, range(len(arrays))))
        pa.default_memory_pool().release_unused()
        return columns, []

    def pick(self, start: int, width: int, wanted: NDArray[np.intp]) -> pd.DataFrame:
        if not self._suits_arrow():
            return super().pick(start, width, wanted)
        parts, first = [], 0
        try:
            options = self._arrow_options(start, width, range(width), pa.string())
            for batch in pyarrow.csv.open_csv(*options):
                begin, end = np.searchsorted(wanted, [first, first + len(batch)])
                parts.append(batch.take(wanted[begin:end] - first))
                first += len(batch)
        except pa.ArrowInvalid:  # some row has another width
            return super().pick(start, width, wanted)
        found: pd.DataFrame = pa.Table.from_batches(parts).to_pandas()
        return found

    def close(self) -> None:
        if self._read_again is not None:
            self._data = None

    def _suits_arrow(self) -> bool:
        return len(self.data) >= 100_000 and (self.regular or not self.quoting)

    def _arrow_options(
        self, start: int, width: int, positions: Sequence[int], kind: Any
    ) -> tuple[Any, ...]:
        names = [str(position) for position in range(width)]
        wanted = [names[position] for position in positions]
        skipped = max((line for _, line in islice(self._records(), start)), default=0)
        return (
            pa.BufferReader(self.data),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=skipped, block_size=1 << 20),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=self.quoting and '"',
                newlines_in_values=b'"' in self.data,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,  # it was, when the file was decoded
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, kind),
            ),
        )

    def _swallowed_lines(self) -> tuple[int, int] | None:
        """The first and last line of the first rows that two stray quotes join into one."""
        previous = 0
        with suppress(InputError):  # a quote that is never closed is reported as rows are read
            widths = set(map(len, islice(self.rows(), HEAD))) - {1}
            for row, line in self._records():
                if line > previous + 1 and _are_rows(row, self.separator, widths):
                    return previous + 1, line
                previous = line
        return None

    def _records(self) -> Iterator[tuple[Row, int]]:
        """Each row, and the line that it ends on."""
        csv.field_size_limit(max(csv.field_size_limit(), limits.CELL + 1))
        reader = csv.reader(
            self._lines(),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line = 0
        try:
            for row in reader:
                if len(row) > limits.COLUMNS:
                    limits.check_columns(len(row))
                yield row, (line := reader.line_num)
        except csv.Error as error:
            if "field limit" in str(error):
                raise InputError(
                    f"Line {line + 1:,} has a cell past the limit of {limits.CELL:,} characters, "
                    "or a quote that is never closed."
                ) from error
            raise InputError(
                f'Line {line + 1:,} opens a quote (") that is not closed at the end of its cell. '
                'Close it, or write a quote inside a quoted cell twice ("").'
            ) from error

    def _lines(self) -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline="")
        while line := stream.readline(limits.LINE + 1):
            limits.check_line(len(line))
            yield line


def _guess_separator(utf8: bytes) -> str:
    """The one that gives most rows the same width; of equals, the one that gives most columns."""
    lines = io.StringIO(utf8[:130_000].decode(errors="ignore"), newline=None).readlines()

    def evenness(separator: str) -> tuple[float, int]:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths = Counter(map(len, islice(filter(None, rows), HEAD)))
        split = widths.total() - widths[1]
        shares = [((n + split) / 2 / widths.total(), w) for w, n in widths.items() if w > 1]
        return max(shares, default=(0, 0))

    found = max(SEPARATORS.values(), key=evenness)
    return found if evenness(found)[0] >= 0.2 else ","


def _are_rows(record: Row, separator: str, widths: set[int]) -> bool:
    """Whether the lines of a record that has several would each be a row, were it not for quotes.

    Prose has commas too, so the lines must also have their numbers in the same places.
    """
    cells = [cell if re.search("[\r\n]", cell) else cell.replace(separator, "") for cell in record]
    text = separator.join(cells)
    rows = [line.split(separator) for line in re.split(r"[\r\n]+", text)]
    if len(rows[0]) not in widths or len({len(row) for row in rows}) > 1:
        return False
    if separator == "\t":
        return True
    columns = zip(*rows, strict=True)
    kinds = [{bool(_FIGURES.fullmatch(cell)) for cell in column if cell} for column in columns]
    return {True, False} not in kinds and ({True} in kinds or f"{separator} " not in text)


def _quoted_by_the_book(utf8: bytes, separator: str, rows_inside: bool) -> bool:
    """Whether every quoted cell ends at its closing quote. Arrow would read on past one.

    `rows_inside` allows a cell that holds both a line break and a separator.
    """
    ends = rf"{separator}\r\n"
    quoted = '"(?:[^"]|"")*"'
    if not rows_inside:
        quoted = rf'"(?:[^"\r\n]|"")*"|"(?:[^"{separator}]|"")*"'
    cell = rf'(?:{quoted}| *(?:[^" {ends}][^{ends}]*)?)'
    offsets = pa.array([0, len(utf8)], pa.int64()).buffers()[1]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(utf8)])
    return bool(pc.match_substring_regex(whole, rf"\A(?:{cell}[{ends}])*{cell}\z")[0].as_py())
