"""Texts cut into sentences, and into passages that a sentence model can read whole."""

import math
import re
from collections.abc import Callable, Iterator, Sequence

LONGEST = 126  # tokens; sentence models are trained on 128, of which two mark the ends
_BREAK = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|No)\.)(?<!Mrs\.) |(?<=[。！？]) ?"
)

Sizes = Callable[[Sequence[str]], list[int]]
"""Texts' lengths in tokens."""


def sentences(text: str) -> list[str]:
    """A line ends a sentence too."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [part for line in lines for part in _BREAK.split(line) if part]


def passages(parts: Sequence[str], sizes: Sizes) -> list[tuple[str, int]]:
    """Runs of sentences of about equal length, and their sizes. Nothing is left out."""
    pieces = list(_short_enough(parts, sizes))
    total = sum(size for _, size in pieces)
    aim = total / max(math.ceil(total / LONGEST), 1)
    runs: list[tuple[str, int]] = []
    for piece, size in pieces:
        if runs and runs[-1][1] < aim and runs[-1][1] + size <= LONGEST:
            runs[-1] = f"{runs[-1][0]} {piece}", runs[-1][1] + size
        else:
            runs.append((piece, size))
    return runs


def _short_enough(parts: Sequence[str], sizes: Sizes) -> Iterator[tuple[str, int]]:
    """A sentence that is too long is halved, at a space if there is one."""
    for part, size in zip(parts, sizes(parts), strict=True):
        if size > LONGEST:
            middle = len(part) // 2
            space = part.rfind(" ", middle // 2, middle)
            cut = space if space > 0 else middle
            yield from _short_enough([part[:cut], part[cut:].lstrip()], sizes)
        elif size:
            yield part, size
