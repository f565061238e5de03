"""The venues for which a site has given both a name and an address."""

from __future__ import annotations

from collections.abc import Iterable

from eventspider.consolidation.venues import Venue, Venues, venue_of
from eventspider.records import Json, PageRecord
from eventspider.storage.backends.base import Backend
from eventspider.storage.edits.venue_names import load_venue_names
from eventspider.storage.rows import key_of


def venue_row(venue: Venue) -> Json:
    return {"key": key_of(*venue), **venue._asdict()}


def load_venues(backend: Backend) -> Venues:
    known = (Venue(row["name"], row["address"], row["city"], row["site"]) for row in backend.find("venues"))
    return Venues(known, load_venue_names(backend))


def new_venues(backend: Backend, records: Iterable[PageRecord]) -> list[Json]:
    """The rows for the records' venues that the store does not have yet."""
    venues = {venue_of(event.location, record.site) for record in records for event in record.events}
    rows = [venue_row(venue) for venue in venues if venue.name and venue.address]
    known = backend.get("venues", [row["key"] for row in rows])
    return [row for row in rows if row["key"] not in known]


def days_naming(backend: Backend, venues: Iterable[Json]) -> list[str]:
    """The days with a sighting that has one of these venues' names and no address."""
    names = {key_of(venue["name"]) for venue in venues}
    return backend.distinct("sightings", "day", ("venue", "in", names)) if names else []
