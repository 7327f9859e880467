"""One look for each metric on every page: a colour for both themes, and a shape and a dash too."""

import html

COLOUR = {"cosine": "#2B8AD1", "euclidean": "#DD7514"}
SYMBOL = {"cosine": "circle", "euclidean": "diamond"}
DASH = {"cosine": "solid", "euclidean": "dash"}
NAME = {"cosine": "Cosine", "euclidean": "Euclidean"}
NEUTRAL = "#8A919C"
QUERY = "#B052C0"


def literal(text: str, width: int) -> str:
    """Users' text for Plotly, which would otherwise read tags in it."""
    return html.escape(text if len(text) <= width else text[: width - 1] + "…", quote=False)
