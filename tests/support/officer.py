"""The real app, and a data officer at its pages."""

import os
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

import awkward

from itsc.app.server import AppServer

PATIENCE_MS = 120_000


@contextmanager
def app_in_thread(folder):
    server = AppServer(folder)
    thread = Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        yield server
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def app_in_process(*arguments, **environment):
    """Afterwards, `printed` has all that it wrote after its link."""
    command = [sys.executable, "-m", "itsc.cli", "app", *map(str, arguments), "--no-browser"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, env=os.environ | environment, **streams) as process:
        try:
            process.link = process.stdout.readline().strip()
            yield process
        finally:
            process.terminate()
            process.printed = process.stdout.read()


class Officer:
    """Finds things by their words. `complaints` has script errors, dialogs and outside requests."""

    def __init__(self, context, link):
        self.tab, self.complaints = context.new_page(), []
        self.tab.set_default_timeout(PATIENCE_MS / 2)
        origin = link.partition("/?")[0]
        for event in ("pageerror", "dialog"):
            self.tab.on(event, lambda what: self.complaints.append(str(what)))
        # A form that is shown again with its error has the status 400.
        self.tab.on("console", lambda said: "400" in said.text or self.complaints.append(said.text))
        self.tab.on(
            "request",
            lambda r: r.url.startswith((origin, "data:")) or self.complaints.append(r.url),
        )
        self.tab.goto(link)

    @property
    def text(self):
        return self.tab.inner_text("main")

    @property
    def error(self):
        return self.tab.inner_text("#error")

    def wait(self):
        """Until any run has ended, and the page has caught up."""
        self.tab.wait_for_selector("main")
        self.tab.wait_for_selector("main:not(:has(#progress:not([hidden])))", timeout=PATIENCE_MS)
        self.tab.wait_for_load_state()
        assert "unexpected" not in self.text, self.text

    def go(self, name, beside=None):
        self._click(self._find("link", name, beside))

    def press(self, name, beside=None):
        self._click(self._find("button", name, beside))

    def unfold(self, name):
        self.tab.locator("details:not([open]) > summary", has_text=name).click()

    def fill(self, values):
        """By each field's label. True ticks a box."""
        for label, value in values.items():
            field = self.tab.get_by_label(label).locator("visible=true").first
            if value is True:
                field.check()
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)

    def add(self, *paths):
        with self.tab.expect_navigation():
            self.tab.set_input_files(".drop input", paths)
        self.wait()

    def download(self, name, folder):
        with self.tab.expect_download() as download:
            self.tab.locator("a, button", has_text=name).first.click()
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def match(self, name):
        """One of the awkward files, as far as the trial read."""
        self.go("Match columns", beside=name)
        self.fill(awkward.COLUMNS[name])
        self.press("Next")
        if codes := awkward.CODES[name]:
            self.fill(codes)
            self.press("Next")

    def _find(self, role, name, beside):
        within = self.tab.locator("tr, .line", has_text=beside) if beside else self.tab
        return within.get_by_role(role, name=name).first

    def _click(self, target):
        with self.tab.expect_navigation():
            target.click()
        self.wait()
