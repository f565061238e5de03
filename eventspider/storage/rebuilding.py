"""Making each day's events of its sightings, under the user's rules, merges and fixes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from eventspider.consolidation.clustering import cluster
from eventspider.consolidation.conflicts.joining import Join
from eventspider.consolidation.conflicts.priority import Priorities
from eventspider.consolidation.ruled import RuledVoting
from eventspider.consolidation.sighting import MANUAL_SITE, Sighting
from eventspider.consolidation.spellings import VenueKey, renamed
from eventspider.consolidation.venues import Place
from eventspider.items import Event, event_from_dict
from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.comparing.joins import load_joins
from eventspider.storage.comparing.outlines import outline_of, outline_row
from eventspider.storage.edits.added import sightings_by_key, sightings_of_day
from eventspider.storage.edits.splits import load_parts
from eventspider.storage.fixes.records import NO_FIX, Fix, inherited_fix, joined_fix, load_fixes, save_fixes
from eventspider.storage.lifecycle.identities import Identified, identify, is_superseded
from eventspider.storage.lifecycle.losses import HeldCrawls
from eventspider.storage.lifecycle.sightings import RETRACTED, is_unconfirmed, to_sighting
from eventspider.storage.listing import Listing, event_row
from eventspider.storage.sites.rules import rules_by_site
from eventspider.storage.sites.spellings import load_spellings
from eventspider.storage.sites.venues import load_venues

_DAYS_AT_ONCE = 50
_ROWS_AT_ONCE = 2_000
_SAMPLED_SIGHTINGS = 100


@dataclass
class _Batch:
    """Rebuilt days that wait to be written. Quiet days go several at a time, which saves writes."""

    days: list[str] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)
    outlines: list[Json] = field(default_factory=list)
    identities: list[Json] = field(default_factory=list)
    fixes: dict[str, Fix] = field(default_factory=dict)
    merged_ids: set[str] = field(default_factory=set)


class Rebuilder:
    def __init__(self, backend: Backend, held: HeldCrawls) -> None:
        self._backend = backend
        self._held = held
        self._venues = load_venues(backend)
        self._parts = load_parts(backend)
        self._fixes: dict[str, Fix] = {}
        self._joins: dict[str, Join] = {}
        """By the id of each part."""
        self._batch = _Batch()
        rules = rules_by_site(backend.find("rules"))
        self.priorities = Priorities(rules, cache(self._places_of))
        self._voting = RuledVoting(rules, self._venues, self.priorities)
        self.sightings: dict[str, int] = {}
        self.events: dict[str, int] = {}
        """The numbers of each, by rebuilt day."""
        self.changed_titles: set[str] = set()
        """The `title_key`s that have gained, lost or changed an outline."""

    def rebuild(self, days: set[str]) -> None:
        if not days:
            return
        self._fixes = load_fixes(self._backend)
        self._joins = {part: join for join in load_joins(self._backend) for part in join.parts}
        for day in sorted(days):
            if len(self._batch.days) >= _DAYS_AT_ONCE or len(self._batch.events) >= _ROWS_AT_ONCE:
                self._write()
            self._rebuild_day(day)
        self._write()

    def _rebuild_day(self, day: str) -> None:
        rows = sightings_of_day(self._backend, day)
        identities = self._backend.get("identities", [row["key"] for row in rows])
        sightings = self._counted(rows, identities)
        found = identify(self._backend, cluster(sightings, self._venues), identities)
        before = {one.event.id: identities[one.event.id] for one in sightings if one.event.id in identities}
        # A sighting that is in none of the events only repeated one of them.
        after = {key: identity | {"is_detached": True} for key, identity in before.items()}
        after |= {identity["key"]: identity for one in found for identity in one.identities()}
        attached = [identity for identity in before.values() if not identity["is_detached"]]
        former_ids = {identity[name] for identity in attached for name in ("event", "merged")}
        batch = self._batch
        batch.days.append(day)
        spellings = load_spellings(self._backend, sightings)
        rows = [self._add_event(one, day, spellings) for one in found]
        batch.identities += [identity for key, identity in after.items() if identity != before.get(key)]
        batch.merged_ids |= former_ids.intersection(self._fixes).difference(one.id for one in found)
        self.sightings[day] = sum(len(one.sightings) for one in found)
        self.events[day] = sum(row["listing"] != "joined" for row in rows)

    def _counted(self, rows: Iterable[Json], identities: dict[str, Json]) -> list[Sighting]:
        return [
            to_sighting(row, self._held[row["site"]], self._parts.get(row["key"], {}))
            for row in rows
            if row["missed_in"] != RETRACTED
            and not is_superseded(row, identities.get(row["key"]))
            and not is_unconfirmed(row, self._held[row["site"]])
        ]

    def _add_event(self, found: Identified, day: str, spellings: dict[VenueKey, str]) -> Json:
        """Its outline is made of its own sightings alone. Its row has all that is listed under its id."""
        join = self._joins.get(found.id)
        parts = self._sightings_of_parts(join, found) if join else {found.id: found.sightings}
        sightings = [one for own in parts.values() for one in own]
        event, fix = self._voting.event(found.sightings, spellings), self._own_fix(found, sightings)
        outline = outline_of(found, event, self._voting.standing(found.sightings), fix, self._venues)
        if join and join.id == found.id:
            event = self._voting.joined_event(join, parts, load_spellings(self._backend, sightings))
            fix = joined_fix(join, self._fixes | {found.id: fix}).observing(sightings)
        event.id, event.first_seen = found.id, found.first_seen
        is_part = join is not None and join.id != found.id
        row = event_row(
            self._corrected(event, fix),
            day,
            [one.event.id for one in found.sightings],
            sorted({one.site for one in self._voting.standing(sightings) or sightings} - {MANUAL_SITE}),
            "joined" if is_part else self._listing(sightings, fix),
        )
        if join and is_part:
            row["part_of"] = join.id
        self._batch.events.append(row)
        self._batch.outlines.append(outline_row(outline, row, fix, fix.overtaken(event)))
        return row

    def _sightings_of_parts(self, join: Join, found: Identified) -> dict[str, list[Sighting]]:
        keys = {key for part, own in join.parts.items() if part != found.id for key in own}
        keys.difference_update(one.event.id for one in found.sightings)
        others = self._counted(sightings_by_key(self._backend, keys).values(), self._backend.get("identities", keys))
        by_key = {one.event.id: one for one in others}
        parts = {part: [by_key[key] for key in own if key in by_key] for part, own in join.parts.items()}
        return {part: own for part, own in (parts | {found.id: found.sightings}).items() if own}

    def _own_fix(self, found: Identified, sightings: list[Sighting]) -> Fix:
        """What it takes over from the events that it comes from, with what the sightings say of the fixed fields."""
        fix = inherited_fix(found.id, found.former_ids, self._fixes)
        if fix is None:
            if found.id in self._fixes:  # a copy of a fix that has been undone since
                self._batch.merged_ids.add(found.id)
            return NO_FIX
        fix = fix.observing(sightings)
        if fix != self._fixes.get(found.id):
            self._batch.fixes[found.id] = fix
        return fix

    def _corrected(self, event: Event, fix: Fix) -> Event:
        return renamed(fix.applied_to(event) if fix.fields else event, self._venues.names)

    def _listing(self, sightings: list[Sighting], fix: Fix) -> Listing:
        if fix.hidden:
            return "hidden"
        if self._voting.standing(sightings):
            return "listed"
        latest = [one for one in sightings if not one.is_withdrawn] or sightings
        return "excluded" if all(map(self._voting.excludes, latest)) else "vanished"

    def _places_of(self, site: str) -> list[Place]:
        """Keys are digests, so the first ones are a fair sample."""
        keys = self._backend.distinct("sightings", "key", ("site", "=", site))[:_SAMPLED_SIGHTINGS]
        events = (event_from_dict(row["event"]) for row in self._backend.get("sightings", keys).values())
        return [self._venues.resolve(event.location, site) for event in events]

    def _write(self) -> None:
        """In this order, a run that is cut short loses no fix and no id."""
        backend, batch, self._batch = self._backend, self._batch, _Batch()
        with backend.transaction():
            gone = set(backend.distinct("events", "key", ("cluster_day", "in", batch.days)))
            gone.update(backend.distinct("outlines", "key", ("day", "in", batch.days)))
            gone.difference_update(row["key"] for row in batch.events)
            stored = backend.get("outlines", gone.union(row["key"] for row in batch.outlines))
            outlines = [row for row in batch.outlines if row != stored.get(row["key"])]
            replaced = [stored[key] for key in gone.union(row["key"] for row in outlines) if key in stored]
            self.changed_titles.update(row["title_key"] for row in outlines + replaced)
            save_fixes(backend, batch.fixes)
            backend.put("identities", batch.identities)
            backend.put("events", batch.events)
            backend.put("outlines", outlines)
            backend.delete("events", gone)
            backend.delete("outlines", gone)
            backend.delete("fixes", batch.merged_ids)
