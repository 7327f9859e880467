import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.servers import dashboard, program

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def browser():
    """Its tabs share one process, in which Streamlit's scripts are compiled once."""
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--process-per-site"])


@pytest.fixture(scope="session")
def app_store(tmp_path_factory):
    return tmp_path_factory.mktemp("links") / "store"


@pytest.fixture(scope="session")
def app(browser, app_store):
    with dashboard({"SIMILARITY_STORE": str(app_store)}) as address:
        yield address


@pytest.fixture(autouse=True)
def store_folder(app_store, monkeypatch):
    """Empty, and the same for the test, for `app`, and for any server that the test starts."""
    shutil.rmtree(app_store, ignore_errors=True)
    monkeypatch.setenv("SIMILARITY_STORE", str(app_store))
    return app_store


@pytest.fixture(scope="session")
def window(browser, app):
    window = browser.new_context(viewport={"width": 1400, "height": 1300})
    window.set_default_timeout(40_000)
    window.new_page().goto(f"{app}/_stcore/health")  # which keeps the process between tests
    return window


@pytest.fixture
def visit(window):
    """Opens an address in a new tab, which is a new visitor. None may ask another host anything."""
    visitors = []

    def open_(address):
        visitors.append(Visitor(window.new_page(), address))
        return visitors[-1]

    yield open_
    for visitor in visitors:
        visitor.page.close()
    hosts = {urlsplit(url).hostname for visitor in visitors for url in visitor.requests}
    assert hosts <= {"127.0.0.1", None}


@pytest.fixture
def newcomer(app, visit):
    """On the Recommender, about to upload."""
    return visit(app + "/?data=upload").sees("does not carry")


@pytest.fixture
def phone(browser):
    context = browser.new_context(
        viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True
    )
    yield lambda address: Visitor(context.new_page(), address)
    context.close()
