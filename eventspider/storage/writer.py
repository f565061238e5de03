"""Writing that outlasts a store's bad moments: what cannot be delivered waits on disk."""

from __future__ import annotations

import json
import logging
import os
import time
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from platformdirs import user_state_path

from eventspider.errors import EventspiderError
from eventspider.items import event_from_dict
from eventspider.records import Json, PageCopy, PageRecord, SavedReading
from eventspider.storage.backends.base import RowRejected, StoreUnavailable
from eventspider.storage.rows import key_of
from eventspider.storage.store import Store

logger = logging.getLogger(__name__)

_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 60.0


class Writer:
    """Writes batches to a store, or to its spool folder while the store is unavailable. For one thread at a time.

    Processes may share the folder: a batch that two of them deliver is stored once.
    """

    def __init__(self, store: Store, spool_dir: str | None = None) -> None:
        self.store = store
        root = spool_dir or os.environ.get("EVENTSPIDER_SPOOL_DIR") or user_state_path("eventspider") / "spool"
        self.folder = Path(root).expanduser() / key_of(store.name)
        self.spooled = 0
        self.rejected = 0
        """Pages so far that had to wait, and that the store refused for good."""
        self.trouble: StoreUnavailable | None = None
        """Why the latest try failed, if it did."""
        self._pause = _FIRST_PAUSE
        self._next_try = 0.0

    def write(self, records: Iterable[PageRecord]) -> None:
        """Deliver what waits, then these. If the store is broken for good, spool them and raise."""
        batch = list(records)
        try:
            if time.monotonic() >= self._next_try:
                self._deliver_spool()
                self._deliver(batch)
                batch, self.trouble, self._pause = [], None, _FIRST_PAUSE
        except StoreUnavailable as trouble:
            if not self.trouble:
                logger.warning("%s; pages wait in %s until it is back", trouble, self.folder)
            self.trouble, self._next_try = trouble, time.monotonic() + self._pause
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        finally:
            if batch:
                self._save(batch, "json")
                self.spooled += len(batch)

    def close(self) -> None:
        """Try once more, and raise `StoreUnavailable` if pages are still waiting."""
        self._next_try = 0.0
        self.write([])
        if self.trouble:
            raise StoreUnavailable(
                f"{self.trouble}; the next crawl or `eventspider consolidate` delivers the pages in {self.folder}"
            )

    def _deliver(self, batch: list[PageRecord]) -> None:
        try:
            self.store.write(batch)
        except RowRejected as reason:
            if len(batch) > 1:
                for record in batch:
                    self._deliver([record])
                return
            self.rejected += 1
            logger.error("%s; %r is set aside in %s", reason, batch[0].url, self._save(batch, "rejected"))

    def _deliver_spool(self) -> None:
        for path in sorted(self.folder.glob("*.json")):
            try:
                batch = _load(path)
            except FileNotFoundError:  # another process delivered it
                continue
            except (ValueError, TypeError, KeyError):
                logger.error("A damaged spool file is set aside as %s", path.replace(path.with_suffix(".rejected")))
                continue
            self._deliver(batch)
            path.unlink(missing_ok=True)

    def _save(self, batch: list[PageRecord], suffix: str) -> Path:
        draft = self.folder / f"{time.time_ns()}-{uuid4().hex[:8]}.part"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with draft.open("w", encoding="ascii") as file:
                json.dump([_values(record) for record in batch], file, default=datetime.isoformat)
                file.flush()
                os.fsync(file.fileno())
            return draft.replace(draft.with_suffix(f".{suffix}"))
        except OSError as error:
            cause = self.trouble or f"cannot use the store {self.store.name}"
            raise EventspiderError(f"{cause}, and cannot spool to {self.folder}: {error.strerror}") from None


def _values(record: PageRecord) -> Json:
    return asdict(replace(record, copy=None)) | {"copy": record.copy and record.copy.to_json()}


def _load(path: Path) -> list[PageRecord]:
    return [_record(values) for values in json.loads(path.read_bytes())]


def _record(values: Json) -> PageRecord:
    typed: Json = {
        "fetched_at": datetime.fromisoformat(values["fetched_at"]),
        "events": [event_from_dict(event) for event in values["events"]],
        "copy": PageCopy.from_json(values["copy"]) if values.get("copy") else None,
        "saved": SavedReading(**values["saved"]) if values.get("saved") else None,
    }
    return PageRecord(**values | typed)
