"""Serves the app on loopback until it is stopped."""

import mimetypes
import socket
from contextlib import suppress
from pathlib import Path

import uvicorn

from itsc.app.desks import Desks
from itsc.app.guard import HOST, Guard, Launch
from itsc.app.routes import routes
from itsc.schemas.languages import speaking_for, spoken


class AppServer(uvicorn.Server):
    """Its link can be opened as soon as it is made."""

    def __init__(self, folder: Path | None) -> None:
        # Windows takes these from its registry, where a wrong one would have browsers refuse them.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        self.desks, self.listener = Desks(folder), socket.create_server((HOST, 0))
        # Or each page would wait 40 ms between its headers and its body.
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.launch = Launch(self.listener.getsockname()[1])
        with speaking_for(self.desks.latest.folder):
            guarded = Guard(routes(self.launch.root, self.desks), self.launch, spoken())
        config = uvicorn.Config(
            guarded,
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
        super().__init__(config)

    def serve_until_stopped(self) -> None:
        with self.listener, suppress(KeyboardInterrupt):
            self.run([self.listener])
        # Python's own shutdown would make a run fail, and that would be sent as an alert.
        self.desks.finish()
