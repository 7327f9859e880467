"""Twenty visitors at once, each with an upload of their own.

Twenty browsers would use up the cores that the server needs, so these visitors speak Streamlit's
protocol themselves. They pause one to three seconds between clicks.
"""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks import datasets
from benchmarks.browser import server
from benchmarks.measure import seconds, table

VISITORS, CLICKS, LINES = 20, 15, 100_000
GRACE = 180  # seconds; results go after 150 of silence, and the uploads themselves stay


class Visitor:
    def __init__(self, socket: Any) -> None:
        self.socket, self.session, self.received = socket, "", b""
        self.elements: list[Any] = []
        self.request = BackMsg()

    def rerun(self) -> None:
        """Send the widgets' state, and read to the end of the page."""
        self.request.rerun_script.SetInParent()
        self.socket.send(self.request.SerializeToString())
        self.elements, self.received = [], b""
        while True:
            self.received += (data := self.socket.recv(timeout=120))
            message = ForwardMsg.FromString(data)
            self.session = message.new_session.initialize.session_id or self.session
            self.elements.append(message.delta.new_element)
            if message.HasField("page_info_changed"):
                self.request.rerun_script.query_string = message.page_info_changed.query_string
            if message.HasField("script_finished") and not message.script_finished:
                return

    def widget(self, kind: str, label: str) -> tuple[Any, Any]:
        """A widget, and its state in the next request."""
        found = next(w for e in self.elements if (w := getattr(e, kind)).label.startswith(label))
        states = self.request.rerun_script.widget_states.widgets
        return found, next((s for s in states if s.id == found.id), None) or states.add(id=found.id)


def run() -> None:
    lines = datasets.power_law(LINES, products=3000).read_bytes()
    with (
        server("--server.enableXsrfProtection=false") as (port, process),
        ThreadPoolExecutor(VISITORS) as pool,
    ):
        alone = np.median(_visit(port, lines, VISITORS, CLICKS)[1:])
        idle = peak = process.memory_info().rss
        visits = [pool.submit(_visit, port, lines, n, CLICKS) for n in range(VISITORS)]
        while not all(visit.done() for visit in visits):
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
        waits = np.array([visit.result() for visit in visits])
        time.sleep(GRACE)
        after = process.memory_info().rss
    rows = [
        ["A click with nobody else there, median", f"{alone:.2f} s"],
        ["Upload to the end of the page, median", f"{np.median(waits[:, 0]):.1f} s"],
        [
            "A click, median and 95th percentile",
            "{:.2f} s, {:.2f} s".format(*np.percentile(waits[:, 1:], [50, 95])),
        ],
        [
            "Memory before, at its peak, and after they left",
            ", ".join(f"{n / 1e6:.0f} MB" for n in (idle, peak, after)),
        ],
    ]
    table([f"{VISITORS} visitors", "Measured"], rows)


def _visit(port: int, lines: bytes, number: int, clicks: int) -> list[float]:
    """Seconds for the upload and for each click. Any error or stranger's product stops the run."""
    mark, chance = f"V{number:02}SKU", random.Random(number)
    with connect(
        f"ws://127.0.0.1:{port}/_stcore/stream", max_size=None, proxy=None, ping_interval=None
    ) as socket:
        visitor = Visitor(socket)
        visitor.rerun()
        with requests.Session() as http:
            http.trust_env = False
            url = f"http://127.0.0.1:{port}/_stcore/upload_file/{visitor.session}/orders"
            http.put(
                url, files={"file": ("orders.csv", lines.replace(b"SKU", mark.encode()))}
            ).raise_for_status()
        _, uploader = visitor.widget("file_uploader", "Upload purchases")
        uploader.file_uploader_state_value.uploaded_file_info.add(
            file_id="orders", name="orders.csv"
        )
        waits, product = [seconds(visitor.rerun)], mark
        visitor.request.rerun_script.query_string = "data=upload&tab=similar"
        for _ in range(clicks):
            waits.append(seconds(visitor.rerun))
            assert f"orders with {product}".encode() in visitor.received, "The wrong result"
            assert not any(e.HasField("exception") for e in visitor.elements), "An error"
            assert set(re.findall(rb"V\d\dSKU", visitor.received)) == {mark.encode()}, (
                "Crossed data"
            )
            box, state = visitor.widget("selectbox", "Product")
            product = state.string_value = chance.choice(box.options)
            time.sleep(chance.uniform(1, 3))
    return waits
