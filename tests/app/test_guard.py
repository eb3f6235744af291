"""A request without the link, from another origin or under another name gets nothing."""

import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx
import pytest

from itsc.app.routes import SCREENS
from itsc.readers.formats.limits import FILE_BYTES

ROWS = b"person_id,screened_on,score\nA,2025-03-02,5\n"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Caller:
    """Has opened the link, and can leave out or change what a browser would send."""

    def __init__(self, server):
        self.launch = launch = server.launch
        self.client = httpx.Client(base_url=launch.origin, trust_env=False, timeout=60)
        self.entry = self.client.get(launch.link)
        self.client.cookies.clear()
        self.at = f"{launch.root}/{server.desks.latest.key}"
        self.usual = {"cookie": f"{launch.name}={launch.cookie}", "origin": launch.origin}

    def send(self, method, path, headers=(), **content):
        sent = {name: value for name, value in (self.usual | dict(headers)).items() if value}
        return self.client.request(method, path, headers=sent, **content)

    def by_hand(self, name, length=None, end="\r\n--b--\r\n"):
        """An upload that may stop short of its stated length. Gives the open connection."""
        part = "--b\r\nContent-Disposition: form-data; name="
        body = f'{part}"do"\r\n\r\nadd\r\n{part}"files"; filename="{name}"\r\n\r\n'
        body = body.encode() + ROWS + end.encode()
        headers = self.usual | {
            "host": f"127.0.0.1:{self.launch.port}",
            "content-type": "multipart/form-data; boundary=b",
            "content-length": length or len(body),
            "connection": "close",
        }
        lines = [f"POST {self.at}/files HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items())]
        connection = socket.create_connection(("127.0.0.1", self.launch.port), timeout=60)
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
        return connection


@pytest.fixture
def caller(serve, folder):
    caller = Caller(serve(folder))
    yield caller
    caller.client.close()


def answer(connection):
    with connection, connection.makefile(encoding="utf-8") as stream:
        return stream.read()


def test_strangers_get_nothing_and_change_nothing(caller, folder):
    launch, before = caller.launch, snapshot(folder)
    strangers = [
        {"cookie": None},
        {"cookie": f"{launch.name}=é".encode()},
        {"cookie": f"{launch.name}={launch.token}"},
        {"origin": "http://example.org"},
        {"origin": f"http://127.0.0.1:{launch.port + 1}"},
        {"origin": "null"},
        {"origin": None, "sec-fetch-site": "same-site"},
        {"host": f"example.org:{launch.port}"},
        {"host": f"example.org:{launch.port}", "origin": f"http://example.org:{launch.port}"},
        {"host": f"localhost:{launch.port}", "origin": None},
    ]
    reads = [f"{caller.at}/{name}" for name in (*SCREENS, "progress")]
    reads += ["/", "/?token=", f"{launch.root}/", f"{launch.root}/static/style.css"]
    withdrawal = {"data": {"do": "withdraw", "file": "lab.csv"}}
    upload = {"data": {"do": "add"}, "files": {"files": ("new.csv", ROWS)}}
    answers = [caller.send("GET", path, headers) for path in reads for headers in strangers]
    answers += [caller.send("GET", launch.link, headers) for headers in strangers[3:]]
    answers += [
        caller.send("POST", f"{caller.at}/files", headers, **content)
        for content in (withdrawal, upload)
        for headers in [*strangers, {"origin": None}]
    ]
    assert {(each.status_code, each.text[:24]) for each in answers} == {
        (403, "This page needs the link")
    }
    assert not any("set-cookie" in each.headers for each in answers)
    assert snapshot(folder) == before
    # The same requests work for the browser that has the link.
    assert "25030007" in caller.send("GET", f"{caller.at}/fix").text
    assert caller.send("POST", f"{caller.at}/keep", data={"do": "back_up"}).status_code == 303
    assert snapshot(folder) != before


def test_the_cookie_and_the_headers(caller):
    cookie = caller.entry.headers["set-cookie"].lower().split("; ")
    assert {"httponly", "samesite=strict", f"path={caller.launch.root}/"} <= set(cookie)
    assert caller.launch.token not in caller.entry.headers["location"]
    paths = [f"{caller.at}/{name}" for name in ("start", "report", "report?as=pdf", "nowhere")]
    page, report, *others = (caller.send("GET", path) for path in paths)
    assert {each.headers["cache-control"] for each in (page, report, *others)} == {"no-store"}
    assert "unsafe" not in page.headers["content-security-policy"]
    assert report.headers["content-security-policy"].startswith("sandbox allow-scripts")
    for path in ("report?as=../programme.toml", "backup?name=../itsc.duckdb", "match?file=../x"):
        assert "banner bad" in caller.send("GET", f"{caller.at}/{path}").text


def test_it_listens_on_loopback_alone(serve, folder):
    assert serve(folder).listener.getsockname()[0] == "127.0.0.1"


def test_another_local_site_gains_nothing_and_two_apps_get_along(serve, visit, folder):
    first, second, heard = serve(folder), serve(None), []
    officer = visit(first.launch.link)
    officer.tab.wait_for_selector(".headline")
    page = officer.tab.url.replace("decide", "fix")

    class Neighbour(BaseHTTPRequestHandler):
        """Even told a page's address, it can neither read that nor post to it."""

        def do_GET(self):
            heard.append(self.headers["Cookie"])
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Set-Cookie", "itsc=theirs; Path=/")
            self.end_headers()
            fields = "<input name=do value=withdraw><input name=file value=lab.csv>"
            self.wfile.write(f"<form method=post action={page}>{fields}<button>".encode())

        def log_message(self, *_):
            pass

    other, before = officer.tab.context.new_page(), snapshot(folder)
    other.goto(second.launch.link)
    with HTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        Thread(target=neighbour.serve_forever, args=(0.05,), daemon=True).start()
        other.goto(f"http://127.0.0.1:{neighbour.server_port}/")
        with other.expect_navigation() as posted:
            other.click("button")
        neighbour.shutdown()
    assert posted.value.status == 403
    assert heard[0] is None
    assert snapshot(folder) == before
    officer.go("Fix")
    assert "25030007" in officer.text


def test_uploads_stay_inside_the_inbox_and_the_limits(caller, folder):
    before = snapshot(folder.parent)
    # Each is refused while the rest of a large file is still to come.
    for name in ("../x.csv", "..\\\\x.csv", "x.csv:y", "NUL.csv", "x.csv.", "~$x.xlsx", ".x.csv"):
        assert "Nothing was added" in answer(caller.by_hand(name, FILE_BYTES))
    assert "more than 1,000 MB" in answer(caller.by_hand("x.csv", 2 * FILE_BYTES))
    assert "did not arrive whole" in answer(caller.by_hand("x.csv", end=""))
    caller.by_hand("x.csv", 10_000).close()
    unmeasured = caller.send("POST", f"{caller.at}/files", content=iter([b"do=run"]))
    assert "did not arrive whole" in unmeasured.text
    after = snapshot(folder.parent)
    assert {path: after[path] for path in after if path.suffix != ".lock"} == {
        path: before[path] for path in before if path.suffix != ".lock"
    }
