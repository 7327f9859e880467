"""A visitor with no browser, who speaks Streamlit's protocol to a server on loopback."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

SERVER_FLAGS = ["--server.enableXsrfProtection=false"]  # these visitors keep no cookies
PATIENCE = 900  # seconds


class Visitor:
    def __init__(self, port: int, socket: Any) -> None:
        self.port, self.socket, self.session = port, socket, ""
        self.request = BackMsg()
        self.elements: list[Any] = []  # of the latest run
        self.frames: list[tuple[float, bytes]] = []  # likewise, each with its seconds into the run

    @property
    def received(self) -> bytes:
        return b"".join(data for _, data in self.frames)

    def rerun(self) -> float:
        """Send the widgets' state, and read to the end of the page. Gives the seconds taken."""
        self.request.rerun_script.SetInParent()
        self.elements, self.frames, start = [], [], time.perf_counter()
        self.socket.send(self.request.SerializeToString())
        while True:
            data = self.socket.recv(timeout=PATIENCE)
            self.frames.append((time.perf_counter() - start, data))
            message = ForwardMsg.FromString(data)
            self.session = message.new_session.initialize.session_id or self.session
            self.elements.append(message.delta.new_element)
            if message.HasField("page_info_changed"):
                self.request.rerun_script.query_string = message.page_info_changed.query_string
            if message.HasField("script_finished") and not message.script_finished:
                return self.frames[-1][0]

    def upload(self, name: str, data: bytes) -> float:
        """Gives the seconds from the file's arrival to the end of the page."""
        with requests.Session() as http:
            http.trust_env = False
            url = f"http://127.0.0.1:{self.port}/_stcore/upload_file/{self.session}/orders"
            http.put(url, files={"file": (name, data)}, timeout=PATIENCE).raise_for_status()
        _, uploader = self.widget("file_uploader", "Upload purchases")
        uploader.file_uploader_state_value.uploaded_file_info.add(file_id="orders", name=name)
        return self.rerun()

    def widget(self, kind: str, label: str) -> tuple[Any, Any]:
        """A widget, and its state in the next request."""
        widgets = (getattr(element, kind) for element in self.elements)
        found = next(widget for widget in widgets if widget.label.startswith(label))
        states = self.request.rerun_script.widget_states.widgets
        return found, next((s for s in states if s.id == found.id), None) or states.add(id=found.id)

    def seconds_until(self, text: str) -> float:
        return next(seconds for seconds, data in self.frames if text.encode() in data)


@contextmanager
def visiting(port: int) -> Iterator[Visitor]:
    """With the opening page loaded."""
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    with connect(
        address, max_size=None, proxy=None, ping_interval=None, open_timeout=PATIENCE
    ) as socket:
        visitor = Visitor(port, socket)
        visitor.rerun()
        yield visitor
