"""Pages and events as the rows that a backend keeps."""

from __future__ import annotations

import sys
from dataclasses import asdict, fields
from datetime import UTC, datetime
from hashlib import blake2b
from operator import attrgetter

from eventspider.items import Event, Location, Price, event_from_dict
from eventspider.records import Json, PageRecord

_NAMES = {kind: tuple(field.name for field in fields(kind)) for kind in (Event, Location, Price)}
_GETTERS = {kind: attrgetter(*names) for kind, names in _NAMES.items()}
_SHARED_TEXTS = ("start", "end", "timezone", "status", "category", "method", "source_url", "first_seen", "last_seen")
"""The fields whose values many events have in common, and of which one copy is kept."""


def key_of(*parts: str) -> str:
    """A key of fixed length, which a URL is not."""
    return blake2b("\n".join(parts).encode("utf-8", "replace"), digest_size=12).hexdigest()


def stamp(moment: datetime) -> str:
    """ISO 8601 in UTC, so that text order is time order. A moment without a zone is taken as UTC."""
    return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat(timespec="seconds")


def exact_stamp(moment: datetime) -> str:
    """Like `stamp`, for what may happen several times in a second."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def pack(event: Event) -> Json:
    """Like `Event.to_dict`, but without absent values, and several times faster."""
    values = _present(event)
    if event.location:
        values["location"] = _present(event.location)
    if event.price:
        values["price"] = _present(event.price)
    if event.exceptions:
        values["exceptions"] = asdict(event.exceptions)
    return values


def unpack(row: Json) -> Event:
    """The event in a row that may have other fields too."""
    values = {name: row[name] for name in _NAMES[Event] if name in row}
    for name in _SHARED_TEXTS:
        if values.get(name):
            values[name] = sys.intern(values[name])
    return event_from_dict(values)


def _present(item: Event | Location | Price) -> Json:
    pairs = zip(_NAMES[type(item)], _GETTERS[type(item)](item), strict=True)
    return {name: value for name, value in pairs if value is not None}


def page_record(row: Json) -> PageRecord:
    return PageRecord(
        url=row["url"],
        fetched_at=datetime.fromisoformat(row["fetched_at"]),
        site=row["site"],
        kind=row["kind"],
        template=row["template"],
        votes=row["votes"],
        wrapper=row["wrapper"],
    )
