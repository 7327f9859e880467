"""One view as a self-contained HTML file. Purchases and documents pass through a snapshot first,
so that a report can show no more than a link does."""

from collections.abc import Iterable
from typing import Any

import jinja2
from markupsafe import Markup

from similarity.charts import theme, vectors
from similarity.geometry import LETTERS, Scene, located
from similarity.sharing import blocks
from similarity.sharing.documents import contents as documents
from similarity.sharing.heading import Heading
from similarity.sharing.snapshot import Snapshot

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


def page(
    heading: Heading, scope: str, subject: str, content: Iterable[str], scripted: bool = False
) -> bytes:
    """`content` is HTML."""
    about = {"heading": heading, "scope": scope, "subject": subject, "scripted": scripted}
    return blocks.rendered("report", **about, blocks=map(Markup, content)).encode()


def of_documents(snapshot: Snapshot, title: str) -> bytes:
    tables, lengths = documents.neighbours_in(snapshot, title)
    by_words = "weighting" in snapshot.about
    shares = lengths.histogram().pivot(index=["start", "end"], columns="group", values="share")
    return _render(
        "documents",
        title=f"Documents nearest to {title}",
        settings=documents.settings_in(snapshot),
        tables={
            metric: table.to_dict("records")
            for metric, table in tables.items()
            if by_words or metric == "cosine"
        },
        by_words=by_words,
        sentence=lengths.sentence(),
        bins=shares.reset_index().to_dict("records"),
        tallest=shares.max(axis=None),
    )


def of_geometry(scene: Scene, guides: bool = False, unit: bool = False, note: str = "") -> bytes:
    figure = vectors.figure(scene, guides, unit).update_layout(template="plotly_white")
    plot = figure.to_html(full_html=False, include_plotlyjs=True, config={"displayModeBar": False})
    named = zip(LETTERS, scene.names, strict=False)
    labels = [letter if name == letter else f"{letter}: {name}" for letter, name in named]
    points = zip(labels, scene.points, strict=False)
    return _render(
        "geometry",
        title="Angle against distance",
        settings="; ".join(f"{name} {located(point)}" for name, point in points),
        note=note,
        plot=Markup(plot),
        pairs=scene.table(),
    )


def _render(name: str, **values: Any) -> bytes:
    return _TEMPLATES.get_template(f"{name}.html").render(theme=theme, **values).encode()
