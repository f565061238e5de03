"""Consolidated events as rows that can be searched, and the searches."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from eventspider.consolidation.text import fold
from eventspider.consolidation.venues import city_key
from eventspider.items import Event, Location
from eventspider.records import Json
from eventspider.storage.backend import Condition
from eventspider.storage.rows import pack, stamp

Listing = Literal["listed", "vanished", "hidden"]

_NEVER = date.max.isoformat()
_UNTIL = re.compile(r"UNTIL=(\d{8})")
_SEARCHED_CHARACTERS = 5_000


@dataclass(frozen=True, kw_only=True)
class Query:
    """Which events to list. A recurring event is taken to last from its start to the end of its rule."""

    start: date | None = None
    end: date | None = None
    """Events that overlap the days from `start` to `end`."""
    city: str | None = None
    category: str | None = None
    search: str | None = None
    """Each word must occur in the title, description or place, whatever its case and accents."""
    new_since: datetime | None = None
    hidden: bool = False
    vanished: bool = False
    """Whether to include these too."""

    def conditions(self) -> list[Condition]:
        listings = ["listed"] + ["hidden"] * self.hidden + ["vanished"] * self.vanished
        words = fold(self.search or "")
        wanted: list[Condition] = [
            ("listing", "in", listings),
            ("last_day", ">=", self.start and self.start.isoformat()),
            ("day", "<=", self.end and self.end.isoformat()),
            ("city", "=", city_key(self.city) if self.city else None),
            ("category", "=", self.category or None),
            ("first_seen", ">=", self.new_since and stamp(self.new_since)),
            *(("words", "contains", word) for word in words),
        ]
        if self.search and self.search.strip() and not words:  # only punctuation, which is not kept
            wanted.append(("listing", "in", []))
        return [condition for condition in wanted if condition[2] is not None]


def event_row(event: Event, cluster_day: str, sightings: list[str], listing: Listing) -> Json:
    place = event.location or Location()
    searched = (event.title, place.name, place.address, place.city, (event.description or "")[:_SEARCHED_CHARACTERS])
    row = pack(event)
    row.update(
        key=event.id,
        cluster_day=cluster_day,  # differs from `day` once a fix moves the event
        sightings=sightings,
        listing=listing,
        day=event.start[:10],
        last_day=last_day(event),
        start_utc=_start_utc(event.start),
        city=city_key(place.city) or None,
        words=" ".join(dict.fromkeys(fold(" ".join(filter(None, searched))))),
    )
    if place.lat is not None and place.lon is not None and abs(place.lat) <= 90 and abs(place.lon) <= 180:
        row["point"] = {"lat": place.lat, "lon": place.lon}
    return row


def last_day(event: Event) -> str:
    """The last day on which the event may still be going on."""
    first = event.start[:10]
    last = max(first, (event.end or "")[:10])
    if not event.recurrence:
        return last
    until = _UNTIL.search(event.recurrence)
    try:  # UNTIL may be in UTC, and the last occurrence has a length of its own
        length = date.fromisoformat(last) - date.fromisoformat(first) + timedelta(days=1)
        return max(last, (date.fromisoformat(until[1]) + length).isoformat()) if until else _NEVER
    except (ValueError, OverflowError):
        return _NEVER


def _start_utc(start: str) -> str | None:
    try:
        return datetime.fromisoformat(start).astimezone(UTC).isoformat() if start[19:] else None
    except (ValueError, OverflowError):
        return None
