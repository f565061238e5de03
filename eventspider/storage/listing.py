"""Consolidated events as rows that can be searched, and the searches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from heapq import merge
from operator import itemgetter
from typing import Literal

from eventspider.consolidation.venues import city_key
from eventspider.items import Event, Location, day_of, offset_of
from eventspider.records import Json
from eventspider.recurrence.occurrences import YEAR, earliest_day, final_day, occurrences
from eventspider.storage.backends.base import Backend, Condition, batches
from eventspider.storage.rows import pack, stamp, unpack
from eventspider.text.normalize import words as words_of
from eventspider.text.urls import site_of

Listing = Literal["listed", "vanished", "hidden", "excluded", "joined"]
"""An event is `excluded` by the rules of its sources, or `joined` if it is listed as part of another."""

_DAYS_BACK = timedelta(days=31)
_SEARCHED_CHARACTERS = 5_000
_KEYS_AT_ONCE = 20_000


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
    site: str | None = None
    """One of those that list it."""
    min_confidence: float = 0.0
    max_confidence: float = 1.0
    listed: bool = True
    excluded: bool = False
    hidden: bool = False
    vanished: bool = False
    """Whether to include these."""

    def conditions(self) -> list[Condition]:
        included = {"listed": self.listed, "excluded": self.excluded, "hidden": self.hidden, "vanished": self.vanished}
        listings = [listing for listing, is_included in included.items() if is_included]
        words = words_of(self.search or "")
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

    def admits(self, row: Json) -> bool:
        """Whether the row meets what `conditions` cannot ask of every store format."""
        if not self.min_confidence <= row["confidence"] <= self.max_confidence:
            return False
        return not self.site or self.site in row.get("sites", map(site_of, row.get("sources", ())))


def find_events(backend: Backend, query: Query, has_outlines: bool) -> Iterator[Event]:
    """By start. A site's events are looked up by way of their outlines, so that the others need not be read."""
    narrowings: list[list[Condition]] = [[]]
    if query.site and has_outlines:
        lists = [sites for sites in backend.distinct("outlines", "sites") if query.site in sites.split(" ")]
        keys = backend.distinct("outlines", "key", ("sites", "in", lists))
        narrowings = [[("key", "in", some)] for some in batches(keys, _KEYS_AT_ONCE)]
    found = (backend.find("events", *query.conditions(), *narrowing, order="start") for narrowing in narrowings)
    return map(unpack, filter(query.admits, merge(*found, key=itemgetter("start", "key"))))


def event_row(event: Event, cluster_day: str, sightings: list[str], sites: list[str], listing: Listing) -> Json:
    place = event.location or Location()
    searched = (event.title, place.name, place.address, place.city, (event.description or "")[:_SEARCHED_CHARACTERS])
    row = pack(event)
    row.update(
        key=event.id,
        cluster_day=cluster_day,  # differs from `day` once a fix moves the event
        sightings=sightings,
        sites=sites,
        listing=listing,
        day=earliest_day(event),
        days=days_on(event),
        last_day=final_day(event),
        start_utc=_start_utc(event.start),
        city=city_key(place.city) or None,
        words=" ".join(dict.fromkeys(words_of(" ".join(filter(None, searched))))),
    )
    if place.lat is not None and place.lon is not None and abs(place.lat) <= 90 and abs(place.lon) <= 180:
        row["point"] = {"lat": place.lat, "lon": place.lon}
    return row


def days_on(event: Event) -> list[str]:
    """For Kibana, whose time filter takes one field: the days on which it is going on, up to a year ahead."""
    if not event.is_series and day_of(event.end) <= day_of(event.start):
        return [day_of(event.start)]
    today = date.today()
    first, last = today - _DAYS_BACK, today + YEAR
    days: set[date] = set()
    for occurrence in occurrences(event, first, last, today):
        start, end = max(occurrence.first_day, first), min(occurrence.last_day, last)
        days.update(start + timedelta(days=number) for number in range((end - start).days + 1))
    return sorted(map(date.isoformat, days)) or [day_of(event.start)]


def _start_utc(start: str) -> str | None:
    try:
        return datetime.fromisoformat(start).astimezone(UTC).isoformat() if offset_of(start) else None
    except (ValueError, OverflowError):
        return None
