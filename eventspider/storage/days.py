"""Consolidating the days whose sightings changed.

A writer marks a day `changed`. The consolidator turns that mark into `redoing` before it reads the day, and removes
this one when it is done. So neither a write meanwhile nor a crash leaves a day out of date without a mark.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from eventspider.consolidation.clustering import cluster
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.venues import Venue, Venues
from eventspider.consolidation.voting import merge_cluster
from eventspider.items import event_from_dict
from eventspider.records import Json
from eventspider.storage.backend import Backend, batches
from eventspider.storage.fixes import apply_fix, fix_for
from eventspider.storage.listing import Listing, event_row
from eventspider.storage.rows import note

_DAYS_AT_ONCE = 50
_ROWS_AT_ONCE = 2_000


@dataclass
class Summary:
    """What one consolidation went through."""

    days: int = 0
    sightings: int = 0
    events: int = 0


@contextmanager
def changing(backend: Backend, days: Iterable[str]) -> Iterator[None]:
    """Mark the days before a change, in case it is cut short, and after, in case a consolidation passed meanwhile."""
    marks = _marks("changed", days)
    backend.put("notes", marks)
    yield
    backend.put("notes", marks)


def consolidate(backend: Backend, everything: bool) -> Summary:
    """The caller holds the lock."""
    days = {row["name"] for row in backend.find("notes", ("kind", "in", ["changed", "redoing"]))}
    if everything:
        days.update(backend.distinct("sightings", "day"), backend.distinct("events", "cluster_day"))
    summary = Summary(days=len(days))
    if not days:
        return summary
    with backend.transaction():
        backend.put("notes", _marks("redoing", days))
        backend.delete("notes", [mark["key"] for mark in _marks("changed", days)])
    venues = Venues(Venue(**row["value"]) for row in backend.find("notes", ("kind", "=", "venue")))
    fixes = {row["name"]: row["value"] for row in backend.find("notes", ("kind", "=", "fix"))}
    for some_days in batches(sorted(days), _DAYS_AT_ONCE):
        for done, rows in _rebuilt(backend, some_days, venues, fixes):
            summary.events += len(rows)
            summary.sightings += sum(len(row["sightings"]) for row in rows)
            _replace_days(backend, done, rows)
    return summary


def _rebuilt(
    backend: Backend, days: Iterable[str], venues: Venues, fixes: dict[str, Json]
) -> Iterator[tuple[list[str], list[Json]]]:
    """Days with their event rows; quiet days come several at a time, which saves writes."""
    done: list[str] = []
    rows: list[Json] = []
    for day in days:
        found = backend.find("sightings", ("day", "=", day))
        sightings = [Sighting(event_from_dict(row["event"]), row["site"], row["order"], row["gone"]) for row in found]
        rows += [_event_row(group, day, fixes) for group in cluster(sightings, venues)]
        done.append(day)
        if len(rows) >= _ROWS_AT_ONCE:
            yield done, rows
            done, rows = [], []
    if done:
        yield done, rows


def _event_row(group: list[Sighting], day: str, fixes: dict[str, Json]) -> Json:
    ids = [sighting.event.id for sighting in group]
    event = merge_cluster(group)
    listing: Listing = "vanished" if all(sighting.gone for sighting in group) else "listed"
    if fix := fix_for(ids, fixes):
        event = apply_fix(event, fix["fields"])
        listing = "hidden" if fix["hidden"] else listing
    return event_row(event, day, ids, listing)


def _replace_days(backend: Backend, days: list[str], rows: list[Json]) -> None:
    with backend.transaction():
        before = backend.distinct("events", "key", ("cluster_day", "in", days))
        backend.put("events", rows)
        backend.delete("events", set(before) - {row["key"] for row in rows})
        backend.delete("notes", [mark["key"] for mark in _marks("redoing", days)])


def _marks(kind: str, days: Iterable[str]) -> list[Json]:
    return [note(kind, name=day) for day in days]
