"""`itsc app`."""

import signal
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

from cyclopts import Parameter

from itsc.app.server import AppServer
from itsc.cli.output import tell
from itsc.schemas.languages import speaking_for


def app(
    folder: Annotated[
        Path | None, Parameter(help="The programme's folder. Default: the last one chosen in it.")
    ] = None,
    /,
    *,
    no_browser: Annotated[bool, Parameter(help="Only print the link.")] = False,
) -> None:
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server = AppServer(folder)
        print(server.launch.link, flush=True)
        with speaking_for(server.desks.latest.folder):
            tell("app.serving")
        if not no_browser:
            # Opening some browsers waits until they are closed.
            Thread(target=webbrowser.open, args=[server.launch.link], daemon=True).start()
        server.serve_until_stopped()
