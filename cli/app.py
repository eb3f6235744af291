"""`itsc app`."""

import signal
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

from cyclopts import Parameter

from itsc.app.server import serve_app
from itsc.cli.output import tell


def app(
    folder: Annotated[
        Path | None, Parameter(help="The programme's folder. Default: the last one chosen in it.")
    ] = None,
    /,
    *,
    no_browser: Annotated[bool, Parameter(help="Only print the link.")] = False,
) -> None:
    def announce(link: str) -> None:
        print(link, flush=True)
        tell("app.serving")
        if not no_browser:
            # Opening some browsers waits until they are closed.
            Thread(target=webbrowser.open, args=[link], daemon=True).start()

    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, signal.default_int_handler)
    serve_app(folder, announce)
