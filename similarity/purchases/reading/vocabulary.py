"""The words in `vocabulary.toml`, ready to be looked up."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from similarity.tables import header_key
from similarity.tables.numbers import CURRENCY_CODES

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


def anywhere(kind: str) -> str:
    """A pattern for that kind of text in any part of a cell."""
    return _CELLS[kind]


def is_called(name: str, kind: str) -> bool:
    """Whether the name of a file or a sheet fits that pattern of `[cells]`."""
    return re.match(cells(kind), name, re.IGNORECASE) is not None


def roles_of(name: str) -> dict[str, int]:
    """The roles that a column's name suggests, each with a rank. Lower is surer."""
    keys = _keys(name)
    if keys[0] in _roles():
        return _roles()[keys[0]]
    keys += _without(_words("qualifier"), keys[1])
    found = next((_roles()[key] for key in keys if key in _roles()), {})
    for role, words in DATA["qualifiers"].items():
        for key in _without(_entries(words), keys[1]):
            if not found and role in _roles().get(key, {}):
                found = {role: _roles()[key][role]}
    return {role: rank + QUALIFIED for role, rank in found.items()}


def names_product(name: str) -> bool:
    return not {"product", "product_id"}.isdisjoint(roles_of(name))


def money_kind(name: str) -> tuple[str, int] | None:
    """The group under `[money]` that a column's name is in, and its rank there."""
    keys = _keys(name)
    keys += _without(["lineitem", "orderline", "orderlines"], keys[1])
    keys += _without([code.lower() for code in CURRENCY_CODES], keys[1])
    return next((_groups("money")[key] for key in keys if key in _groups("money")), None)


def segment_kind(name: str) -> str | None:
    """The group under `[segments]` that a column's name is in."""
    found = _groups("segments").get(header_key(name))
    return found[0] if found else None


def is_word(name: str, group: str) -> bool:
    """Whether a column's whole name is one of that group of `[words]`."""
    return header_key(name) in _words(group)


def noun_before(name: str, group: str) -> str | None:
    """The `pizza` of `pizza_name`, where the last word is of that group of `[words]`."""
    *noun, last = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", name[:200]) or [""]
    if noun and header_key(last) in _words(group):
        return header_key(" ".join(noun))
    return None


def may_be_sold(noun: str) -> bool:
    """Whether a word is not known to mean something other than a product."""
    known = [*_entries(DATA["nouns"]["other"]), *_words("customer"), *_words("order")]
    return not any(noun.startswith(word) or noun.endswith(word) for word in known if len(word) > 2)


def subject_of(text: str) -> str | None:
    """Whether a file's name speaks last of products, customers or orders."""
    for word in reversed(re.findall(r"[^\W\d_]+", text)):
        key = header_key(word)
        for subject in "product", "customer", "order":
            if any(key.removesuffix(end) in _words(subject) for end in ("", "s", "e", "en")):
                return subject
    return None


def _keys(name: str) -> list[str]:
    """The whole name first, then what may be the gist of it."""
    name = name[:200]
    bare = re.sub(r"[(\[（].*", "", name)  # Email (Billing)
    parts = re.split(r"[/.>:]", bare)  # order_line/product_id
    return [header_key(text) for text in (name, bare, "".join(parts[-2:]), parts[-1])]


def _without(words: list[str], key: str) -> list[str]:
    return [part for word in words for part in (key.removeprefix(word), key.removesuffix(word))]


@cache
def _roles() -> dict[str, dict[str, int]]:
    """Key → role → rank."""
    prices = ",".join(DATA["money"][kind] for kind in ("line", "gross", "unit", "price"))
    roles: dict[str, dict[str, int]] = {}
    for section, offset in (DATA["roles"] | {"price": prices}, 0), (DATA["doubtful"], DOUBTFUL):
        for role, text in section.items():
            for rank, key in reversed(list(enumerate(_entries(text), start=offset))):
                roles.setdefault(key, {})[role] = rank
    return roles


@cache
def _groups(section: str) -> dict[str, tuple[str, int]]:
    """Key → its group and its rank there."""
    groups: dict[str, tuple[str, int]] = {}
    for group, text in DATA[section].items():
        for rank, key in enumerate(_entries(text)):
            groups.setdefault(key, (group, rank))
    return groups


def _words(group: str) -> list[str]:
    return _entries(DATA["words"][group])


@cache
def _entries(text: str) -> list[str]:
    return [key for entry in text.split(",") for key in _spellings(entry)]


def _spellings(entry: str) -> list[str]:
    parts = [
        _words(part[1:-1]) if part.startswith("{") else [header_key(part)]
        for part in re.findall(r"\{\w+\}|[^{}\s][^{}]*", entry)
    ]
    if len(parts) == 1:
        return parts[0]
    return [key for a in parts[0] for b in parts[1] for key in (a + b, b + a)]
