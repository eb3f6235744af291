"""Asks another system over HTTP, within bounds of time and size.

A library's error or log line may quote the address or a header, so none of either gets out.
"""

import logging
import os
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpx

from itsc.schemas.errors import ItscError
from itsc.schemas.remote import Remote, is_loopback
from itsc.tasks.deadlines import within

CONNECT_SECONDS, CONNECT_RETRIES, MOST_REDIRECTS = 15, 2, 5
_THREAD = "itsc-exchange"


class NotTakenError(ItscError):
    """The request never got in, so it changed nothing on the server."""


class Reply(NamedTuple):
    status: int
    body: bytes
    is_framed: bool  # its end was marked, so that a broken connection would have been noticed


class Connection:
    def __init__(self, remote: Remote, client: httpx.Client, most_bytes: int) -> None:
        self._remote, self._client, self._most_bytes = remote, client, most_bytes

    def ask(self, method: str, url: str, **content: Any) -> Reply:
        """Raises ItscError unless the server answered in full, and accepted the token."""

        def work() -> Reply:
            return self._follow(self._client.build_request(method, url, **content))

        try:
            return within(self._remote.timeout, work, _THREAD)
        except Exception as error:
            failure = self._in_our_terms(error)
        raise failure

    def _follow(self, request: httpx.Request) -> Reply:
        for _ in range(MOST_REDIRECTS + 1):
            with closing(self._client.send(request, stream=True)) as response:
                if response.next_request is None:
                    return self._read(response)
            request = redirected(request, response.next_request)
        raise NotTakenError("exchange.redirected")

    def _read(self, response: httpx.Response) -> Reply:
        if response.status_code in (401, 403):
            status, variable = response.status_code, self._remote.token_env
            code = "exchange.token_refused" if variable else "exchange.token_wanted"
            raise NotTakenError(code, status=status, variable=variable)
        chunks, size = [], 0
        for chunk in response.iter_bytes():
            if (size := size + len(chunk)) > self._most_bytes:
                raise ItscError("exchange.too_large", megabytes=self._most_bytes / 1e6)
            chunks.append(chunk)
        is_framed = any(
            name in response.headers for name in ("Content-Length", "Transfer-Encoding")
        )
        return Reply(response.status_code, b"".join(chunks), is_framed)

    def _in_our_terms(self, error: Exception) -> ItscError:
        match error:
            case ItscError():
                return type(error)(error.message)
            case httpx.ConnectError() if _is_about_a_certificate(error):
                return NotTakenError("exchange.bad_certificate")
            case httpx.ConnectError() | httpx.ConnectTimeout() | httpx.ProxyError():
                return NotTakenError("exchange.unreachable")
            case httpx.TimeoutException() | TimeoutError():
                return ItscError("exchange.too_slow", seconds=self._remote.timeout)
            case httpx.TransportError() | httpx.DecodingError():
                return ItscError("exchange.cut_off")
        return NotTakenError("exchange.not_asked", kind=type(error).__name__)


@contextmanager
def connect(remote: Remote, scheme: str | None, most_bytes: int) -> Iterator[Connection]:
    """`scheme` is the word before the token in the Authorization header, if it goes there."""
    headers = {}
    if remote.username:
        login = f"{remote.username}:{token_of(remote)}".encode()
        headers["Authorization"] = f"Basic {b64encode(login).decode()}"
    elif remote.token_env and scheme:
        headers["Authorization"] = f"{scheme} {token_of(remote)}"
    timeout = httpx.Timeout(remote.timeout, connect=CONNECT_SECONDS)
    try:
        transport = httpx.HTTPTransport(retries=CONNECT_RETRIES, proxy=_proxy_for(remote.url or ""))
        client = httpx.Client(transport=transport, timeout=timeout, headers=headers)
    except Exception as error:
        raise NotTakenError("exchange.not_asked", kind=type(error).__name__) from None
    with client:
        yield Connection(remote, client, most_bytes)


def token_of(remote: Remote) -> str:
    token = os.environ.get(remote.token_env or "", "").strip()
    if not token:
        raise NotTakenError("exchange.variable_unset", variable=remote.token_env)
    if not token.isprintable() or not (token.isascii() or remote.username):
        raise NotTakenError("exchange.not_a_token", variable=remote.token_env)
    return token


def redirected(request: httpx.Request, onward: httpx.Request) -> httpx.Request:
    """The request to make next. Kobo sends a download on to a file store, which needs no token."""
    here, there = request.url, onward.url
    leaves = (here.scheme, here.host, here.port) != (there.scheme, there.host, there.port)
    is_downgrade = here.scheme == "https" and there.scheme != "https"
    # A body may hold the token, and means nothing once the method has changed.
    if is_downgrade or (request.method != "GET" and (leaves or onward.method != request.method)):
        raise NotTakenError("exchange.redirected")
    if leaves:
        for name in ("Authorization", "Cookie"):
            onward.headers.pop(name, None)
    return onward


def _proxy_for(address: str) -> str | None:
    """httpx looks for the system's proxy only if it is not asked to retry."""
    url = httpx.URL(address)
    if is_loopback(url.host) or proxy_bypass(url.host):
        return None
    proxy = getproxies().get(url.scheme)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _is_about_a_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


for _name in ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy"):
    logging.getLogger(_name).addFilter(lambda record: record.threadName != _THREAD)
