"""Values that look like people: e-mail addresses and phone numbers. They are never products."""

import re
from collections.abc import Iterable

from similarity.tables import Column

_EMAIL = r"[^@\s]{1,64}@[^@\s]{1,200}\.[A-Za-z]{2,24}"
# Bare digits may be a barcode, and 123-456-789 a SKU, so a phone number needs more to show it.
_PHONES = (
    r"'?\+[1-9](?:[ ()./-]{0,2}\d){7,14}",  # +44 20 7946 0958
    r"(?:1 ?)?\(\d{2,5}\) ?\d{3,5}[ .-]?\d{3,4}",  # (202) 555-0143
    r"(?:1[ .-])?[2-9]\d\d[ .-][2-9]\d\d[ .-]\d{4}",  # 202-555-0143
    r"0[1-9](?:[ .-]\d\d){4}",  # 06 39 98 12 34
    r"0[1-9]\d{1,3}(?:[ /]\d{6,8}| \d{3,4} \d{3,4})",  # 07700 900123
)
PERSON = rf"^(?:{_EMAIL}|(?:[^<>@]{{1,80}})?<{_EMAIL}>|{'|'.join(_PHONES)})$"
"""A whole cell that is a person's address or number, for `re` and for `Column.matches`."""
CONTACT = rf"{_EMAIL}|(?:^|[^\w-])(?:{'|'.join(_PHONES)})(?:$|[^\w-])"
"""The same anywhere in a text."""
_MAY_BE_PERSON = r"@|(?:\d\D*){8}"  # which compiles in a fraction of the time


def is_person(value: str) -> bool:
    return re.match(PERSON, value) is not None


def share_in(column: Column) -> float:
    """Of the filled rows, the share that are addresses or phone numbers."""
    return column.share(PERSON) if column.matching(_MAY_BE_PERSON).any() else 0.0


def looks_like_people(values: Iterable[str]) -> bool:
    """Whether most of the values that are filled are addresses or phone numbers."""
    filled = [value for value in values if value]
    return sum(map(is_person, filled)) > len(filled) / 2
