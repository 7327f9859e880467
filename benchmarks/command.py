"""`similarity recommend` as a whole process, and how it grows."""

import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import plotly.graph_objects as go

from benchmarks import datasets
from benchmarks.browser import chromium
from benchmarks.measure import process, table

_PANDAS = """import sys, time, pandas
start = time.perf_counter(); pandas.read_csv(sys.argv[1]); print(time.perf_counter() - start)"""
# The same job as it is usually written, with no cleaning and no evidence.
_BY_HAND = """import sys, pandas as pd, scipy.sparse, implicit.nearest_neighbours as implicit
lines = pd.read_csv(sys.argv[1])
(orders, _), (products, ids) = pd.factorize(lines.order_id), pd.factorize(lines.sku)
model = implicit.CosineRecommender(K=11)
model.fit(scipy.sparse.csr_matrix((lines.quantity * 1.0, (orders, products))), False)
top = model.similarity.tocoo()
pd.DataFrame({"a": ids[top.row], "b": ids[top.col], "score": top.data}).to_csv(sys.stdout)"""
SIZES = (10**6, 3 * 10**6, 10**7, 3 * 10**7, 10**8)


def run() -> None:
    path = datasets.power_law(10**7)
    python = [sys.executable, "-W", "ignore", "-c"]
    their_peak = process([*python, _PANDAS, path])[1]
    runners: dict[str, Callable[[], tuple[float, float]]] = {
        "`similarity recommend`, 10M lines": lambda: _recommend(path),
        "pandas and implicit, the same file": lambda: process([*python, _BY_HAND, path]),
        "The call to `pandas.read_csv` alone": lambda: (
            float(subprocess.check_output([*python, _PANDAS, path])),
            their_peak,
        ),
        "`similarity recommend`, 1.3M skewed lines": partial(_recommend, datasets.skewed()),
    }
    rounds = [[run() for run in runners.values()] for _ in range(6)][1:]
    rows = (
        [name, statistics.median(time for time, _ in runs), max(peak for _, peak in runs)]
        for name, runs in zip(runners, zip(*rounds, strict=True), strict=True)
    )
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
            textposition="top center",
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
