"""Bytes to text."""

import codecs
import html
import math
import re

import charset_normalizer

from similarity.errors import InputError

_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def decode(data: bytes, encoding: str | None) -> str:
    return to_utf8(data, encoding).decode()


def without_tags(markup: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", " ", markup)).strip()


def to_utf8(data: bytes, encoding: str | None) -> bytes:
    """Read UTF-8, UTF-16 or Western Windows text, or the encoding that the user names.

    Left to choose among all encodings, the library misreads short files without a word. Nearly
    any bytes decode as Western Windows, so that alone is refused where the library finds a mess.
    """
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    fitting = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    # Not `best()`, whose taste in letters prefers Mugâ„¢ to Mug™. Valid UTF-8 is no accident.
    match = max(fitting, key=lambda fit: fit.encoding.startswith("utf"), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos >= 1 and not encoding):
        raise InputError(
            f"The file does not read as text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as CSV UTF-8, or set Encoding (--encoding), such as cp1250, cp1251 or cp932."
        )
    utf8 = (
        data if match.encoding == "utf_8" else str(match).encode(errors="replace")
    ).removeprefix(codecs.BOM_UTF8)
    if len(_CONTROL.findall(start := utf8[:4000])) > 2 + len(start) / 20:
        raise InputError("The file is binary, not text. Give a CSV, Excel or Parquet file.")
    return utf8
