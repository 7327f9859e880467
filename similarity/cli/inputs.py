"""What every command on purchases starts from: its files, and the flags for reading them."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from similarity.cli import flags, output, projects
from similarity.errors import InputError
from similarity.purchases.dataset import Purchases
from similarity.purchases.narrowing import narrowed
from similarity.purchases.reading import wording
from similarity.purchases.reading.corrections import corrected, for_all
from similarity.purchases.reading.options import (
    SEVERAL,
    Cleaning,
    Columns,
    Layout,
    Part,
    PricePer,
    Reading,
)
from similarity.purchases.reading.read import read_purchases
from similarity.purchases.settings import Filters, Level, Scoring, Settings
from similarity.purchases.shop.catalogue import Catalogue, read_catalogue
from similarity.sections import changed
from similarity.tables import FileOptions, file_bytes, listed

_OF_A_FILE = {
    "part": ("PART", ", ".join(get_args(Part))),
    "store": ("NAME", "files of one store share their order numbers"),
    "key": ("COLUMN", "the column that a related table is joined by"),
    "onto": ("COLUMN", "the column of the order lines that holds those keys"),
}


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
    kinds = "CSV, Excel or Parquet; a folder or a zip of them; a URL; or a saved project"
    parser.add_argument("files", nargs="+", metavar="FILE", help=kinds)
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
    add("--split-cells", action=BooleanOptionalAction, help="a cell lists several products")
    add("--leading-cells", type=int, metavar="N", help="how many come before a basket's products")
    add("--price-per", choices=get_args(PricePer), help="what the price column's money is for")
    add("--segment", action="append", metavar="NAME", help="another column to narrow by")
    add("--decimal", choices=["point", "comma"])
    add("--dates", choices=["day-first", "month-first"])
    for role, title in wording.ROLES.items():
        action = "append" if role in SEVERAL else "store"
        add(f"--{role.replace('_', '-')}-column", action=action, metavar="NAME", help=title.lower())
    add = parser.add_argument_group(
        "one of several files (by its name on the receipt)"
    ).add_argument
    for setting, (value, meaning) in _OF_A_FILE.items():
        add(f"--{setting}", action="append", default=[], metavar=f"FILE={value}", help=meaning)
    add = parser.add_argument_group("cleaning (all on unless turned off)").add_argument
    for rule, meaning in wording.RULES.items():
        add(f"--{rule.replace('_', '-')}", action=BooleanOptionalAction, help=meaning.lower())
    add("--keep", action="append", metavar="LABEL", help="a product that reads as a charge")


def read(arguments: Namespace, *, suggesting: bool = True) -> Inputs:
    """Read the files, and say on standard error what became of their rows.

    A command that is not `suggesting` products can do without the settings' catalogue.
    """
    saved, paths = projects.among(arguments.files)
    if not (saved.purchases or paths):
        raise InputError("The project holds no purchases.")
    settings, export = _settings(arguments, saved.settings), arguments.catalogue
    if saved.catalogue and not export:
        export = projects.as_local(saved.catalogue)
    if suggesting and settings.catalogue and not export:
        raise InputError("These settings were saved with a catalogue. Give it with --catalogue.")
    sources = projects.sources(saved.purchases, paths, arguments.notes)
    with output.progress("Reading"):
        purchases = read_purchases(sources, settings.reading)
    _check_names(arguments, [file.name for file in purchases.receipt.files])
    catalogue = None
    if export:
        catalogue = read_catalogue(export, FileOptions(encoding=settings.catalogue_encoding))
    arguments.notes.extend([wording.in_brief(purchases), *purchases.receipt.notes])
    return Inputs(purchases, settings, catalogue, _paths(arguments, purchases))


def _settings(arguments: Namespace, saved: Settings) -> Settings:
    base = Settings.from_toml(file_bytes(arguments.settings)) if arguments.settings else saved
    filters = changed(base.filters, **flags.given(arguments, Filters))
    return changed(
        base,
        top=getattr(arguments, "top", None) or base.top,
        catalogue_encoding=arguments.catalogue_encoding or base.catalogue_encoding,
        reading=_reading(arguments, base.reading, filters),
        scoring=flags.given(arguments, Scoring),
        filters=filters,
    )


def _reading(arguments: Namespace, saved: Reading, filters: Filters) -> Reading:
    given = {"layout": arguments.layout, "price_per": arguments.price_per}
    how = {name: value for name, value in given.items() if value is not None}
    how["file"] = flags.given(arguments, FileOptions)
    how["columns"] = flags.given(arguments, Columns, "_column")
    if "price" in how["columns"]:
        how.setdefault("price_per", None)  # which was saved of another column
    narrowed_by = [condition.partition("=")[0].strip() for condition in filters.where]
    of_cells = {"split_cells": arguments.split_cells, "leading_cells": arguments.leading_cells}
    reading = changed(
        for_all(saved, **how),
        **{name: value for name, value in of_cells.items() if value is not None},
        cleaning=flags.given(arguments, Cleaning),
        segments=list(dict.fromkeys([*saved.segments, *(arguments.segment or []), *narrowed_by])),
    )
    for setting, name, value in _for_single_files(arguments):
        reading = corrected(reading, name, **{setting: value})
    return reading


def _for_single_files(arguments: Namespace) -> Iterator[tuple[str, str, str]]:
    """Each setting, the file's name, and the value. A path that was given stands for its name."""
    for setting, (what, _) in _OF_A_FILE.items():
        for text in getattr(arguments, setting):
            name, equals, value = text.rpartition("=")
            if not equals:
                raise InputError(f"Write --{setting} as FILE={what}, and not as “{text}”.")
            yield setting, Path(name).name if name in arguments.files else name, value


def _check_names(arguments: Namespace, known: list[str]) -> None:
    for setting, name, _ in _for_single_files(arguments):
        if name not in known:
            raise InputError(f"--{setting} names “{name}”, but the files are {listed(known)}.")


def _paths(arguments: Namespace, purchases: Purchases) -> list[str]:
    """What was given, and what was used of a folder. Earlier results there are not among them."""
    used = {file.name for file in purchases.receipt.files if file.part != "unused"}
    inside = [
        str(path)
        for folder in map(Path, arguments.files)
        if folder.is_dir()
        for path in folder.rglob("*")
        if any(name.startswith(path.relative_to(folder).as_posix()) for name in used)
    ]
    return [*arguments.files, *inside, *filter(None, [arguments.settings, arguments.catalogue])]
