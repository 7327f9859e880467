"""How large a file may be. The upload size is set in `.streamlit/config.toml`."""

from similarity.errors import InputError

COLUMNS = 20_000
CELL = 5_000_000  # characters
LINE = 20_000_000  # characters
UNPACKED = 1_000_000_000  # bytes inside a workbook, or an upload that is gzipped or zipped
UNPACKED_BY_COMMAND = 50_000_000_000  # what 200 million rows may come to
SHEET_CELLS = 30_000_000  # rows × columns of a worksheet, which is held in memory whole
FILES = 2_000  # read together, or inside a zip
ROWS = 200_000_000
UPLOAD_ROWS = 20_000_000


def check(count: int, limit: int, what: str, advice: str) -> None:
    if count > limit:
        raise InputError(f"The file is past the limit of {limit:,} {what}. {advice}")


def check_columns(count: int) -> None:
    check(count, COLUMNS, "columns", "Save it with one row for each order line.")


def check_files(count: int) -> None:
    if count > FILES:
        raise InputError(f"{count:,} files are past the limit of {FILES:,}. Export longer periods.")


def check_cell(length: int) -> None:
    check(length, CELL, "characters in a cell", "Shorten or split the longest text.")


def check_line(length: int) -> None:
    if length > LINE:
        check(length, LINE, "characters in a line once unpacked", "Is it a table?")


def check_rows(count: int, limit: int) -> None:
    more = "Export a shorter period." if limit == ROWS else "The “similarity” command takes more."
    check(count, limit, "rows", more)


def check_unpacked(size: int, uploaded: bool = True) -> None:
    if uploaded:
        check(size, UNPACKED, "bytes once unpacked", "The “similarity” command takes more as CSV.")
    check(size, UNPACKED_BY_COMMAND, "bytes once unpacked", "Export a shorter period.")
