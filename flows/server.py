"""A Prefect server of our own: on loopback, behind a password, and inside this process.

As a thread it cannot outlive `itsc serve`, however that ends.
"""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import uvicorn
from filelock import FileLock, Timeout

from itsc.schemas.errors import ItscError
from itsc.schemas.messages import Message
from itsc.sql.opening import store_path
from itsc.sql.privacy import private_folder
from itsc.tasks.files import replace_file

HOST = "127.0.0.1"
AUTH_VARIABLE = "PREFECT_SERVER_API_AUTH_STRING"
# With any of these, the history is the user's own, and may be of other work too.
_ELSEWHERE = (
    "PREFECT_HOME",
    "PREFECT_API_DATABASE_CONNECTION_URL",
    "PREFECT_SERVER_DATABASE_CONNECTION_URL",
    "PREFECT_SERVER_DATABASE_DRIVER",
)


@contextmanager
def local_server(folder: Path, port: int) -> Iterator[Message]:
    """Points this process at a new server, and says how to sign in. Import Prefect afterwards."""
    private = store_path(folder).parent
    private_folder(private)
    home = Path(os.environ.get("PREFECT_HOME") or private / "prefect").expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(home / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise ItscError("serving.already", home=home) from None
    with lock, _listen(port) as listener:
        password, source = _password(home)
        if not any(map(os.environ.get, _ELSEWHERE)):
            for name, value in _own_history(home).items():
                os.environ.setdefault(name, value)
        os.environ.update(_settings(home, listener.getsockname()[1], password))
        with _running(listener):
            yield Message("serving.sign_in", source=source)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        raise ItscError("serving.port_taken", port=port) from None


def _password(home: Path) -> tuple[str, object]:
    if given := os.environ.get(AUTH_VARIABLE):
        return given, AUTH_VARIABLE
    path = home / "password.txt"
    if not path.exists():
        replace_file(path, f"itsc:{secrets.token_urlsafe()}", private=True)
    return path.read_text(encoding="utf-8").strip(), path


def _own_history(home: Path) -> dict[str, str]:
    """Prefect deletes runs 90 days after they end. Missed runs never end, so they stay known."""
    # It would put the path into this address as it stands.
    path = str(home / "prefect.db").replace("%", "%25").replace("?", "%3F")
    return {
        "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{path}",
    }


def _settings(home: Path, port: int, password: str) -> dict[str, str]:
    address = f"http://{HOST}:{port}"
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    return {
        "PREFECT_HOME": str(home),
        "PREFECT_API_URL": f"{address}/api",
        "PREFECT_API_AUTH_STRING": password,
        AUTH_VARIABLE: password,
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,
        "PREFECT_SERVER_UI_API_URL": "/api",
        # The default is inside the installed package, which may be read-only.
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "dashboard"),
        "no_proxy": ",".join(filter(None, [unproxied, HOST])),
    }


@contextmanager
def _running(listener: socket.socket) -> Iterator[None]:
    # Prefect reads its settings as it is imported.
    from prefect.server.api.server import create_app  # noqa: PLC0415

    config = uvicorn.Config(create_app(), log_level="warning", timeout_graceful_shutdown=5)
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        while not server.started:
            thread.join(0.1)
            if not thread.is_alive():
                raise ItscError("serving.did_not_start")
        yield
    finally:
        # Its services log a traceback for whatever they were doing when told to stop.
        logging.disable()
        server.should_exit = True
        thread.join(30)
