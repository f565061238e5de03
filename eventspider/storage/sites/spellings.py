"""The best spelling that a site has given for each of its venues."""

from __future__ import annotations

from collections.abc import Iterable

from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.spellings import VenueKey, best_spellings, better_spelling, venue_key
from eventspider.records import Json, PageRecord
from eventspider.storage.backends.base import Backend
from eventspider.storage.rows import key_of


def load_spellings(backend: Backend, sightings: Iterable[Sighting]) -> dict[VenueKey, str]:
    """Those of the sightings' venues."""
    return _stored(backend, {key for one in sightings if (key := venue_key(one.site, one.event))})


def new_spellings(backend: Backend, records: Iterable[PageRecord]) -> tuple[list[Json], list[str]]:
    """The rows to write, and the days to consolidate again: those of each site on which a spelling is replaced."""
    found = best_spellings((record.site, event) for record in records for event in record.events)
    known = _stored(backend, found)
    new = {
        key: name for key, name in found.items() if key not in known or better_spelling(name, known[key]) != known[key]
    }
    sites = {site for site, _ in new.keys() & known.keys()}
    rows = [{"key": key_of(*key), "site": key[0], "spelling": name} for key, name in new.items()]
    return rows, backend.distinct("sightings", "day", ("site", "in", sites)) if sites else []


def _stored(backend: Backend, venues: Iterable[VenueKey]) -> dict[VenueKey, str]:
    by_key = {key_of(*venue): venue for venue in venues}
    return {by_key[key]: row["spelling"] for key, row in backend.get("spellings", list(by_key)).items()}
