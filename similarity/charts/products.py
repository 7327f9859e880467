"""Plotly figures for the recommender."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from similarity.charts.theme import COLOUR, NEUTRAL, literal
from similarity.purchases.backtest import Result

MOST_BARS = 20


def ranking(pairs: pd.DataFrame) -> go.Figure:
    """Each suggestion's score as a bar, and its undamped cosine as a dot."""
    pairs = pairs.head(MOST_BARS)
    places = list(range(len(pairs)))
    shared = {
        "y": places,
        "hovertext": [
            f"{literal(name)}<br>score {score:.3f}, cosine {cosine:.3f}, {count:,} shared"
            for name, score, cosine, count in zip(
                pairs.similar, pairs.score, pairs.cosine, pairs.shared, strict=True
            )
        ],
        "hoverinfo": "text",
    }
    bars = go.Bar(
        x=pairs.score.tolist(),
        orientation="h",
        name="Score",
        marker_color=COLOUR["cosine"],
        **shared,
    )
    dots = go.Scatter(
        x=pairs.cosine.tolist(),
        mode="markers",
        name="Cosine",
        marker={"color": NEUTRAL, "size": 9},
        **shared,
    )
    layout = _layout(pairs.similar.tolist(), 28)
    return go.Figure(
        [bars, dots], layout | {"legend": {"orientation": "h", "y": 1, "yanchor": "bottom"}}
    )


def heatmap(cosines: pd.DataFrame) -> go.Figure:
    """Rows are named and columns numbered, with the chosen product as 0."""
    names = [
        f"{name} · {i}" if len(name) < 24 else f"{name[:22]}… · {i}"
        for i, name in enumerate(cosines.index)
    ]
    whole = np.array([literal(name) for name in cosines.index])
    cells = go.Heatmap(
        z=cosines.to_numpy(),
        text=whole[:, None] + "<br>" + whole,
        hovertemplate="%{text}<br>cosine %{z:.3f}<extra></extra>",
        texttemplate="%{z:.2f}",
        colorscale=[[0, "#F1F6FB"], [0.4, "#6FB1E4"], [1, "#0B4F86"]],
        zmin=0,
        zmax=1,
        xgap=2,
        ygap=2,
        showscale=False,
    )
    return go.Figure(
        cells, _layout(names, 30) | {"xaxis": {"dtick": 1, "side": "top", "fixedrange": True}}
    )


def hit_rates(results: Sequence[Result]) -> go.Figure:
    """Each method's hit rate, with its interval."""
    bars = go.Bar(
        x=[r.hit_rate for r in results],
        y=list(range(len(results))),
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
    return go.Figure(bars, _layout([r.method.capitalize() for r in results], 42) | {"xaxis": axis})


def _layout(rows: Sequence[str], row_height: int) -> dict[str, Any]:
    """Rows are placed by number, so that equal or numeric names each keep their own."""
    return {
        "template": {"layout": {"autosize": True}},  # the default one is slow to copy
        "height": 70 + row_height * len(rows),
        "margin": {"l": 0, "r": 8, "t": 28, "b": 8},
        "xaxis": {"rangemode": "tozero", "showgrid": True, "fixedrange": True},
        "yaxis": {
            "range": [len(rows) - 0.5, -0.5],
            "tickvals": list(range(len(rows))),
            "ticktext": [literal(row, 28) for row in rows],
            "automargin": True,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    }
