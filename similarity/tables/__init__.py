"""Files to tables of text cells, and tables to files that are safe in a spreadsheet."""

from similarity.tables.column import Column, tidy
from similarity.tables.dates import date_order, is_month, parse_dates
from similarity.tables.grid import FileOptions
from similarity.tables.numbers import currency_signs, decimal_marks, is_number, parse_numbers
from similarity.tables.read import Contents, open_entry, read_table
from similarity.tables.sources import Entry, File, Source, Sources, entries, file_bytes
from similarity.tables.table import Table, header_key, listed
from similarity.tables.text import decode, without_tags
from similarity.tables.write import to_csv, to_xlsx, write_csv
from similarity.tables.xlsx import write_xlsx

__all__ = [
    "Column",
    "Contents",
    "Entry",
    "File",
    "FileOptions",
    "Source",
    "Sources",
    "Table",
    "currency_signs",
    "date_order",
    "decimal_marks",
    "decode",
    "entries",
    "file_bytes",
    "header_key",
    "is_month",
    "is_number",
    "listed",
    "open_entry",
    "parse_dates",
    "parse_numbers",
    "read_table",
    "tidy",
    "to_csv",
    "to_xlsx",
    "without_tags",
    "write_csv",
    "write_xlsx",
]
