"""Fixtures for tests against a real search server, which `.ci/opensearch start` provides."""

import json
import os
import socket
import threading
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

VARIABLE = "EVENTSPIDER_TEST_ELASTICSEARCH"


def request(method, path, body=None, content_type="application/json"):
    """Status and JSON reply of a call straight to the server."""
    connection = HTTPConnection(urlsplit(os.environ[VARIABLE]).netloc, timeout=60)
    try:
        payload = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, payload or None, {"content-type": content_type})
        response = connection.getresponse()
        return response.status, json.loads(response.read())
    finally:
        connection.close()


@pytest.fixture
def elasticsearch_url():
    """The URL of a store that does not exist yet, and is deleted afterwards."""
    if not os.environ.get(VARIABLE):
        pytest.skip(f"no search server: set {VARIABLE}, as `.ci/opensearch start` prints it")
    prefix = f"test-{uuid4().hex[:12]}"
    yield f"{os.environ[VARIABLE].rstrip('/')}/{prefix}"
    for index in request("GET", f"/{prefix}-*/_alias")[1]:
        request("DELETE", f"/{index}")


class Gateway:
    """Stands before the search server, so that one test can have it down or overloaded while others use it.

    `intercept(method, path, headers, body)` may return a status and reply in place of the server's.
    """

    def __init__(self, store_url="", tls=None):
        self.intercept = lambda *request: None
        self._tls, self._port, self._sockets = tls, 0, []
        self.start()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._port}{urlsplit(store_url).path}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self._port), _Relay)
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self._server.gateway, self._port = self, self._server.server_port
        self._server.handle_error = lambda *_: None
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        """Refuse new connections and cut the open ones."""
        self._server.shutdown()
        self._server.server_close()
        while self._sockets:
            with suppress(OSError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)


class _Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.gateway._sockets.append(self.connection)

    def relay(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        answer = self.server.gateway.intercept(self.command, self.path, self.headers, body)
        content_type = self.headers.get("content-type", "application/json")
        status, reply = answer or request(self.command, self.path, body, content_type)
        payload = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass
