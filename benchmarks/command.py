"""`similarity recommend` as a whole process, and how it grows."""

import statistics
import subprocess
import sys
from pathlib import Path

import plotly.graph_objects as go

from benchmarks import datasets
from benchmarks.browser import chromium
from benchmarks.measure import process, table

_PANDAS = """import sys, time, pandas
start = time.perf_counter(); pandas.read_csv(sys.argv[1]); print(time.perf_counter() - start)"""
SIZES = (10**6, 3 * 10**6, 10**7, 3 * 10**7, 10**8)


def run() -> None:
    path = datasets.power_law(10**7)
    ours = [_recommend(path) for _ in range(4)][1:]
    theirs = [float(subprocess.check_output([sys.executable, "-c", _PANDAS, path])) for _ in ours]
    times, peaks = zip(*ours, strict=True)
    their_peak = process([sys.executable, "-c", _PANDAS, path])[1]
    rows = [
        ["`similarity recommend`, 10M lines", statistics.median(times), max(peaks)],
        ["`pandas.read_csv` alone, the same file", statistics.median(theirs), their_peak],
        ["`similarity recommend`, 1.3M skewed lines", *_recommend(datasets.skewed())],
    ]
    table(["CSV", "Seconds", "Peak GB"], rows)


def growth() -> None:
    measured = [_recommend(datasets.power_law(size, "parquet")) for size in SIZES]
    table(
        ["Parquet lines", "Seconds", "Peak GB"],
        [[f"{n:,}", *m] for n, m in zip(SIZES, measured, strict=True)],
    )
    figure = go.Figure(
        layout={
            "template": "plotly_white",
            "width": 640,
            "height": 360,
            "margin": {"t": 20, "r": 20},
        }
    )
    for name, values in zip(("Seconds", "Peak GB"), zip(*measured, strict=True), strict=True):
        labels = [f"{value:.3g}" for value in values]
        figure.add_scatter(
            x=SIZES,
            y=values,
            name=name,
            text=labels,
            mode="lines+markers+text",
            textposition="top left",
            cliponaxis=False,
        )
    figure.update_xaxes(type="log", title="Order lines", tickvals=SIZES).update_yaxes(
        type="log", dtick=1
    )
    with chromium() as page:
        page.set_content(figure.to_html(config={"displayModeBar": False}))
        page.locator(".main-svg").first.screenshot(path=datasets.WORK / "growth.png")


def _recommend(path: Path) -> tuple[float, float]:
    return process([Path(sys.executable).with_name("similarity"), "recommend", path])
