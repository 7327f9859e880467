"""Write choices into the reading settings: the user's corrections, and our own guesses."""

from typing import Any

from msgspec.structs import asdict, replace

from similarity.purchases.dataset import Purchases
from similarity.purchases.reading.options import SEVERAL, FileReading, Reading
from similarity.purchases.reading.receipt import FileReceipt
from similarity.sections import changed


def of_file(reading: Reading, name: str) -> FileReading:
    return next((own for own in reading.files if own.name == name), FileReading(name))


def corrected(reading: Reading, name: str, **changes: Any) -> Reading:
    """With some of one file's own settings changed."""
    own = changed(of_file(reading, name), **changes)
    return replace(reading, files=(*(file for file in reading.files if file.name != name), own))


def pinned(reading: Reading, purchases: Purchases) -> Reading:
    """With the guesses written in, so that a later file that lacks a column fails loudly."""
    receipt = purchases.receipt
    guesses = {file.name: _columns(file) for file in receipt.line_files}
    first = guesses[receipt.line_files[0].name]
    alike = all(guess == first for guess in guesses.values())
    if len(receipt.files) == 1:  # next week's file may have any name
        own_options = asdict(of_file(reading, receipt.files[0].name).file)
        first["file"] = {name: value for name, value in own_options.items() if value is not None}
    if alike:
        reading = changed(reading, **first)
    for file in receipt.files:
        own = {} if alike else dict(guesses.get(file.name, {}))
        if file.link:
            own |= {"part": file.part, "key": file.link.key, "onto": file.link.onto}
        if file.part == "returns":
            own["part"] = file.part
        if own and file.outline:
            reading = corrected(reading, file.name, headers=file.outline.headers, **own)
    return reading


def _columns(file: FileReceipt) -> dict[str, Any]:
    assert file.outline is not None
    if file.outline.layout != "lines":
        return {"layout": file.outline.layout}
    columns = {role: names if role in SEVERAL else names[0] for role, names in file.roles.items()}
    return {"layout": "lines", "columns": columns, "price_per": file.price_per}
