"""Which id an event has.

Each consolidated sighting has an identity: the id and age of the event that it was last part of. So the id outlasts any
one sighting. Only the consolidator writes identities. A *detached* one no longer has a right to its event's id.
"""

from __future__ import annotations

import time
from collections.abc import Container
from dataclasses import dataclass

from eventspider.consolidation.sighting import Sighting
from eventspider.records import Json, id_of
from eventspider.storage.backends.base import Backend


@dataclass(slots=True)
class Identified:
    """A cluster of sightings, oldest first, with its event's id."""

    sightings: list[Sighting]
    id: str
    order: int
    """Lower for an older event. When two events merge, the older id stays."""
    first_seen: str
    former_ids: set[str]
    """The events that its sightings were part of, whose fixes it takes over."""
    parted_from: str | None
    """The event that it was part of until another source moved that."""

    def identities(self) -> list[Json]:
        keys = (member.event.id for member in self.sightings)
        return [identity_row(key, self.id, self.order, self.first_seen, self.parted_from) for key in keys]


def identity_row(key: str, event: str, order: int, first_seen: str, parted_from: str | None = None) -> Json:
    return {
        "key": key,
        "event": event,
        "order": order,
        "first_seen": first_seen,
        "parted_from": parted_from,
        "is_detached": False,
        "outdated_in": None,  # the crawl in which its own site moved the event
        "merged": None,  # of a successor, the id that it had by itself, until its day is rebuilt
    }


def is_superseded(row: Json, identity: Json | None) -> bool:
    """Whether the event has left this sighting behind, and its page has not stood by it since."""
    if identity is None or not identity["is_detached"]:
        return False
    return bool(row["missed_in"]) or row["last_crawl"] < (identity["outdated_in"] or "")


def identify(backend: Backend, clusters: list[list[Sighting]], identities: dict[str, Json]) -> list[Identified]:
    """Give one day's clusters their ids. A cluster that only repeats what another has become is left out."""
    unowned: list[list[Sighting]] = []
    found: list[Identified] = []
    taken: set[str] = set()
    for cluster in sorted(clusters, key=_precedence):
        attached = [identity for identity in _identities_of(cluster, identities) if not identity["is_detached"]]
        if free := [identity for identity in attached if identity["event"] not in taken]:
            oldest = min(free, key=lambda identity: (identity["order"], identity["event"]))
            taken.update(identity["event"] for identity in free)
            found.append(_identified(cluster, oldest["event"], oldest["order"], identities))
        elif not attached or not all(sighting.is_missed for sighting in cluster):
            unowned.append(cluster)
    keys = [cluster[0].event.id for cluster in unowned]
    in_use = set(backend.distinct("identities", "event", ("event", "in", keys))) if keys else set()
    for cluster in unowned:
        is_split = bool(_identities_of(cluster, identities))
        order = time.time_ns() // 1000 if is_split else cluster[0].order
        found.append(_identified(cluster, _new_id(cluster[0].event.id, order, in_use), order, identities))
    return found


def _precedence(cluster: list[Sighting]) -> tuple[bool, bool, int, str]:
    """When an event splits, the part that is still listed keeps the id, and of several the oldest."""
    is_missed = all(sighting.is_missed for sighting in cluster)
    return is_missed, all(sighting.is_withdrawn for sighting in cluster), cluster[0].order, cluster[0].event.id


def _identities_of(cluster: list[Sighting], identities: dict[str, Json]) -> list[Json]:
    return [identities[sighting.event.id] for sighting in cluster if sighting.event.id in identities]


def _identified(cluster: list[Sighting], event_id: str, order: int, identities: dict[str, Json]) -> Identified:
    own = _identities_of(cluster, identities)
    seen = [identity["first_seen"] for identity in own] + [sighting.event.first_seen for sighting in cluster]
    former = {identity[name] for identity in own for name in ("event", "merged") if identity[name]}
    left = (identity["event"] if identity["is_detached"] else identity["parted_from"] for identity in own)
    parted_from = next((other for other in left if other and other != event_id), None)
    return Identified(cluster, event_id, order, min(seen), former, parted_from)


def _new_id(key: str, order: int, in_use: Container[str]) -> str:
    """The oldest sighting's key, unless that names the event which it has left."""
    return id_of(key, str(order)) if key in in_use else key
