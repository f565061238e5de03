"""Short ways to write sightings and page records."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from eventspider.extraction.identity import assign_ids
from eventspider.items import Event, Location
from eventspider.records import PageRecord

FIRST_NIGHT = datetime(2026, 12, 25, 3, tzinfo=UTC)


def show(title="Marlow Quartet", start="2027-03-06T20:00:00", venue="The Fillmore", address=None, city=None, **fields):
    place = Location(name=venue, address=address, city=city) if venue or address or city else None
    return Event(**{"title": title, "start": start, "location": place, "confidence": 0.7} | fields)


def page(url, *events, night=0, **fields):
    """The page as read so many nights after the first."""
    events = [replace(event, source_url=url) for event in events]
    assign_ids(events)
    kind = ["none", "single", "multi"][min(len(events), 2)]
    return PageRecord(url=url, fetched_at=FIRST_NIGHT + timedelta(days=night), kind=kind, events=events, **fields)


def gone(url, night):
    return page(url, night=night, is_gone=True)
