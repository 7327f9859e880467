"""The recommender's charts.

Those that change at every click are HTML: Streamlit draws a Plotly figure afresh each time, which
takes a browser longer than all else on the page.
"""

import math
from collections.abc import Sequence
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go

from similarity.charts import theme
from similarity.charts.theme import COLOUR, NEUTRAL
from similarity.purchases.backtest.verdict import Result

MOST_BARS = 20
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


def ranking(pairs: Sequence[Any], names: Sequence[str]) -> str:
    """Each suggestion's score as a bar, and its undamped cosine as a dot."""
    shown = list(zip(names, pairs, strict=True))[:MOST_BARS]
    steps = ticks(max(pair.cosine for _, pair in shown))
    return _TEMPLATES.get_template("ranking.html").render(theme=theme, pairs=shown, ticks=steps)


def heatmap(cosines: pd.DataFrame) -> str:
    """Rows are named and columns numbered, with the chosen product as 0."""
    return _TEMPLATES.get_template("heatmap.html").render(
        theme=theme, names=cosines.index.tolist(), cosines=cosines.to_numpy().tolist()
    )


def ticks(highest: float) -> list[float]:
    """At most five round steps from 0 that reach a positive value."""
    unit = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(unit * n for n in (1, 2, 5, 10) if 5 * unit * n >= highest)
    return [step * n for n in range(math.ceil(highest / step) + 1)]


def hit_rates(results: Sequence[Result]) -> go.Figure:
    """Each method's hit rate, with its interval."""
    bars = go.Bar(
        x=[r.hit_rate for r in results],
        y=[r.method.capitalize() for r in results],
        orientation="h",
        marker_color=[NEUTRAL if r.method == "best-sellers" else COLOUR["cosine"] for r in results],
        marker_opacity=0.45,
        error_x={
            "array": [r.high - r.hit_rate for r in results],
            "arrayminus": [r.hit_rate - r.low for r in results],
            "color": NEUTRAL,
        },
        hovertemplate="%{x:.1%}<extra></extra>",
    )
    axis = {
        "tickformat": ".0%",
        "title": "Hit rate at 10, with its 95% interval",
        "fixedrange": True,
    }
    layout = {
        "height": 70 + 42 * len(results),
        "margin": {"l": 0, "r": 8, "t": 28, "b": 8},
        "xaxis": axis,
        "yaxis": {"autorange": "reversed", "automargin": True, "fixedrange": True},
    }
    return go.Figure(bars, layout)
