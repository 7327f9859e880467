"""One view as a self-contained HTML file. Purchases and documents pass through a snapshot first,
so that a report can show no more than a link does."""

from collections.abc import Iterable

from markupsafe import Markup

from similarity.charts import vectors
from similarity.geometry import LETTERS, Scene, located
from similarity.sharing import blocks
from similarity.sharing.heading import Heading


def page(
    heading: Heading, scope: str, subject: str, content: Iterable[str], scripted: bool = False
) -> bytes:
    """`content` is HTML."""
    about = {"heading": heading, "scope": scope, "subject": subject, "scripted": scripted}
    return blocks.rendered("report", **about, blocks=map(Markup, content)).encode()


def of_geometry(scene: Scene, guides: bool = False, unit: bool = False, note: str = "") -> bytes:
    figure = vectors.figure(scene, guides, unit).update_layout(template="plotly_white")
    plot = figure.to_html(full_html=False, include_plotlyjs=True, config={"displayModeBar": False})
    points = []
    for letter, name, point in zip(LETTERS, scene.names, scene.points, strict=False):
        label = letter if name == letter else f"{letter}: {name}"
        points.append(f"{label} {located(point)}")
    pairs = {str(name): column.map(str) for name, column in scene.table().items()}
    content = blocks.sentence(note), plot, blocks.table(pairs, {})
    return page(Heading("Angle against distance"), "; ".join(points), "", content, scripted=True)
