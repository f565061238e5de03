"""The readings that crawls save, so that an unchanged page need not be read again."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

from eventspider.records import SavedReading
from eventspider.storage.backends.base import Backend
from eventspider.storage.copies import has_copy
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
    """It comes back as expired if the store no longer has the copy that was made with it."""
    key = key_of(url)
    row = backend.get("readings", [key]).get(key)
    if row is None:
        return None
    reading = SavedReading(**row["reading"])
    is_whole = not reading.copy_digest or has_copy(backend, key, reading.copy_digest)
    return reading if is_whole else replace(reading, expires=reading.saved_at)


def expire_readings(backend: Backend) -> None:
    if expired := backend.distinct("readings", "key", ("expires", "<=", stamp(datetime.now(UTC) - _KEPT))):
        backend.delete("readings", expired)
