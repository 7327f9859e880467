"""What one analyst waits for, in Chromium, against a server on loopback."""

import gzip
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks import datasets
from benchmarks.measure import seconds, table

# Milliseconds from the next click or key to the first frame that has the text.
_WATCH = """text => { window.took = new Promise(done => {
  let start;
  for (const kind of ["pointerdown", "keydown"])
    addEventListener(kind, () => start ??= performance.now(), {capture: true, once: true});
  const look = () => start && document.body.textContent.includes(text)
    ? done(performance.now() - start) : requestAnimationFrame(look);
  look();
})}"""


@contextmanager
def server(*flags: str) -> Iterator[tuple[int, Any]]:
    """A dashboard's port and process."""
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
    command = [
        Path(sys.executable).with_name("similarity"),
        f"--server.port={port}",
        "--server.address=127.0.0.1",
    ]
    quiet = ["--server.headless=true", "--browser.gatherUsageStats=false"]
    process = psutil.Popen([*command, *quiet, *flags], stdout=subprocess.DEVNULL)
    try:
        for _ in range(3000):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        yield port, process
    finally:
        process.kill()


@contextmanager
def chromium() -> Iterator[Page]:
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        raise datasets.MissingError("Chromium is not on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=path, args=quiet).new_page(
            viewport={"width": 1400, "height": 900}
        )


def run() -> None:
    table(["In the browser", "Measured"], _rows())


def _rows() -> Iterator[list[str]]:
    retail = datasets.WORK / "online_retail.csv"
    large = datasets.power_law(2 * 10**6)
    retail.write_bytes(gzip.decompress(datasets.online_retail().read_bytes()))
    with chromium() as page:
        start = time.perf_counter()
        with server() as (port, process):
            page.goto(f"http://127.0.0.1:{port}")
            _shows(page, "also had Frosting")
            yield ["Command to first result", f"{time.perf_counter() - start:.1f} s"]
            _rest(page)
            yield ["Resident memory then", f"{process.memory_info().rss / 1e6:.0f} MB"]

            box = page.locator("input[type=file]").first
            start = time.perf_counter()
            box.set_input_files(retail)
            _shows(page, "orders with WHITE HANGING")
            waited = time.perf_counter() - start
            yield ["Online Retail: upload to first result", f"{waited:.1f} s"]
            names = [
                "REGENCY CAKESTAND 3",
                "JUMBO BAG RED RETRO",
                "PARTY BUNTING · 47566",
                "LUNCH BAG RED RETRO",
                "ASSORTED COLOUR BIRD",
            ]
            yield ["A new product", _median([_choose(page, name) for name in names])]
            scores = [("Binary", "score = cosine"), ("Damped", "evidence =")] * 3
            yield [
                "A new score",
                _median(
                    [
                        _timed(page, text, page.get_by_role("radio", name=n).click)
                        for n, text in scores
                    ]
                ),
            ]

            box.set_input_files(large)
            _shows(page, "orders with SKU")
            search, times = page.get_by_placeholder("Search all"), []
            for code in "SKU012345", "SKU054321", "SKU077777":
                _rest(page)
                search.fill(code)
                times.append(1000 * seconds(lambda code=code: _offers(page, code)))  # type: ignore[misc]
            yield ["A search among 100,000 products", _median(times)]


def _shows(page: Page, text: str) -> None:
    page.wait_for_function("text => document.body.textContent.includes(text)", arg=text)


def _offers(page: Page, code: str) -> None:
    page.get_by_role("combobox", name="Product").click()
    page.get_by_role("option", name=code).wait_for()
    page.keyboard.press("Escape")


def _rest(page: Page) -> None:
    page.wait_for_timeout(2000)


def _choose(page: Page, name: str) -> float:
    box = page.get_by_role("combobox", name="Product")
    box.click()
    box.fill(name)
    return _timed(
        page, f"orders with {name.partition(' ·')[0]}", page.get_by_role("option").first.click
    )


def _timed(page: Page, text: str, act: Callable[[], object]) -> float:
    _rest(page)
    page.evaluate(_WATCH, text)
    act()
    return float(page.evaluate("window.took"))


def _median(milliseconds: list[float]) -> str:
    return f"{statistics.median(milliseconds):.0f} ms"
