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
from similarity.purchases.backtest.measures import Result

MOST_BARS = 20
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


def ranking(pairs: Sequence[Any], names: Sequence[str]) -> str:
    """Each suggestion's score as a bar, and its undamped cosine as a dot."""
    shown = list(zip(names, pairs, strict=True))[:MOST_BARS]
    steps = ticks(max(max(pair.cosine, pair.score) for _, pair in shown))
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
    """Each method's hit rate with its interval, and the part that owes nothing to best-sellers."""
    names = [r.method.capitalize() for r in results]
    colours = [NEUTRAL if "best-sellers" in r.method else COLOUR["cosine"] for r in results]
    whole = go.Bar(
        name="Any product",
        x=[r.hit_rate for r in results],
        marker={"color": colours},
        opacity=0.35,
    )
    intervals = go.Scatter(
        x=[r.hit_rate for r in results],
        mode="markers",
        marker={"color": theme.QUERY},
        error_x={
            "array": [r.high - r.hit_rate for r in results],
            "arrayminus": [r.hit_rate - r.low for r in results],
            "color": theme.QUERY,
        },
        name="95% interval",
    )
    beyond = go.Bar(
        name="Not counting the 10 best-sellers",
        x=[r.beyond for r in results],
        marker={"color": colours},
        width=0.35,
    )
    axis = {
        "tickformat": ".0%",
        "title": "Lists that named something else in the order",
        "fixedrange": True,
    }
    layout = {
        "height": 110 + 42 * len(results),
        "margin": {"l": 0, "r": 8, "t": 28, "b": 8},
        "barmode": "overlay",
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "itemclick": False},
        "xaxis": axis,
        "yaxis": {"autorange": "reversed", "automargin": True, "fixedrange": True},
    }
    figure = go.Figure([whole, beyond, intervals], layout)
    return figure.update_traces(y=names, orientation="h", hovertemplate="%{x:.1%}<extra></extra>")
