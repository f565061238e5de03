"""Carrying an event's id to its new day, page or URL, before the days are rebuilt."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date

from eventspider.consolidation.own_pages import starts_agree
from eventspider.consolidation.succession import Succession, Version
from eventspider.records import Json
from eventspider.storage.backends.base import Backend, batches
from eventspider.storage.edits.added import sightings_by_key
from eventspider.storage.edits.splits import pass_on_parts
from eventspider.storage.lifecycle.sightings import is_unconfirmed, start_of, to_version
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
    passed_on: list[Json] = [
        attached[predecessor.key] | {"key": successor.key, "merged": attached.get(successor.key, {}).get("event")}
        for successor, predecessor in succession.predecessors.items()
    ]
    keys = [successor.key for successor in succession.predecessors]
    marks = MOVES.on(keys) + DAYS.on({by_key[key]["day"] for key in keys})
    with backend.transaction(), marked(backend, marks):
        pass_on_parts(backend, {old.key: new.key for new, old in succession.predecessors.items()})
        backend.put("identities", passed_on)


def follow_moves(backend: Backend, keys: Iterable[str]) -> None:
    """The id goes with a sighting that moved. Those that stay behind at another time are detached from the event."""
    for some in batches(sorted(keys), _MOVES_AT_ONCE):
        moved = {one["event"]: key for key, one in backend.get("identities", some).items() if not one["is_detached"]}
        members = [one for one in backend.find("identities", ("event", "in", list(moved))) if not one["is_detached"]]
        rows = sightings_by_key(backend, [member["key"] for member in members])
        behind = []
        for member in members:
            row, mover = rows.get(member["key"]), rows.get(moved[member["event"]])
            if row and mover and not starts_agree(start_of(row), start_of(mover)):
                behind.append(_detached(member, row, mover))
        with backend.transaction(), marked(backend, DAYS.on({rows[identity["key"]]["day"] for identity in behind})):
            backend.put("identities", behind)


def _detached(identity: Json, row: Json, mover: Json) -> Json:
    """What a site says now outdates its pages that have not been read since."""
    return identity | {
        "is_detached": True,
        "outdated_in": mover["last_crawl"] if row["site"] == mover["site"] else None,
    }
