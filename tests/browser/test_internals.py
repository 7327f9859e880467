"""Each part of `ui/internals.py` still does its job."""

import time
from urllib.request import ProxyHandler, build_opener

from tests.helpers import shop
from tests.servers import dashboard


def metrics(address):
    with build_opener(ProxyHandler({})).open(f"{address}/_stcore/metrics") as page:
        return page.read().decode()


def test_streamlit_keeps_no_upload_and_no_lapsed_session(visit):
    with dashboard({}, "--server.disconnectedSessionTTL=3") as address:
        analyst = visit(address + "/?data=upload").sees("does not carry")
        analyst.upload(shop().to_csv(index=False)).sees("rows read")
        assert "UploadedFileManager" not in metrics(address)
        print(metrics(address))
        analyst.page.close()
        time.sleep(6)
        print(metrics(address))
        assert 0


def test_the_page_bar_and_the_margins_are_styled(app, visit):
    page = visit(app + "/?data=example").sees("also bought").page

    def box(selector):
        return page.locator(selector).first.bounding_box()

    bar, heading, sidebar = box(".st-key-pages"), box("h2"), box("[data-testid=stSidebar]")
    assert bar["y"] + bar["height"] <= heading["y"] < 90
    assert heading["x"] - sidebar["width"] == 40

    page.set_viewport_size({"width": 700, "height": 800})
    page.reload()
    page.locator(".st-key-product").wait_for()
    opener = box("[data-testid=stExpandSidebarButton]")
    assert opener["x"] + opener["width"] <= box(".st-key-pages")["x"]
    assert box(".st-key-product")["width"] >= 17 * 16
