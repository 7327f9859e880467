"""Each part of `ui/internals.py` still does its job."""

import sys
import time
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect

from similarity.ui.internals import TURNED_AWAY
from tests.helpers import ROOT
from tests.servers import dashboard

PROBE = """
import pathlib, threading, weakref
import streamlit as st
from similarity.ui import internals
from similarity.ui.state import memory

is_tidying = lambda: threading.current_thread().name == "tidy"
internals.prepare()
memory.keep_tidy()
if "held" not in st.session_state:
    st.session_state.held = set()
    weakref.finalize(st.session_state.held, pathlib.Path(__file__).with_name("freed").touch)
if upload := st.file_uploader("Upload"):
    st.button("Release", on_click=internals.release_upload, args=(upload.file_id,))
    st.text(f"{upload.name}: {upload.size} bytes of {upload.type}")
if st.button("Use up the memory"):
    memory.host.free_memory = lambda: 0
if st.button("Run short halfway"):
    readings = iter([1e9, 1e9])
    memory.host.free_memory = lambda: 1e9 if is_tidying() else next(readings, 0)
"""


def soon(condition):
    for _ in range(200):
        if condition():
            return True
        time.sleep(0.2)
    return False


def test_uploads_are_limited_and_let_go_and_so_is_a_lapsed_session(visit, tmp_path):
    def holds_an_upload():
        with build_opener(ProxyHandler({})).open(f"{address}/_stcore/metrics") as metrics:
            return b"UploadedFileManager" in metrics.read()

    (probe := tmp_path / "probe.py").write_text(PROBE)
    command = [sys.executable, "-m", "streamlit", "run", probe, "--server.address=127.0.0.1"]
    env = {"PYTHONPATH": str(ROOT), "SIMILARITY_MEMORY_MB": "1000"}
    with dashboard(env, "--server.disconnectedSessionTTL=2", command=command) as address:
        visitor = visit(address).sees("120MB per file")
        visitor.page.locator("input[type=file]").set_input_files(probe)
        assert visitor.sees(f"{probe.stat().st_size} bytes") and soon(holds_an_upload)
        assert visitor.click("Release") and soon(lambda: not holds_an_upload())

        visitor.click("Use up the memory").page.locator("input[type=file]").set_input_files(
            __file__
        )
        visitor.sees(f": 0 bytes of {TURNED_AWAY}")
        (large := tmp_path / "large.csv").write_bytes(bytes(5_000_000))
        visitor.click("Run short halfway").page.locator("input[type=file]").set_input_files(large)
        visitor.sees(f"large.csv: 0 bytes of {TURNED_AWAY}")

        assert not (tmp_path / "freed").exists()
        visitor.page.close()
        assert soon((tmp_path / "freed").exists)


def test_the_page_bar_and_the_margins_are_styled(app, visit):
    page = visit(app + "/?data=example").sees("also bought").page

    def box(selector):
        return page.locator(selector).first.bounding_box()

    expect(page.locator(".st-key-pages")).to_have_css("position", "fixed")
    bar, heading, sidebar = box(".st-key-pages"), box("h2"), box("[data-testid=stSidebar]")
    assert bar["y"] + bar["height"] <= heading["y"] < 90
    assert heading["x"] - sidebar["width"] == 40

    page.set_viewport_size({"width": 700, "height": 800})
    expect(page.locator(".st-key-pages")).to_have_css("margin-left", "32px")
    opener = box("[data-testid=stExpandSidebarButton]")
    assert opener["x"] + opener["width"] <= box(".st-key-pages")["x"]
    expect(page.locator(".st-key-product")).to_have_css("min-width", "272px")


def test_on_a_phone_a_tables_toolbar_leaves_the_sentence_above_it_clear(app, phone):
    page = phone(app).sees("also had Frosting").page
    sentence = page.get_by_text("also had Frosting").first.bounding_box()
    table = page.get_by_test_id("stDataFrame").first
    toolbar = table.get_by_test_id("stElementToolbarButtonContainer").bounding_box()
    assert sentence["y"] + sentence["height"] <= toolbar["y"]
