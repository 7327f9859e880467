"""The vectors in view, and every way to move them."""

from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

import numpy as np
import streamlit as st

from similarity.charts.vectors import Frame
from similarity.geometry import LETTERS, PRESETS, Scene
from similarity.ui import links
from similarity.ui.file_options import bound
from similarity.ui.links import Link
from similarity.ui.vector_links import POINTS

PRESET = links.choice("preset", PRESETS, "disagree")
STRETCH = links.number("stretch", 1.0, 0.1, 5.0)
UNIT, GUIDES = links.flag("unit"), links.flag("guides", True)
_DRAG = files(__package__).joinpath("drag.js").read_text(encoding="utf-8")


@dataclass(frozen=True, eq=False)
class Stage:
    link: Link
    base: Scene  # as the coordinates have it
    lesson: str
    frame: Frame | None  # the axes, held still during a drag

    @property
    def shown(self) -> Scene:
        scene = self.base.stretched(self.link.get(STRETCH))
        return scene.on_unit_circle() if self.link.get(UNIT) else scene

    @property
    def public(self) -> Scene:
        """As the address has it: without the names from an upload."""
        return self.shown if "name" in links.public(self.link.view) else Scene(self.shown.points)

    def move(self, index: int, point: Any) -> None:
        """A moved vector is no longer the real thing that it was named after."""
        points = self.base.points.copy()
        points[index] = np.clip(point, -1e9, 1e9)
        self.link.clear("name", "data")
        self.link.set(POINTS, points.tolist())


def choose(link: Link) -> Stage:
    own, preset = link.get(POINTS), link.get(PRESET)

    def start(name: str | None) -> None:
        links.restart("geometry", {"preset": [name]} if name and name != PRESET.default else {})

    titles = {name: preset.title for name, preset in PRESETS.items()}
    binding = bound("geometry.preset", None if own else preset, start)
    st.pills(
        "Preset",
        list(titles),
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **binding,
    )
    points = np.array(own or PRESETS[preset].points, dtype=float)
    names = link.view.get("name", [])
    named = len(names) == len(points)
    if link.get(UNIT):
        lesson = "Every vector now has length 1, so distance depends on the angle alone."
    elif link.get(STRETCH) != 1:
        lesson = "A is stretched: its distances have moved, and its angles have not."
    elif own:
        lesson = "Real vectors, drawn with every length, angle and distance exact." * named
    else:
        lesson = PRESETS[preset].lesson
    stage = Stage(link, Scene(points, names if named else LETTERS), lesson, None)

    # Until it is dropped, a dragged tip stays out of the address and so out of the history.
    if (drag := st.session_state.pop("dragging", None)) and drag["index"] < len(points):
        moved = points.copy()
        moved[drag["index"]] = _undo_display(stage, drag)
        return replace(stage, base=replace(stage.base, points=moved), frame=tuple(drag["frame"]))
    return stage


def sliders(stage: Stage) -> None:
    link = stage.link
    st.slider(
        "Stretch A",
        0.1,
        5.0,
        step=0.1,
        format="× %.1f",
        help="Its direction stays, so no cosine moves.",
        **link.bind(STRETCH),
    )
    st.toggle(
        "Project onto the unit circle", help="Then the two metrics always agree.", **link.bind(UNIT)
    )
    if stage.base.points.shape != (3, 2):
        return
    st.toggle(
        "Circle and wedge",
        help=(
            "Inside the circle is nearer to A by distance than its nearest; "
            "inside the wedge, by angle."
        ),
        **link.bind(GUIDES),
    )


def coordinates(stage: Stage) -> None:
    for index, point in enumerate(stage.base.points):
        for axis, column in enumerate(st.columns(len(point))):

            def change(value: float, index: int = index, axis: int = axis) -> None:
                moved = stage.base.points[index].copy()
                moved[axis] = value
                stage.move(index, moved)

            label = f"{LETTERS[index]} {'xyz'[axis]}"
            column.number_input(
                label,
                step=0.5,
                format="%g",
                **bound(f"geometry.{label}", float(point[axis]), change),
            )


def listen_for_drags(stage: Stage) -> None:
    def moved() -> None:
        if not (drag := st.session_state["drag"].get("moved")):
            return
        if drag["frame"]:
            st.session_state["dragging"] = drag
        else:
            stage.move(drag["index"], _undo_display(stage, drag))

    st.components.v2.component("drag", js=_DRAG)(key="drag", on_moved_change=moved)


def _undo_display(stage: Stage, drag: dict[str, Any]) -> Any:
    """From where a tip was put to its coordinates before stretching and projecting."""
    point, index = np.array(drag["point"], dtype=float), drag["index"]
    if stage.link.get(UNIT) and point.any():
        return point / np.linalg.norm(point) * (np.linalg.norm(stage.base.points[index]) or 1)
    return point / stage.link.get(STRETCH) if index == 0 else point
