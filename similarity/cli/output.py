"""Where a command's results, notes and progress go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from similarity.errors import InputError
from similarity.tables import to_csv, to_xlsx, write_csv
from similarity.vectors import Progress


def write(table: pd.DataFrame, output: str | None, inputs: Iterable[str | None]) -> None:
    """To standard output, or to a file that is replaced whole or not at all."""
    if output is None:
        write_csv(table, sys.stdout.buffer)
        return
    path = Path(output).resolve()
    if any(path == Path(given).resolve() for given in inputs if given):
        raise InputError(f"{output} is one of the input files. Choose another name for the output.")
    data = to_xlsx(table) if path.suffix.lower() == ".xlsx" else to_csv(table)
    draft = path.with_name(f".{path.name}.part")
    try:
        if Path(output).exists() and not Path(output).is_file():  # a pipe or a device
            Path(output).write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            if path.exists():
                draft.chmod(path.stat().st_mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error


def say(text: str) -> None:
    """In UTF-8 whatever the locale, as the CSV is."""
    sys.stdout.buffer.write(f"{text}\n".encode())


def note(notes: Iterable[str]) -> None:
    for text in notes:
        print(f"note: {text}", file=sys.stderr)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    shape = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, desc=label, bar_format=shape, leave=False, disable=None) as bar:
        yield lambda done: bar.update(done - bar.n)
