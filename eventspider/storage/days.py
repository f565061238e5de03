"""Consolidating what has changed: first the sites' losses and moves, then day by day."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import timedelta

from eventspider.consolidation.clustering import cluster
from eventspider.consolidation.voting import merge_cluster
from eventspider.items import day_of
from eventspider.records import Json, day_of_crawl
from eventspider.storage.backends.base import Backend, Condition
from eventspider.storage.fixes.records import Fix, inherited_fix, load_fixes, save_fixes
from eventspider.storage.lifecycle.identities import Identified, identify, is_superseded
from eventspider.storage.lifecycle.losses import HeldCrawls, held_crawls, review_losses
from eventspider.storage.lifecycle.moves import find_successors, follow_moves
from eventspider.storage.lifecycle.sightings import RETRACTED, is_unconfirmed, to_sighting
from eventspider.storage.listing import Listing, event_row
from eventspider.storage.marks import DAYS, MOVES, VISITS
from eventspider.storage.sites.venues import load_venues

_DAYS_AT_ONCE = 50
_ROWS_AT_ONCE = 2_000


@dataclass
class Summary:
    """What one consolidation went through."""

    days: int = 0
    sightings: int = 0
    events: int = 0


def consolidate(backend: Backend, everything: bool) -> Summary:
    """The caller holds the lock."""
    held = held_crawls(backend)
    _review_sites(backend, held)
    moved = MOVES.take(backend)
    follow_moves(backend, moved)
    MOVES.clear(backend, moved)
    all_days = backend.distinct("sightings", "day") + backend.distinct("events", "cluster_day") if everything else []
    days = DAYS.take(backend, all_days)
    return _Rebuilder(backend, held).rebuild(sorted(days)) if days else Summary()


def _review_sites(backend: Backend, held: HeldCrawls) -> None:
    visits = VISITS.take(backend)
    latest = {site: crawl for crawl, _, site in (visit.partition(" ") for visit in sorted(visits))}
    for site, crawl in latest.items():
        today = day_of_crawl(crawl)
        upcoming: list[Condition] = [("site", "=", site), ("last_day", ">=", (today - timedelta(days=1)).isoformat())]
        if crawl in held[site] or backend.distinct("sightings", "missed_in", *upcoming):
            rows = [row for row in backend.find("sightings", *upcoming) if row["missed_in"] != RETRACTED]
            review_losses(backend, site, crawl, [row for row in rows if _counts_on(row, crawl)], held[site])
            find_successors(backend, rows, held[site], today)
    VISITS.clear(backend, visits)


def _counts_on(row: Json, crawl: str) -> bool:
    """Whether the sighting was upcoming in the crawl. West of Greenwich, it may still have been the day before."""
    return row["last_day"] >= day_of(crawl) or crawl in (row["first_crawl"], row["missed_in"])


@dataclass
class _Batch:
    """Rebuilt days that wait to be written. Quiet days go several at a time, which saves writes."""

    days: list[str] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)
    identities: list[Json] = field(default_factory=list)
    fixes: dict[str, Fix] = field(default_factory=dict)
    merged_ids: set[str] = field(default_factory=set)


class _Rebuilder:
    def __init__(self, backend: Backend, held: HeldCrawls) -> None:
        self._backend = backend
        self._held = held
        self._venues = load_venues(backend)
        self._fixes = load_fixes(backend)
        self._batch = _Batch()

    def rebuild(self, days: list[str]) -> Summary:
        summary = Summary(days=len(days))
        for day in days:
            found = self._rebuild_day(day)
            summary.events += len(found)
            summary.sightings += sum(len(one.sightings) for one in found)
            if day == days[-1] or len(self._batch.days) >= _DAYS_AT_ONCE or len(self._batch.events) >= _ROWS_AT_ONCE:
                self._write()
        return summary

    def _rebuild_day(self, day: str) -> list[Identified]:
        rows = list(self._backend.find("sightings", ("day", "=", day)))
        identities = self._backend.get("identities", [row["key"] for row in rows])
        counted = [row for row in rows if self._counts(row, identities.get(row["key"]))]
        sightings = [to_sighting(row, self._held[row["site"]]) for row in counted]
        found = identify(self._backend, cluster(sightings, self._venues), identities)
        before = {row["key"]: identities[row["key"]] for row in counted if row["key"] in identities}
        # A sighting that is in none of the events only repeated one of them.
        after = {key: identity | {"is_detached": True} for key, identity in before.items()}
        after |= {identity["key"]: identity for one in found for identity in one.identities()}
        attached = [identity for identity in before.values() if not identity["is_detached"]]
        former_ids = {identity[name] for identity in attached for name in ("event", "merged")}
        batch = self._batch
        batch.days.append(day)
        batch.events += [self._event_row(one, day) for one in found]
        batch.identities += [identity for key, identity in after.items() if identity != before.get(key)]
        batch.merged_ids |= former_ids.intersection(self._fixes).difference(one.id for one in found)
        return found

    def _counts(self, row: Json, identity: Json | None) -> bool:
        if row["missed_in"] == RETRACTED:
            return False
        return not is_superseded(row, identity) and not is_unconfirmed(row, self._held[row["site"]])

    def _event_row(self, found: Identified, day: str) -> Json:
        event = merge_cluster(found.sightings)
        event.id, event.first_seen = found.id, found.first_seen
        listing: Listing = "vanished" if all(sighting.is_withdrawn for sighting in found.sightings) else "listed"
        if fix := inherited_fix(found.id, found.former_ids, self._fixes):
            fix = fix.observing(found.sightings)
            event = fix.applied_to(event)
            listing = "hidden" if fix.hidden else listing
            if fix != self._fixes.get(found.id):
                self._batch.fixes[found.id] = fix
        elif found.id in self._fixes:  # a copy of a fix that has been undone since
            self._batch.merged_ids.add(found.id)
        return event_row(event, day, [sighting.event.id for sighting in found.sightings], listing)

    def _write(self) -> None:
        """In this order, a run that is cut short loses no fix and no id."""
        backend, batch, self._batch = self._backend, self._batch, _Batch()
        with backend.transaction():
            before = backend.distinct("events", "key", ("cluster_day", "in", batch.days))
            save_fixes(backend, batch.fixes)
            backend.put("identities", batch.identities)
            backend.put("events", batch.events)
            backend.delete("events", set(before) - {row["key"] for row in batch.events})
            backend.delete("fixes", batch.merged_ids)
            DAYS.clear(backend, batch.days)
