"""A stand-in for an OpenAI-compatible chat endpoint, on loopback."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.site import in_days


@dataclass
class Raw:
    """A response as it is. With `pause`, the body comes a byte at a time."""

    body: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    pause: float = 0


def completion(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Raw(json.dumps({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}).encode())


def answer(rows, place="Main Hall", time="19:30", more=False):
    """The text of an answer that gives rows of `support.hall`."""
    events = [{"title": title, "date": str(in_days(ahead)), "time": time, "place": place} for title, ahead, _ in rows]
    return json.dumps({"events": events, "more": more})


class ChatEndpoint:
    """`reply` is an answer's text, a `Raw`, or a function from the page's URL to one."""

    def __init__(self, reply=""):
        self.reply = reply
        self.requests = []
        self.headers = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    @property
    def pages(self):
        return [json.loads(request["messages"][-1]["content"]) for request in self.requests]

    @property
    def asked(self):
        return [page["url"] for page in self.pages]

    def settings(self, **more):
        values = {"URL": self.url, "MODEL": "stand-in"} | more
        return {f"EVENTSPIDER_TEACHER_{name}": str(value) for name, value in values.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        endpoint = self.server.endpoint
        endpoint.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        endpoint.headers.append(self.headers)
        reply = endpoint.reply(endpoint.asked[-1]) if callable(endpoint.reply) else endpoint.reply
        reply = reply if isinstance(reply, Raw) else completion(reply)
        self.send_response(reply.status if self.path == "/v1/chat/completions" else 404)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            for piece in [bytes([byte]) for byte in reply.body] if reply.pause else [reply.body]:
                self.wfile.write(piece)
                time.sleep(reply.pause)

    def log_message(self, *args):
        pass
