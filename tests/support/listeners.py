"""A mail server and a webhook on loopback, which keep what they are sent."""

import json
import re
import socket
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from aiosmtpd.controller import Controller

HOST = "127.0.0.1"


def key_in(text):
    return re.search(r"^Key: (.*?)\s*\Z", text, re.MULTILINE)[1]


class Webhook:
    def __init__(self):
        self.received = []
        self.refuses = lambda path, message: False
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                refused = hook.refuses(self.path[1:], message)
                if not refused:
                    hook.received.append({"path": self.path[1:], **message})
                self.send_response(500 if refused else 200)
                self.end_headers()

            def log_message(self, *_):
                pass

        self.server = HTTPServer((HOST, 0), Handler)
        Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, path="hook"):
        return f"json://{HOST}:{self.server.server_port}/{path}"

    def keys(self, path="hook"):
        return [key_in(each["message"]) for each in self.received if each["path"] == path]

    def kinds(self, path="hook"):
        return [key.partition(":")[0] for key in self.keys(path)]

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


class Mail:
    """Down until it is started."""

    def __init__(self):
        self.received = []
        self.closed = set()
        self.controller = None
        # Bound but not listening, so that connections are refused and nobody else takes the port.
        self.held = socket.socket()
        self.held.bind((HOST, 0))
        self.port = self.held.getsockname()[1]

    def start(self):
        self.held.close()
        self.controller = Controller(self, HOST, self.port, server_hostname=HOST, ready_timeout=60)
        self.controller.start()

    def url(self, to="manager@example.org"):
        return f"mailto://{HOST}:{self.port}?from=itsc@example.org&to={to}"

    def keys(self, to="manager@example.org"):
        own = [mail for mail in self.received if mail["To"] == to]
        return [key_in(mail.get_body(["plain"]).get_content()) for mail in own]

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.closed & set(envelope.rcpt_tos):
            return "550 No such mailbox"
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def stop(self):
        self.held.close()
        if self.controller:
            self.controller.stop()
