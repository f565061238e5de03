"""The readings that crawls save, so that an unchanged page need not be read again."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

from eventspider.records import SavedReading
from eventspider.storage.backends.base import Backend
from eventspider.storage.copies import copy_digest
from eventspider.storage.rows import key_of, stamp
from eventspider.text.urls import host_of

_KEPT = timedelta(days=30)
"""After it has expired. It still tells whether its server's validators can be trusted."""


def save_readings(backend: Backend, readings: Iterable[SavedReading]) -> None:
    rows = (
        {
            "key": key_of(one.url),
            "site": one.site,
            "host": host_of(one.url),
            "expires": one.expires,
            "reading": asdict(one),
        }
        for one in readings
    )
    backend.put("readings", rows)


def find_reading(backend: Backend, url: str) -> SavedReading | None:
    """It comes back as expired if another reading has since replaced, removed or added the page's copy."""
    key = key_of(url)
    row = backend.get("readings", [key]).get(key)
    if row is None:
        return None
    reading = SavedReading(**row["reading"])
    return reading if reading.copy_digest == copy_digest(backend, key) else replace(reading, expires=reading.saved_at)


def expire_readings(backend: Backend) -> None:
    if expired := backend.distinct("readings", "key", ("expires", "<=", stamp(datetime.now(UTC) - _KEPT))):
        backend.delete("readings", expired)
