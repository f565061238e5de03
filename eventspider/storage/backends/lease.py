"""The lock of a store in Elasticsearch: a document that says who holds it, and until when."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from eventspider.errors import EventspiderError
from eventspider.storage.backends.base import StoreUnavailable
from eventspider.storage.backends.server import Server

LEASE_SECONDS = 30.0
"""How long the lock outlives a worker that died with it."""
_RENEWALS_PER_LEASE = 4
_POLL_SECONDS = 0.25


class Lease:
    def __init__(self, server: Server, path: str) -> None:
        self._server = server
        self._path = path
        self._holder = uuid4().hex

    @contextmanager
    def hold(self, wait: bool) -> Iterator[bool]:
        """Gives False if another worker holds it and `wait` is off."""
        while not self._take(LEASE_SECONDS):
            if not wait:
                yield False
                return
            time.sleep(_POLL_SECONDS)
        done = threading.Event()
        renewer = threading.Thread(target=self._renew_until, args=(done,), daemon=True)
        renewer.start()
        try:
            yield True
        finally:
            done.set()
            renewer.join()
            with suppress(StoreUnavailable):  # then it runs out by itself
                self._take(0)

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(LEASE_SECONDS / _RENEWALS_PER_LEASE):
            with suppress(EventspiderError):
                self._take(LEASE_SECONDS)

    def _take(self, seconds: float) -> bool:
        """Hold it for so long from now; 0 releases it. The document changes only if nobody changed it meanwhile."""
        current = self._server.call("GET", self._path, allow=[404])
        if current is None:
            condition = "op_type=create"
        elif current["_source"]["holder"] != self._holder and current["_source"]["until"] > time.time():
            return False
        else:
            condition = f"if_seq_no={current['_seq_no']}&if_primary_term={current['_primary_term']}"
        lease = {"holder": self._holder, "until": time.time() + seconds if seconds else 0}
        return self._server.call("PUT", f"{self._path}?{condition}&require_alias=true", lease, allow=[409]) is not None
