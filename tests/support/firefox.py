"""Firefox through WebDriver BiDi, as Playwright drives only its own build."""

import json
import re
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect


class Tab:
    """The little of Playwright's page that the tests of layout need."""

    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(timeout=60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, path, width):
        size = {"width": width, "height": 800}
        self.ask("browsingContext.setViewport", context=self.context, viewport=size)
        self.ask(
            "browsingContext.navigate", context=self.context, url=path.as_uri(), wait="complete"
        )

    def evaluate(self, script):
        answer = self.ask(
            "script.evaluate",
            expression=f"Promise.resolve(eval({json.dumps(script)})).then(JSON.stringify)",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"].get("value", "null"))


@contextmanager
def firefox_tab(program, profile):
    # With no names to look up, Firefox cannot call home.
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            address = next(
                found[0] for line in run.stderr if (found := re.search(r"ws://\S+", line))
            )
            with connect(f"{address}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            run.terminate()
