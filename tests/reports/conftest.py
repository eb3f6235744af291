import shutil

import pytest
from firefox import firefox_tab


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
