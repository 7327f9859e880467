"""The text of a cell or a file, without the HTML or the front matter that it was saved in."""

import html
import re

_BLOCKS = "p|div|br|hr|li|ul|ol|h[1-6]|table|tr|td|th|blockquote|pre|section|body|html"
HTML = r"</\w+>|<(br|hr|p|li) ?/?>|&(amp|nbsp|quot|lt|gt|#\d+);"
"""Found in HTML, and not in `a < b`, `Ann <ann@example.com>` or a text that quotes one tag."""

_HIDDEN = re.compile(r"<(style|script)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", re.IGNORECASE)
_BLOCK = re.compile(rf"</?({_BLOCKS})(\s[^<>]*|/)?>", re.IGNORECASE)
_TAG = re.compile(r"<[/!]?[a-zA-Z][\w:-]*(\s[^<>]*|/)?>")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\s*\n[\w-]+ ?[:=].*?\n\1[ \t]*(\r?\n|\Z)", re.DOTALL)


def from_html(markup: str) -> str:
    """Each block becomes a line."""
    text = html.unescape(_TAG.sub("", _BLOCK.sub("\n", _HIDDEN.sub("", markup))))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def from_file(text: str) -> str:
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :].lstrip()
    return from_html(text) if re.search(HTML, text, re.IGNORECASE) else text
