"""What every command on purchases starts from: its files, and the flags for reading them."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import dataclass
from typing import get_args

from similarity.cli import flags, output
from similarity.errors import InputError
from similarity.purchases.dataset import Purchases
from similarity.purchases.narrowing import narrowed
from similarity.purchases.reading import wording
from similarity.purchases.reading.options import SEVERAL, Cleaning, Columns, Layout
from similarity.purchases.reading.read import read_purchases
from similarity.purchases.settings import Filters, Level, Scoring, Settings
from similarity.purchases.shop.catalogue import Catalogue, read_catalogue
from similarity.sections import changed
from similarity.tables import FileOptions, file_bytes


@dataclass(frozen=True, eq=False)
class Inputs:
    whole: Purchases  # before the filters narrow it
    settings: Settings
    catalogue: Catalogue | None
    paths: list[str]  # which no output may overwrite

    @property
    def purchases(self) -> Purchases:
        """The segment, period and level that were asked for."""
        return narrowed(self.whole, self.settings.filters, self.catalogue)


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="purchases: CSV, Excel or Parquet")
    parser.add_argument("--settings", metavar="FILE", help="a TOML file; flags override it")
    parser.add_argument("--catalogue", metavar="FILE", help="a product export")
    parser.add_argument("--catalogue-encoding", metavar="NAME", help="(worked out)")
    add = parser.add_argument_group("what is counted").add_argument
    add("--start", metavar="YYYY-MM-DD", help="the first day")
    add("--end", metavar="YYYY-MM-DD", help="the last day")
    add("--where", action="append", metavar="COLUMN=VALUE", help="a segment; may be repeated")
    add("--level", choices=get_args(Level), help="(as the file's codes or names have it)")
    flags.add_file(parser)
    add = parser.add_argument_group("its contents (likewise; '' for no column)").add_argument
    add("--layout", choices=get_args(Layout))
    add("--decimal", choices=["point", "comma"])
    add("--dates", choices=["day-first", "month-first"])
    for role, title in wording.ROLES.items():
        action = "append" if role in SEVERAL else "store"
        add(f"--{role.replace('_', '-')}-column", action=action, metavar="NAME", help=title.lower())
    add = parser.add_argument_group("cleaning (all on unless turned off)").add_argument
    for rule, meaning in wording.RULES.items():
        add(f"--{rule.replace('_', '-')}", action=BooleanOptionalAction, help=meaning.lower())
    add("--keep", action="append", metavar="LABEL", help="a product that reads as a charge")


def read(arguments: Namespace) -> Inputs:
    """Read the files, and say on standard error what became of their rows."""
    settings = _settings(arguments)
    if settings.catalogue and not arguments.catalogue:
        raise InputError("These settings were saved with a catalogue. Give it with --catalogue.")
    with output.progress("Reading"):
        purchases = read_purchases(arguments.file, settings.reading)
    catalogue = None
    if arguments.catalogue:
        options = FileOptions(encoding=settings.catalogue_encoding)
        catalogue = read_catalogue(arguments.catalogue, options)
    output.note(purchases.receipt.notes)
    if sys.stderr.isatty():
        output.note([wording.balance(purchases)])
    paths = [path for path in (arguments.file, arguments.settings, arguments.catalogue) if path]
    return Inputs(purchases, settings, catalogue, paths)


def _settings(arguments: Namespace) -> Settings:
    base = Settings.from_toml(file_bytes(arguments.settings)) if arguments.settings else Settings()
    reading = {
        "file": flags.given(arguments, FileOptions),
        "layout": arguments.layout or base.reading.layout,
        "columns": flags.given(arguments, Columns, "_column"),
        "cleaning": flags.given(arguments, Cleaning),
    }
    return changed(
        base,
        top=getattr(arguments, "top", None) or base.top,
        catalogue_encoding=arguments.catalogue_encoding or base.catalogue_encoding,
        reading=reading,
        scoring=flags.given(arguments, Scoring),
        filters=flags.given(arguments, Filters),
    )
