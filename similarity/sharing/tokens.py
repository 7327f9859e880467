"""The secrets in a link.

Each has a body: the link's first expiry (10 hex digits of Unix time) and 160 bits. The owner's key
is random, the link's token is a hash of the key, and the stored name is a hash of the token. So the
store holds no secret, a listing of it opens nothing, and a recipient can change nothing.

Six check digits follow the body, so that a slip of the hand is not taken for a link that has ended.
The first release's keys and tokens have none.
"""

import hashlib
import re
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal
from urllib.parse import parse_qs, urlsplit

from similarity.errors import InputError

Role = Literal["key", "token"]
BODY = 50  # digits
MISTYPED = "This link is incomplete or mistyped. Check it, or ask for it again."
_BEFORE_ANY_LINK = datetime(2026, 1, 1, tzinfo=UTC)


def new_key(expires: datetime) -> str:
    return _with_check(f"{time_digits(expires)}{secrets.token_hex(20)}", "key")


def token_of(key: str) -> str:
    if has_check(key) and key == _with_check(key[:BODY], "token"):
        raise InputError("That is the link for readers. Only the private link can change it.")
    body = _hashed(_body(key, "key"))
    return _with_check(body, "token") if has_check(key) else body


def stored_name(token: str) -> str:
    return _hashed(_body(token, "token"))


def key_in(text: str) -> str:
    """A key as it was pasted: alone, or in its private link."""
    parameters = parse_qs(urlsplit(text.strip().rpartition("/")[2]).query)
    return (parameters.get("revoke") or parameters.get("share") or [text.strip()])[-1]


def has_check(secret: str) -> bool:
    return len(secret) > BODY


def misdated(token: str, stored: Iterable[str]) -> bool:
    """For a token with no check digits: is its time impossible, or would another time open it?"""
    others = (name.startswith(_hashed(name[:10] + token[10:BODY])) for name in stored)
    return time_in(token) < _BEFORE_ANY_LINK or any(others)


def time_digits(time: datetime) -> str:
    return f"{int(time.timestamp()):010x}"


def time_in(text: str) -> datetime:
    """The time that a secret or a stored name starts with."""
    return datetime.fromtimestamp(int(text[:10], 16), UTC)


def _body(secret: str, role: Role) -> str:
    body = secret[:BODY]
    if not re.fullmatch(r"0[0-9a-f]{49}", body) or secret not in (body, _with_check(body, role)):
        raise InputError(MISTYPED)
    return body


def _hashed(body: str) -> str:
    return body[:10] + hashlib.sha256(body.encode()).hexdigest()[:40]


def _with_check(body: str, role: Role) -> str:
    return body + hashlib.sha256(f"{role} {body}".encode()).hexdigest()[:6]
