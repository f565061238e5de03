"""Serving the desk on loopback."""

from __future__ import annotations

import logging
import socket

from waitress import create_server

from eventspider.desk.app import create_app
from eventspider.desk.guard import Guard
from eventspider.desk.state import Desk
from eventspider.errors import EventspiderError

_HOST = "127.0.0.1"
_THREADS = 6
_MAX_REQUEST_BYTES = 500_000


class DeskServer:
    """Listens at once, on any free port if `port` is 0. Raises `EventspiderError`."""

    def __init__(self, desk: Desk, port: int = 0) -> None:
        try:
            listener = socket.create_server((_HOST, port))
        except OSError as error:
            raise EventspiderError(f"cannot listen on port {port}: {error.strerror}. Choose another --port") from None
        guard = Guard(create_app(desk))
        self.address = host, port = listener.getsockname()
        origin = f"http://{host}:{port}"
        self.url = f"{origin}/{guard.token}/"
        self.single_use_url = f"{origin}/{guard.single_use_token}/"
        """For a browser's command line, which the computer's other users can read."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request waits
        self._server = create_server(
            guard, sockets=[listener], threads=_THREADS, max_request_body_size=_MAX_REQUEST_BYTES
        )

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()

    def close(self) -> None:
        self._server.close()
