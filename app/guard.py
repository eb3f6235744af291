"""Admits only the browser that has the launch link, and only from the app's own pages."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from itsc.schemas.languages import LanguageCode, speaking
from itsc.text.catalogue import say

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    # With no-referrer, a browser would send its own forms with the Origin "null".
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, repr=False)
class Launch:
    """One launch's secrets.

    A browser sends a cookie to every port of its host. So the cookie has a path and a name that no
    other local site can guess, and neither that site nor a second app can get it or replace it.
    """

    port: int
    name: str = field(default_factory=lambda: secrets.token_hex(12))
    token: str = field(default_factory=lambda: secrets.token_hex(20))
    cookie: str = field(default_factory=lambda: secrets.token_hex(20))

    @property
    def root(self) -> str:
        return f"/{self.name}"

    @property
    def origin(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def link(self) -> str:
        return f"{self.origin}/?token={self.token}"


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    launch: Launch
    language: LanguageCode  # of a refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._answer(Request(scope)) or self.app)(scope, receive, with_headers)

    def _answer(self, request: Request) -> Response | None:
        """None lets the request through."""
        launch, headers, path = self.launch, request.headers, request.scope["path"]
        reads = request.method in ("GET", "HEAD")
        is_ours = (
            [f"http://{host}" for host in headers.getlist("host")] == [launch.origin]
            and headers.get("origin", launch.origin if reads else None) == launch.origin
            and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        )
        if (
            is_ours
            and reads
            and path == "/"
            and _is(request.query_params.get("token"), launch.token)
        ):
            entry = RedirectResponse(f"{launch.root}/", 303)
            entry.set_cookie(
                launch.name, launch.cookie, path=f"{launch.root}/", httponly=True, samesite="strict"
            )
            return entry
        is_inside = _is(path[: len(launch.root) + 1], f"{launch.root}/")
        if is_ours and is_inside and _is(request.cookies.get(launch.name), launch.cookie):
            return None
        with speaking(self.language):
            return PlainTextResponse(say("app.no_link"), 403)


def _is(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())
