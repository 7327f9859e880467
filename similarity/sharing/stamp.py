"""A stored snapshot's present expiry and edition.

They are the zip's comment, which ends the file. So they are replaced in the same instant as the
results, and one short read tells an open page whether its link is live and its copy current.
"""

import io
import re
import secrets
import zipfile
from dataclasses import dataclass
from datetime import datetime

from similarity.sharing import tokens

_WRITTEN = re.compile(rb"expires ([0-9a-f]{10}) edition ([0-9a-f]{16})")
LENGTH = 43  # bytes


@dataclass(frozen=True)
class Stamp:
    expires: datetime
    edition: str  # random, and new at each write

    @classmethod
    def new(cls, expires: datetime) -> "Stamp":
        return cls(expires.replace(microsecond=0), secrets.token_hex(8))

    @classmethod
    def read(cls, name: str, ending: bytes) -> "Stamp":
        """The first release wrote none, and its files last until the time in their names."""
        if found := _WRITTEN.fullmatch(ending[-LENGTH:]):
            return cls(tokens.time_in(found[1].decode()), found[2].decode())
        return cls(tokens.time_in(name), "")

    def onto(self, snapshot: bytes) -> bytes:
        stream = io.BytesIO(snapshot)
        with zipfile.ZipFile(stream, "a") as archive:
            comment = f"expires {tokens.time_digits(self.expires)} edition {self.edition}"
            archive.comment = comment.encode()
        return stream.getvalue()
