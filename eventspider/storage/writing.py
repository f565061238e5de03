"""Putting a batch of pages and their sightings into a backend."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from eventspider.consolidation.venues import venue_of
from eventspider.records import Json, PageRecord, host_of
from eventspider.storage.backend import Backend
from eventspider.storage.days import changing
from eventspider.storage.listing import last_day
from eventspider.storage.revision import revise
from eventspider.storage.rows import key_of, note, stamp


def write_pages(backend: Backend, records: list[PageRecord]) -> None:
    """Writing a batch again, whole or after it was cut short, gives the same store."""
    keys = [key_of(record.url) for record in records]
    with backend.transaction():
        pages = backend.get("pages", keys)
        stored: dict[str, dict[str, Json]] = defaultdict(dict)
        for row in backend.find("sightings", ("page", "in", keys)):
            stored[row["page"]][row["key"]] = row
        changed: dict[str, Json] = {}
        days: set[str] = set()
        for key, record in zip(keys, records, strict=True):
            earlier = pages.get(key, {})
            for row in revise(record, stored[key], earlier.get("last_listed", "")):
                days.update((row["day"], stored[key].get(row["key"], row)["day"]))
                changed[row["key"]] = stored[key][row["key"]] = row
            if not earlier or (record.complete and stamp(record.fetched_at) >= earlier["fetched_at"]):
                pages[key] = _page_row(key, record, earlier)
        venues = _new_venues(backend, records)
        with changing(backend, days.union(days_naming(backend, venues))):
            backend.put("pages", pages.values())  # first, because a site is forgotten by way of its pages
            backend.put("sightings", changed.values())
            backend.put("notes", venues)


def days_naming(backend: Backend, venues: list[Json]) -> list[str]:
    """The days with a sighting that has one of these venues' names and no address."""
    names = {key_of(venue["value"]["name"]) for venue in venues}
    return backend.distinct("sightings", "day", ("venue", "in", names)) if names else []


def _page_row(key: str, record: PageRecord, earlier: Json) -> Json:
    fetched_at = stamp(record.fetched_at)
    listed = bool(record.events) and record.complete
    return {
        "key": key,
        "url": record.url,
        "site": record.site,
        "host": host_of(record.url),
        "fetched_at": fetched_at,
        "kind": record.kind,
        "template": record.template,
        "votes": earlier.get("votes") if record.wrapper and record.votes is None else record.votes,
        "wrapper": record.wrapper,
        "last_listed": fetched_at if listed else earlier.get("last_listed", ""),
        "last_day": max(map(last_day, record.events), default=earlier.get("last_day", "")),
        "is_list": record.kind == "multi" if listed else earlier.get("is_list", False),
    }


def _new_venues(backend: Backend, records: Iterable[PageRecord]) -> list[Json]:
    venues = {venue_of(event.location, record.site) for record in records for event in record.events}
    notes = [
        note("venue", venue.site, key_of(*venue), venue._asdict()) for venue in venues if venue.name and venue.address
    ]
    known = backend.get("notes", [row["key"] for row in notes])
    return [row for row in notes if row["key"] not in known]
