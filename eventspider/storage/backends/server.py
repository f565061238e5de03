"""REST calls to Elasticsearch or OpenSearch, with back-off, and errors that name their cause but no secret."""

from __future__ import annotations

import json
import logging
import re
import ssl
import time
from base64 import b64encode
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.base import RowRejected, StoreUnavailable

try:
    from elastic_transport import ConnectionTimeout, NodeConfig, TextSerializer, TlsError, Transport, TransportError
except ImportError:
    raise EventspiderError("an Elasticsearch store needs eventspider's `elasticsearch` extra") from None

PAUSES = (0.25, 0.5, 1.0, 2.0)
"""The seconds between the tries of one call."""
_TIMEOUT_SECONDS = 30
_BULK_BYTES = 4_000_000

# It logs every request, and a traceback for every failed try.
logging.getLogger("elastic_transport").setLevel(logging.ERROR)


class _TooLarge(RowRejected):
    """The answer 413."""


@dataclass(frozen=True, repr=False)
class ServerUrl:
    """A URL, taken apart."""

    scheme: str
    host: str
    port: int
    path: str
    authorization: str | None

    @classmethod
    def parse(cls, url: str, api_key: str | None = None) -> ServerUrl:
        try:
            parts = urlsplit(url)
            port = parts.port or (443 if parts.scheme == "https" else 80)
            if parts.scheme not in ("http", "https") or not parts.hostname or "@" in url.partition(parts.netloc)[2]:
                raise ValueError
        except ValueError:
            raise EventspiderError(
                "the URL is not like https://user:password@host:9200; in a password, write / ? # as %2F %3F %23"
            ) from None
        authorization = None
        if api_key:
            if not re.fullmatch(r"[!-~]+", api_key.strip()):
                raise EventspiderError("the API key has characters that no key has: give its encoded form")
            authorization = f"ApiKey {api_key.strip()}"
        elif parts.username:
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            authorization = f"Basic {b64encode(login.encode()).decode()}"
        return cls(parts.scheme, parts.hostname, port, parts.path.strip("/"), authorization)

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"


class Server:
    """Only the client's transport is used, because its high-level calls refuse OpenSearch."""

    def __init__(self, address: ServerUrl, ca_file: str | None = None) -> None:
        self.name = address.origin
        self._headers = {"accept": "application/json"}
        if address.authorization:
            self._headers["authorization"] = address.authorization
        ca_file = str(Path(ca_file).expanduser()) if ca_file and address.scheme == "https" else None
        if ca_file and not Path(ca_file).is_file():
            raise EventspiderError(f"the CA file {ca_file} does not exist")
        try:
            node = NodeConfig(address.scheme, address.host, address.port, ca_certs=ca_file)
            self._transport = Transport(
                [node], max_retries=0, retry_on_status=(), serializers={"multipart/form-data": TextSerializer()}
            )
        except (ValueError, OSError):
            raise EventspiderError(f"cannot connect to {self.name}: the host or the CA file is not valid") from None

    def call(self, method: str, path: str, body: Json | None = None, *, allow: Container[int] = ()) -> Json | None:
        """The reply, or None if its status is one of `allow`."""
        return self.send(method, path, body and json.dumps(body).encode(), allow=allow)

    def fetch(self, method: str, path: str, body: Json | None = None) -> Json:
        return self.call(method, path, body) or {}

    def bulk(self, actions: list[bytes]) -> None:
        """Run actions, each given as its NDJSON lines, and check every one's result."""
        for chunk in _chunks(actions):
            self._bulk_in_parts(chunk)

    def _bulk_in_parts(self, actions: list[bytes]) -> None:
        """A server or proxy may take less in one request than is usual."""
        try:
            self._bulk(actions)
        except _TooLarge:
            if len(actions) == 1:
                raise
            self._bulk_in_parts(actions[: len(actions) // 2])
            self._bulk_in_parts(actions[len(actions) // 2 :])

    def _bulk(self, actions: list[bytes]) -> None:
        for _ in _tries():
            headers = {"content-type": "application/x-ndjson"}
            reply = self.send("POST", "/_bulk?refresh=true&require_alias=true", b"".join(actions), headers=headers)
            results = [next(iter(item.values())) for item in (reply or {})["items"]]
            failed = [(action, result) for action, result in zip(actions, results, strict=True) if "error" in result]
            errors = [self._error(result["status"], result, RowRejected) for _, result in failed]
            if lasting := [error for error in errors if not isinstance(error, StoreUnavailable)]:
                raise lasting[0]
            actions = [action for action, _ in failed]
            if not actions:
                return
        raise errors[0]

    def send(
        self,
        method: str,
        path: str,
        body: Any,
        *,
        allow: Container[int] = (),
        headers: dict[str, str] | None = None,
    ) -> Json | None:
        headers = self._headers | ({"content-type": "application/json"} if body else {}) | (headers or {})
        for _ in _tries():
            try:
                meta, reply = self._transport.perform_request(
                    method, path, body=body, headers=headers, request_timeout=_TIMEOUT_SECONDS
                )
            except ConnectionTimeout:
                raise StoreUnavailable(f"{self.name} does not answer within {_TIMEOUT_SECONDS} seconds") from None
            except TransportError as cause:
                if isinstance(cause, TlsError) and not _was_cut_off(cause):
                    raise EventspiderError(
                        f"no trusted TLS connection to {self.name}: check the scheme, and EVENTSPIDER_STORE_CA_FILE"
                    ) from None
                error: EventspiderError = StoreUnavailable(f"cannot reach the server at {self.name}")
                continue
            if meta.status in allow:
                return None
            if meta.status < 300 and isinstance(reply, dict):
                return reply
            error = self._error(meta.status, reply, EventspiderError)
            if not isinstance(error, StoreUnavailable):
                break
        raise error

    def close(self) -> None:
        self._transport.close()

    def _error(self, status: int, reply: Any, bad_request: type[EventspiderError]) -> EventspiderError:
        detail = reply.get("error") if isinstance(reply, dict) else None
        reason = " ".join(str(detail.get("reason") if isinstance(detail, dict) else detail or "").split())[:300]
        if status == 401:
            return EventspiderError(f"{self.name} needs a valid API key, or user and password")
        if status == 413:
            return _TooLarge(f"{self.name} answers 413: the request is larger than the server or its proxy takes")
        if status == 429 or status >= 500:
            cause = "the disk is full" if "disk usage" in reason else reason or "it is overloaded or starting"
            return StoreUnavailable(f"{self.name} answers {status}: {cause}")
        if "blocked by" in reason:
            return EventspiderError(f"the store at {self.name} is read-only: {reason}")
        kind = bad_request if status == 400 else EventspiderError
        return kind(f"{self.name} answers {status}: {reason or 'it is not the server that was expected'}")


def _was_cut_off(error: TlsError) -> bool:
    """Whether the connection was only closed, as by a server that is restarting behind a proxy."""
    causes = [error.__cause__, *getattr(error.__cause__, "args", ())]
    return any(isinstance(cause, ssl.SSLEOFError | ssl.SSLZeroReturnError | ssl.SSLSyscallError) for cause in causes)


def _tries() -> Iterator[None]:
    yield
    for pause in PAUSES:
        time.sleep(pause)
        yield


def _chunks(actions: list[bytes]) -> Iterator[list[bytes]]:
    start = size = 0
    for end, action in enumerate(actions, 1):
        size += len(action)
        if size >= _BULK_BYTES or end == len(actions):
            yield actions[start:end]
            start, size = end, 0
