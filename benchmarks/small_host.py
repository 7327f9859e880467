"""Heavy files on a server whose memory the system caps at 1 GB.

CONTROL_GROUP names the folder of an empty control group of version 2 that this user may write to.
"""

import gzip
import io
import os
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pandas as pd

from benchmarks import datasets
from benchmarks.browser import server
from benchmarks.measure import table
from benchmarks.visitor import SERVER_FLAGS, Visitor, visiting

CAP = 10**9  # bytes
TOGETHER = 8  # visitors


def run() -> None:
    if "CONTROL_GROUP" not in os.environ:
        raise datasets.MissingError("CONTROL_GROUP is not set; docs/performance.md says how")
    group = Path(os.environ["CONTROL_GROUP"])
    (group / "memory.max").write_text(str(CAP))
    (group / "memory.swap.max").write_text("0")
    joined = ["sh", "-c", 'echo $$ > "$0" && exec "$@"', group / "cgroup.procs"]
    with server(*SERVER_FLAGS, through=joined) as (port, process):
        rows = ([*row, _anonymous_megabytes(group)] for row in _trials(port))
        table(["Upload", "Outcome", "MB in use after it"], rows)
        assert process.poll() is None, "The server went down"
    events = dict(map(str.split, (group / "memory.events").read_text().splitlines()))
    print(f"\nProcesses that the system had to end: {events['oom_kill']}")


def _trials(port: int) -> Iterator[tuple[str, str]]:
    """Each visitor leaves before the next one comes, and the server keeps what it has read."""
    retail = gzip.decompress(datasets.online_retail().read_bytes())
    large = datasets.power_law(2_600_000).read_bytes()
    files = {
        "A workbook with a stray cell at AD1000000": _stray_cell(),
        "A gzip file that unpacks to 900 MB": _gzip_bomb(),
        "10M lines as Parquet": datasets.power_law(10**7, "parquet").read_bytes(),
        "2.6M lines as CSV": large,
        "400,000 lines as JSON Lines": _json_lines(retail),
        "Online Retail": retail,
        "Online Retail, from a second visitor": retail,
    }
    for title, data in files.items():
        yield f"{title} ({len(data) / 1e6:.1f} MB)", _upload(port, data)
    with ThreadPoolExecutor(TOGETHER) as pool:
        outcomes = Counter(pool.map(lambda data: _upload(port, data), [large] * TOGETHER))
    counted = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
    yield f"The 2.6M lines, from {TOGETHER} visitors at once", counted
    with visiting(port) as visitor:
        visitor.upload("orders.csv", retail)
        yield "Online Retail, after all those", _outcome(visitor, "that sell together")
        for tab, answer in ("customer", "Because they bought"), ("backtest", "beat best-sellers"):
            visitor.request.rerun_script.query_string = f"data=upload&tab={tab}"
            visitor.rerun()
            yield f"Its {tab} tab", _outcome(visitor, answer)


def _upload(port: int, data: bytes) -> str:
    with visiting(port) as visitor:
        visitor.upload("orders", data)
        outcome = _outcome(visitor, "Groups that sell together")
    time.sleep(1)
    return outcome


def _outcome(visitor: Visitor, answer: str) -> str:
    assert not any(element.HasField("exception") for element in visitor.elements), "An error"
    if b"too little memory" in visitor.received:
        return "refused"
    assert answer.encode() in visitor.received, "Neither an answer nor a refusal"
    return "answered"


def _anonymous_megabytes(group: Path) -> int:
    figures = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
    return round(int(figures["anon"]) / 1e6)


def _stray_cell() -> bytes:
    book, stream = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in ["order", "product"], [1, "Mug"], [1, "Tea"], [2, "Mug"], [2, "Tea"]:
        sheet.append(row)
    sheet["AD1000000"] = " "
    book.save(stream)
    return stream.getvalue()


def _gzip_bomb() -> bytes:
    lines = (b"1," + b"x" * 97 + b"\n") * 100_000
    return gzip.compress(b"order,product\n") + gzip.compress(lines) * 90


def _json_lines(csv: bytes) -> bytes:
    lines = pd.read_csv(io.BytesIO(csv), nrows=400_000, dtype=str)
    return lines.to_json(orient="records", lines=True).encode()
