"""Servers on loopback that answer as DHIS2 and the form servers are documented to.

DHIS2's answers follow dhis2-docs (web-api/data.md) and the samples in dhis2-android-sdk.
"""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

TOKEN = "d2p_S3CRETT0KEN"


def whole(body, status=200, **headers):
    body = body.encode() if isinstance(body, str) else body
    return raw(body, status, **{"Content-Length": len(body), **headers})


def raw(body, status=200, **headers):
    """With no length given, the answer ends when the connection does."""
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} X\r\nConnection: close\r\n{head}\r\n".encode() + body


class Server:
    """`answer` is the bytes of a reply, or a function from a request to them or to their pieces."""

    def __init__(self, answer=b""):
        self.answer, self.requests, self.stopped = answer, [], Event()
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                target = urlsplit(self.path)
                request = SimpleNamespace(
                    method=self.command,
                    path=target.path,
                    query=dict(parse_qsl(target.query)),
                    headers=self.headers,
                    body=self.rfile.read(int(self.headers["Content-Length"] or 0)).decode(),
                )
                server.requests.append(request)
                reply = server.answer(request) if callable(server.answer) else server.answer
                with suppress(OSError):
                    for piece in [reply] if isinstance(reply, bytes) else reply:
                        self.wfile.write(piece)

            do_POST = do_GET  # noqa: N815

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()

    def dripping(self, start, drop=b"x", pause=0.02):
        """An answer that never ends."""

        def answer(_):
            yield start
            while not self.stopped.wait(pause):
                yield drop

        return answer

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self.http.shutdown()
        self.http.server_close()


class Dhis2(Server):
    """`style` is "wrapped"; "bare", with no codes or positions; or "strict": all or none."""

    def __init__(self, units=("ouNorth", "ouSouth")):
        super().__init__(self.import_values)
        self.units, self.locked, self.token, self.style = set(units), set(), TOKEN, "wrapped"
        self.stored = {}

    def received(self):
        """The values posted since this was last asked."""
        requests, self.requests = self.requests, []
        return [value for each in requests for value in json.loads(each.body)["dataValues"]]

    def import_values(self, request):
        if request.headers["Authorization"] != f"ApiToken {self.token}":
            return whole(json.dumps({"httpStatusCode": 401, "status": "ERROR"}), 401)
        if (request.method, request.path) != ("POST", "/dhis/api/dataValueSets"):
            return whole("<html>Not found</html>", 404)
        if request.headers["Content-Type"] != "application/json":
            return whole("", 415)
        body = json.loads(request.body)
        assert body["dataSet"] == "dsCascade"
        good, faults = {}, {}
        for index, value in enumerate(body["dataValues"]):
            if value["orgUnit"] not in self.units:
                faults.setdefault(("E7612", value["orgUnit"]), []).append(index)
            elif value["period"] in self.locked:
                faults.setdefault(("E7640", value["period"]), []).append(index)
            else:
                key = ("dataElement", "period", "orgUnit", "categoryOptionCombo")
                assert isinstance(value["value"], str)
                good[tuple(map(value.get, key))] = int(value["value"])
        if faults and self.style == "strict":
            refusal = {"status": "ERROR", "errorCode": "E8022", "message": f"No: {self.token}"}
            return whole(json.dumps(refusal), 409)
        changed = sum(self.stored.get(key) != value for key, value in good.items())
        if request.query.get("dryRun") != "true":
            self.stored |= good
        conflicts = [
            {"object": about, "value": "Valeur refusée"}
            | ({} if self.style == "bare" else {"errorCode": code, "indexes": indexes})
            for (code, about), indexes in faults.items()
        ]
        ignored = len(body["dataValues"]) - changed
        return self._summary("WARNING" if faults else "SUCCESS", changed, conflicts, ignored)

    def _summary(self, status, imported, conflicts, ignored=0):
        summary = {
            "responseType": "ImportSummary",
            "status": status,
            "importCount": {"imported": imported, "updated": 0, "ignored": ignored, "deleted": 0},
            "conflicts": conflicts,
            "dataSetComplete": "false",
        }
        code = 409 if conflicts else 200
        wrapped = {
            "httpStatusCode": code,
            "status": status if conflicts else "OK",
            "response": summary,
        }
        return whole(json.dumps(summary if self.style == "bare" else wrapped), code)
