import shutil

import pytest
from firefox import firefox_tab
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if found is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    found = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    if found is None:
        pytest.skip("Firefox is not on the PATH")
    with firefox_tab(found, tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page offline. Any request, dialog or console message then fails the test."""
    contexts, complaints, path = [], [], tmp_path / "report.html"

    def open_page(html, width=1280, height=800, scripts=True, **media):
        path.write_text(html, encoding="utf-8")
        size = {"width": width, "height": height}
        contexts.append(
            browser.new_context(viewport=size, offline=True, java_script_enabled=scripts, **media)
        )
        tab = contexts[-1].new_page()
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda what: complaints.append(str(what)))
        tab.on("request", lambda made: made.url == path.as_uri() or complaints.append(made.url))
        tab.goto(path.as_uri())
        if scripts:
            tab.wait_for_function("!document.querySelector('.chart:empty, .about:empty')")
        return tab

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
