"""Where snapshots live: a folder, or any fsspec URL.

A snapshot is one file, renamed into place once it is whole. Every name starts with the time at
which it may be deleted, so one listing finds the expired ones and the leavings of killed writers.
"""

import logging
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import fsspec
import platformdirs
from fsspec.implementations.local import LocalFileSystem

from similarity.errors import InputError
from similarity.sharing import tokens
from similarity.sharing.snapshot import Snapshot

_OURS = re.compile(r"0[0-9a-f]{49}\.(zip|part)")
_LONGEST_WRITE = timedelta(hours=1)


class Store:
    def __init__(self, url: str, quota: int) -> None:
        self.quota = quota  # bytes
        with _reaching():
            self.files, self.root = fsspec.url_to_fs(url, use_listings_cache=False)
        self.local = isinstance(self.files, LocalFileSystem)

    @classmethod
    def from_environment(cls) -> "Store":
        default = platformdirs.user_data_path("similarity", appauthor=False) / "snapshots"
        megabytes = os.environ.get("SIMILARITY_STORE_QUOTA_MB") or "1000"
        if not re.fullmatch(r"\d+(\.\d+)?", megabytes):
            raise InputError("SIMILARITY_STORE_QUOTA_MB must be a number of megabytes.")
        return cls(os.environ.get("SIMILARITY_STORE") or str(default), int(float(megabytes) * 1e6))

    @property
    def temporary(self) -> bool:
        """Whether the store is known to vanish with the process or the host."""
        in_temp = self.local and Path(self.root).is_relative_to(tempfile.gettempdir())
        return in_temp or "memory" in self.files.protocol

    def publish(self, snapshot: Snapshot, lifetime: timedelta) -> tuple[str, str]:
        """The token that opens the new snapshot, and the key that revokes it."""
        data, key = snapshot.to_bytes(), tokens.new_key(_now() + lifetime)
        token = tokens.derived(key)
        draft = f"{self.root}/{tokens.new_key(_now() + _LONGEST_WRITE)}.part"
        with _reaching():
            self._check_room(len(data))
            try:
                self._write(draft, data)
                self._check_room(0)  # another process may have been writing too
                self.files.mv(draft, self._path(token))
            finally:
                with suppress(FileNotFoundError):
                    self.files.rm_file(draft)
        return token, key

    def check(self, token: str) -> None:
        """Raise unless the link is live. Call it before showing anything, even from a cache."""
        path, expiry = self._path(token), tokens.expiry(token)
        if expiry <= _now():
            self.sweep()
            raise InputError(
                f"This link expired on {expiry.day} {expiry:%B %Y}, and its data is deleted."
            )
        with _reaching():
            try:
                self.files.info(path)
            except FileNotFoundError:
                raise InputError(
                    "This link was revoked by its owner, or its snapshot is not on this server."
                ) from None

    def open(self, token: str) -> Snapshot:
        self.check(token)
        with _reaching():
            return Snapshot.from_bytes(self.files.cat_file(self._path(token)))

    def revoke(self, key: str) -> None:
        self.check(token := tokens.derived(key))
        with _reaching():
            self.files.rm_file(self._path(token))

    def sweep(self) -> int:
        """Delete what has expired, and return the bytes that the rest takes."""
        used = 0
        with _reaching(), suppress(FileNotFoundError):
            for entry in self.files.ls(self.root, detail=True):
                if not _OURS.fullmatch(name := entry["name"].rpartition("/")[2]):
                    continue
                if tokens.expiry(name) > _now():
                    used += entry["size"]
                    continue
                with suppress(FileNotFoundError):
                    self.files.rm_file(entry["name"])
        return used

    def _path(self, token: str) -> str:
        return f"{self.root}/{tokens.derived(token)}.zip"

    def _check_room(self, size: int) -> None:
        if self.sweep() + size > self.quota:
            raise InputError(
                f"The store of shared links is full ({self.quota / 1e6:g} MB), "
                "so no link was made. "
                "Revoke a link, wait for one to expire, or have SIMILARITY_STORE_QUOTA_MB raised."
            )

    def _write(self, path: str, data: bytes) -> None:
        if not self.local:
            with suppress(FileExistsError, PermissionError):  # a bucket is its owner's to make
                self.files.makedirs(self.root, exist_ok=True)
            self.files.pipe_file(path, data)
            return
        Path(self.root).mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


def _now() -> datetime:
    return datetime.now(UTC)


@contextmanager
def _reaching() -> Iterator[None]:
    """Each fsspec backend has its own errors, which can name buckets and paths: only log them."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("The snapshot store failed")
        number = getattr(error, "errno", None)
        cause = os.strerror(number) if isinstance(number, int) else type(error).__name__
        raise InputError(
            f"The store of shared links cannot be used ({cause}). "
            "Nothing was changed. The server's log has the details."
        ) from error
