"""Carrying an event's id to its new day, page or URL, before the days are rebuilt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from eventspider.consolidation.succession import Succession, Version
from eventspider.records import Json
from eventspider.storage.backends.base import Backend, batches
from eventspider.storage.lifecycle.sightings import is_unconfirmed, to_version
from eventspider.storage.marks import DAYS, MOVES, marked

_MOVES_AT_ONCE = 1_000


def find_successors(backend: Backend, rows: list[Json], held: set[str], today: date) -> None:
    """Pass the id of each event that a site no longer lists to the new sighting that continues it, on any page.

    `rows` are the site's upcoming sightings.
    """
    by_key = {row["key"]: row for row in rows}
    identities = backend.get("identities", by_key)
    attached = {key: identity for key, identity in identities.items() if not identity["is_detached"]}
    still_listed = {identity["event"] for key, identity in attached.items() if not by_key[key]["missed_in"]}
    old = [to_version(by_key[key]) for key, identity in attached.items() if identity["event"] not in still_listed]
    if not old:
        return
    listed = [to_version(row) for row in rows if not row["missed_in"] and not is_unconfirmed(row, held)]
    listed_since: dict[object, str] = {}
    for version in listed:
        crawl: str = by_key[version.key]["first_crawl"]
        listed_since[version.title, version.day] = min(crawl, listed_since.get((version.title, version.day), crawl))

    def may_follow(predecessor: Version, successor: Version) -> bool:
        """Two events that the site listed side by side are not one."""
        returns = identities.get(successor.key, {}).get("event") == attached[predecessor.key]["event"]
        return returns or listed_since[successor.title, successor.day] > by_key[predecessor.key]["last_crawl"]

    succession = Succession(old, listed, today, may_follow)
    succession.pair_by_identity()
    succession.pair_by_likeness(listed)
    heirs: list[Json] = [
        attached[predecessor.key] | {"key": heir.key, "merged": attached.get(heir.key, {}).get("event")}
        for heir, predecessor in succession.predecessors.items()
    ]
    marks = MOVES.on(heir["key"] for heir in heirs) + DAYS.on({by_key[heir["key"]]["day"] for heir in heirs})
    with backend.transaction(), marked(backend, marks):
        backend.put("identities", heirs)


def follow_moves(backend: Backend, keys: Iterable[str]) -> None:
    """The id goes with a sighting that moved. Those that stay behind on another day are detached from the event."""
    for some in batches(sorted(keys), _MOVES_AT_ONCE):
        movers = [identity for identity in backend.get("identities", some).values() if not identity["is_detached"]]
        members: dict[str, list[Json]] = defaultdict(list)
        for identity in backend.find("identities", ("event", "in", {mover["event"] for mover in movers})):
            if not identity["is_detached"]:
                members[identity["event"]].append(identity)
        rows = backend.get("sightings", (identity["key"] for group in members.values() for identity in group))
        days = {key: row["day"] for key, row in rows.items()}
        new_days = {mover["event"]: days[mover["key"]] for mover in movers if mover["key"] in days}
        behind: list[Json] = [
            identity | {"is_detached": True}
            for event, day in new_days.items()
            for identity in members[event]
            if days.get(identity["key"], day) != day
        ]
        with backend.transaction(), marked(backend, DAYS.on({days[identity["key"]] for identity in behind})):
            backend.put("identities", behind)
