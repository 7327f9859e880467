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
]
expect.set_options(timeout=40_000)


@pytest.fixture(scope="package")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def app(browser, tmp_path_factory):
    with dashboard({"SIMILARITY_STORE": str(tmp_path_factory.mktemp("store"))}) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh context. No page may ask anything of another host."""
    visitors, strays = [], []

    def stop(route):
        strays.append(route.request.url)
        route.abort()

    def open_(address):
        context = browser.new_context(viewport={"width": 1400, "height": 1300})
        context.set_default_timeout(40_000)
        context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), stop)
        visitors.append(Visitor(context.new_page(), address))
        return visitors[-1]

    yield open_
    for visitor in visitors:
        visitor.page.context.close()
    assert not strays


@pytest.fixture
def phone(browser):
    context = browser.new_context(
        viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True
    )
    yield lambda address: Visitor(context.new_page(), address)
    context.close()
