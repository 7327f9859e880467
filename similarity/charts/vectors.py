"""Vectors as arrows from the origin, on equal axes, in the plane or in space."""

from itertools import combinations
from typing import Any

import numpy as np
import plotly.graph_objects as go

from similarity.charts.theme import COLOUR, DASH, NEUTRAL, QUERY
from similarity.geometry import LETTERS, Points, Scene, angle, arc, readable
from similarity.vectors import euclidean

Frame = tuple[float, float, float, float]  # left, right, bottom, top


def figure(
    scene: Scene, guides: bool = False, unit: bool = False, frame: Frame | None = None
) -> go.Figure:
    """`guides` adds the circle and wedge through the query's nearest; `unit`, the unit circle."""
    points, flat = scene.points, scene.points.shape[1] == 2
    lengths = np.linalg.norm(points, axis=1)
    traces = _guides(scene) if guides and flat and len(points) > 2 else []
    if unit and flat:
        traces.append(_line(_circle(np.zeros(2), 1), NEUTRAL, 1, "dot", name="Unit circle"))
    for n, (i, j) in enumerate(combinations(range(len(points)), 2)):
        a, b = points[i], points[j]
        traces.append(
            _line(
                points[[i, j]],
                COLOUR["euclidean"],
                2,
                DASH["euclidean"],
                name="Distance",
                showlegend=not n,
            )
        )
        middle, inside = (a + b) / 2, points.sum(axis=0) / 3
        side = _side(a - b, middle - inside)
        traces.append(_label(middle, readable(euclidean(a, b), 3), COLOUR["euclidean"], side))
        if a.any() and b.any():
            sweep = arc(
                a, b, (0.75, 0.5, 0.28)[n if len(points) > 2 else 2] * min(lengths[lengths > 0])
            )
            traces.append(_line(sweep, COLOUR["cosine"], 2.5, name="Angle", showlegend=not n))
            if i == 0:
                narrow = angle(a, b) < 20  # no room for the number between the arrows
                at, side = (
                    (sweep[0], _side(a, sweep[0] - sweep[-1]))
                    if narrow
                    else (sweep[20], _side(sweep[-1] - sweep[0], sweep[20]))
                )
                traces.append(_label(at, f"{angle(a, b):.1f}°", COLOUR["cosine"], side))

    colours = [QUERY, NEUTRAL, NEUTRAL][: len(points)]
    for point, colour in zip(points, colours, strict=True):
        arrow = _line(np.array([0 * point, point]), colour, 3 if flat else 6, showlegend=False)
        if flat:
            head = {
                "symbol": "arrow",
                "angleref": "previous",
                "size": [0, 16],
                "color": colour,
                "opacity": 1,
                "line_width": 0,
            }
            arrow.update(mode="lines+markers", marker=head)
        traces.append(arrow)
    handle = {"size": 28 if flat else 6, "color": colours, "opacity": 0.25 if flat else 1}
    tips = {
        "mode": "markers+text",
        "text": list(LETTERS[: len(points)]),
        "textposition": [_away_from_nearest(points, i) for i in range(len(points))],
        "textfont": {"size": 15},
    }
    traces.append(_trace(points, marker=handle, meta="tips", showlegend=False, **tips))

    layout: dict[str, Any] = {
        "height": 520,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "legend": {"orientation": "h", "y": -0.06, "itemclick": False, "itemdoubleclick": False},
        "hovermode": False,
    }
    left, right, bottom, top = frame or framing(
        np.vstack([points, [[1, 1], [-1, -1]]]) if unit and flat else points
    )
    axis: dict[str, Any] = {
        "fixedrange": True,
        "showgrid": True,
        "zeroline": True,
        "zerolinecolor": NEUTRAL,
    }
    axis |= {"exponentformat": "none", "separatethousands": True}
    if flat:
        layout |= {"dragmode": False, "xaxis": axis | {"range": [left, right]}}
        layout["yaxis"] = axis | {"range": [bottom, top], "scaleanchor": "x"}
    else:
        reach: dict[str, Any] = {
            "range": [points.min(initial=0) * 1.1, points.max() * 1.1],
            "title": "",
        }
        reach["showticklabels"] = False  # they would cover the tips, and the distances are marked
        layout["scene"] = {
            "aspectmode": "cube",
            "xaxis": reach,
            "yaxis": reach,
            "zaxis": reach,
            "camera": {"eye": {"x": 1.8, "y": -1.7, "z": 0.85}, "center": {"z": -0.15}},
        }
    return go.Figure(traces, layout)


def framing(points: Points) -> Frame:
    low, high = points[:, :2].min(axis=0, initial=0), points[:, :2].max(axis=0, initial=0)
    margin = 0.16 * (high - low).max() or 1
    return low[0] - margin, high[0] + margin, low[1] - margin, high[1] + margin


def _guides(scene: Scene) -> list[Any]:
    """Whatever lies inside the circle is nearer by distance; inside the wedge, nearer by angle."""
    query = scene.points[0]
    radius = euclidean(query, scene.points[scene.nearest("euclidean")[0]])
    shapes = [("euclidean", "As near by distance", _circle(query, radius))]
    if nearest := scene.nearest("cosine"):
        half = np.radians(angle(query, scene.points[nearest[0]]))
        turns = np.arctan2(query[1], query[0]) + np.linspace(-half, half, 60)
        rim = 20 * np.abs(scene.points).max() * np.column_stack([np.cos(turns), np.sin(turns)])
        shapes.append(("cosine", "As near by angle", np.vstack([[0, 0], rim, [0, 0]])))
    return [
        _line(
            outline,
            _tint(COLOUR[metric], 0.5),
            1,
            DASH[metric],
            name=name,
            fill="toself",
            fillcolor=_tint(COLOUR[metric], 0.08),
        )
        for metric, name, outline in shapes
    ]


def _side(line: Points, away: Points) -> str:
    """Where a label clears a line, on the side that `away` points to."""
    x, y = np.array([line[1], -line[0]]) * (1 if line[1] * away[0] >= line[0] * away[1] else -1)
    return f"{'top' if y > 0 else 'bottom'} {'right' if x > 0 else 'left'}"


def _away_from_nearest(points: Points, i: int) -> str:
    """Where a tip's name goes, so that two tips that meet have theirs on opposite sides."""
    j = min(set(range(len(points))) - {i}, key=lambda j: euclidean(points[i], points[j]))
    return "top center" if (points[i, -1], i) > (points[j, -1], j) else "bottom center"


def _circle(centre: Points, radius: float) -> Points:
    turns = np.linspace(0, 2 * np.pi, 120)
    return np.asarray(centre + radius * np.column_stack([np.cos(turns), np.sin(turns)]))


def _tint(colour: str, opacity: float) -> str:
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{opacity})"


def _trace(points: Points, **style: Any) -> Any:
    kind = go.Scatter if points.shape[1] == 2 else go.Scatter3d
    return kind(**dict(zip("xyz", points.T.tolist(), strict=False)), **style)


def _line(points: Points, colour: str, width: float, dash: str = "solid", **style: Any) -> Any:
    return _trace(
        points, mode="lines", line={"color": colour, "width": width, "dash": dash}, **style
    )


def _label(point: Points, text: str, colour: str, side: str) -> Any:
    return _trace(
        point[None],
        mode="text",
        text=[text],
        textposition=side,
        textfont={"color": colour, "size": 13},
        showlegend=False,
    )
