"""Files to tables of text cells, and tables to files that are safe in a spreadsheet."""

from similarity.tables.column import Column, tidy
from similarity.tables.dates import date_order, is_month, parse_dates
from similarity.tables.grid import File, FileOptions, Source
from similarity.tables.numbers import currency_signs, decimal_marks, is_number, parse_numbers
from similarity.tables.read import file_bytes, read_table
from similarity.tables.table import Table, header_key, listed
from similarity.tables.text import decode, without_tags
from similarity.tables.write import to_csv, to_xlsx, write_csv

__all__ = [
    "Column",
    "File",
    "FileOptions",
    "Source",
    "Table",
    "currency_signs",
    "date_order",
    "decimal_marks",
    "decode",
    "file_bytes",
    "header_key",
    "is_month",
    "is_number",
    "listed",
    "parse_dates",
    "parse_numbers",
    "read_table",
    "tidy",
    "to_csv",
    "to_xlsx",
    "without_tags",
    "write_csv",
]
