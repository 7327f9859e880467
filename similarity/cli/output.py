"""Where a command's results, notes and progress go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import pandas as pd
from tqdm import tqdm

from similarity.errors import InputError
from similarity.tables import to_xlsx, write_csv
from similarity.vectors import Progress

_notes: list[str] = []


def write(table: pd.DataFrame, output: str | None, inputs: Iterable[str | None]) -> None:
    """To standard output, or to a file that is replaced whole or not at all."""
    if output is None:
        write_csv(table, sys.stdout.buffer)
        return
    path = Path(output).resolve()
    if any(path == Path(given).resolve() for given in inputs if given):
        raise InputError(f"{output} is one of the input files. Choose another name for the output.")
    if path.suffix.lower() in (".xls", ".parquet", ".json", ".gz"):
        raise InputError(f"The output is CSV or .xlsx, so it cannot be called {path.name}.")
    special = Path(output).exists() and not Path(output).is_file()  # a pipe or a device
    draft = Path(output) if special else path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as stream:
            if path.suffix.lower() == ".xlsx":
                stream.write(to_xlsx(table))
            else:
                write_csv(table, stream, for_excel=True)
        if not special:
            draft.chmod((path if path.exists() else draft).stat().st_mode)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
    finally:
        if not special:
            with suppress(OSError):
                draft.unlink()


def say(text: str) -> None:
    """In UTF-8 whatever the locale, as the CSV is."""
    sys.stdout.buffer.write(f"{text}\n".encode())


def say_json(value: object) -> None:
    say(msgspec.json.format(msgspec.json.encode(value)).decode())


def note(notes: Iterable[str]) -> None:
    """To follow the results, so that they do not scroll away and an error stands alone."""
    _notes.extend(notes)


def take_notes() -> list[str]:
    taken = _notes.copy()
    _notes.clear()
    return taken


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    shape = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, desc=label, bar_format=shape, leave=False, disable=None) as bar:
        yield lambda done: bar.update(done - bar.n)
