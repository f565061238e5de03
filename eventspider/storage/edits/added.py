"""Events added by hand. They are kept apart from the sightings, but consolidated like them."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from uuid import uuid4

from eventspider.consolidation.sighting import MANUAL_SITE
from eventspider.items import Event, day_of, event_from_dict
from eventspider.records import Json, PageRecord, id_of
from eventspider.storage.backends.base import Backend
from eventspider.storage.fixes.fields import apply_fix, checked, parse_fields
from eventspider.storage.lifecycle.sightings import sighting_row
from eventspider.storage.rows import pack, stamp


def event_from_texts(fields: Mapping[str, str]) -> Event:
    """The fields are those that can be fixed, as a user types them. Raises `EventspiderError`."""
    values = parse_fields({"title": "", "start": "", **fields})
    return checked(apply_fix(Event(title=values["title"], start=values["start"]), values))


def added_row(event: Event) -> Json:
    key, now = id_of(uuid4().hex), stamp(datetime.now(UTC))
    values = pack(event) | {"id": key, "method": "manual", "confidence": 1.0, "first_seen": now}
    return {"key": key, "day": day_of(event.start), "order": time.time_ns() // 1000, "event": values}


def sightings_of_day(backend: Backend, day: str) -> list[Json]:
    """The rows of the day's sightings and added events."""
    added = backend.find("added_events", ("day", "=", day))
    return [*backend.find("sightings", ("day", "=", day)), *_as_sightings(added)]


def sightings_by_key(backend: Backend, keys: Iterable[str]) -> dict[str, Json]:
    """The rows of these sightings and added events."""
    keys = set(keys)
    rows = backend.get("sightings", keys)
    added = backend.get("added_events", keys - rows.keys()).values()
    return rows | {row["key"]: row for row in _as_sightings(added)}


def _as_sightings(rows: Iterable[Json]) -> Iterator[Json]:
    for row in rows:
        record = PageRecord(url="", site=MANUAL_SITE, fetched_at=datetime.fromisoformat(row["event"]["first_seen"]))
        yield sighting_row(record, row["key"], event_from_dict(row["event"]), None) | {"order": row["order"]}
