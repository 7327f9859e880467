"""The words in `vocabulary.toml`, ready to be looked up."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from similarity.tables import header_key

DATA = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
_CELLS = {name: f"(?:{pattern})".replace("\n", "") for name, pattern in DATA["cells"].items()}
QUALIFIED, DOUBTFUL = 10_000, 20_000  # added to a rank

_GAP = r"[^\pL\pN]"
_WORD = f"(?:{_CELLS['beside']}|{_CELLS['charge']})"
_CELLS["not_product"] = (
    rf"{_GAP}*(?:{_WORD}{_GAP}+)*{_CELLS['charge']}(?:{_GAP}+{_WORD})*{_GAP}*"
    rf"|{_CELLS['other_charge']}|{_CELLS['total']}"
)


def cells(*kinds: str) -> str:
    """A pattern for whole cells of any of these kinds."""
    return f"^(?:{'|'.join(_CELLS[kind] for kind in kinds)})$"


@cache
def _entries() -> dict[str, dict[str, int]]:
    """Key → role → rank."""
    entries: dict[str, dict[str, int]] = {}
    for section, offset in ("roles", 0), ("doubtful", DOUBTFUL):
        for role, text in DATA[section].items():
            keys = [key for entry in text.split(",") for key in _spellings(entry)]
            for rank, key in reversed(list(enumerate(keys, start=offset))):
                entries.setdefault(key, {})[role] = rank
    return entries


def roles_of(name: str) -> dict[str, int]:
    """The roles that a column's name suggests, each with a rank. Lower is surer."""
    name = name[:200]
    bare = re.sub(r"[(\[（].*", "", name)  # Email (Billing)
    parts = re.split(r"[/.>:]", bare)  # order_line/product_id
    keys = [header_key(text) for text in (name, bare, "".join(parts[-2:]), parts[-1])]
    if keys[0] in _entries():
        return _entries()[keys[0]]
    for word in _words("qualifier"):
        keys += [keys[1].removeprefix(word), keys[1].removesuffix(word)]
    found = next((_entries()[key] for key in keys if key in _entries()), {})
    return {role: rank + QUALIFIED for role, rank in found.items()}


def names_product(name: str) -> bool:
    return not {"product", "product_id"}.isdisjoint(roles_of(name))


@cache
def _words(group: str) -> list[str]:
    return [header_key(word) for word in DATA["words"][group].split(",")]


def _spellings(entry: str) -> list[str]:
    parts = [
        _words(part[1:-1]) if part.startswith("{") else [header_key(part)]
        for part in re.findall(r"\{\w+\}|[^{}\s][^{}]*", entry)
    ]
    if len(parts) == 1:
        return parts[0]
    return [key for a in parts[0] for b in parts[1] for key in (a + b, b + a)]
