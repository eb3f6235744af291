"""Serves the app on loopback until it is stopped."""

import mimetypes
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from itsc.app.desks import Desks
from itsc.app.guard import HOST, Guard, Launch
from itsc.app.routes import routes
from itsc.schemas.languages import speaking_for, spoken


def serve_app(folder: Path | None, announce: Callable[[str], None]) -> None:
    """`announce` is given the launch link, once it can be opened."""
    # Windows takes these from its registry, where a wrong one would have browsers refuse the file.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    desks = Desks(folder)
    with socket.create_server((HOST, 0)) as listener, speaking_for(desks.latest.folder):
        launch = Launch(listener.getsockname()[1])
        config = uvicorn.Config(
            Guard(routes(launch.root, desks), launch, spoken()),
            # A request's address may hold the token, and a traceback a cell.
            log_level="critical",
            access_log=False,
            use_colors=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        with suppress(KeyboardInterrupt):
            announce(launch.link)
            uvicorn.Server(config).run([listener])
    # Python's own shutdown would make a run fail, and that would be sent as an alert.
    desks.finish()
