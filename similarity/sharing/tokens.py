"""The secrets in a link.

Each is an expiry (10 hex digits of Unix time) and 160 bits. The owner's key is random, the
link's token is a hash of the key, and the stored name is a hash of the token. So the store holds no
secret, a listing of it opens nothing, and a recipient cannot revoke.
"""

import hashlib
import re
import secrets
from datetime import UTC, datetime

from similarity.errors import InputError


def new_key(expires: datetime) -> str:
    return f"{int(expires.timestamp()):010x}{secrets.token_hex(20)}"


def derived(secret: str) -> str:
    """The token of a key, or the stored name of a token."""
    if not re.fullmatch(r"0[0-9a-f]{49}", secret):
        raise InputError("This link is incomplete or mistyped. Ask for it again.")
    return secret[:10] + hashlib.sha256(secret.encode()).hexdigest()[:40]


def expiry(secret: str) -> datetime:
    return datetime.fromtimestamp(int(secret[:10], 16), UTC)
