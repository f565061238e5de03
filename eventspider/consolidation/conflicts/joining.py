"""Events that are listed as one: because the user merged them, or because one source overruled another.

Each keeps its own sightings and id, so a join can be taken back.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product

from eventspider.consolidation.conflicts.outline import Outline
from eventspider.consolidation.own_pages import starts_agree, times_of
from eventspider.consolidation.running import is_still_running, starts_when_seen
from eventspider.consolidation.sighting import Sighting, are_kept_apart
from eventspider.items import Event, day_of


@dataclass(frozen=True, kw_only=True)
class Join:
    id: str
    """That of the part under which they are listed: the oldest that the user did not merge into another."""
    leader: str
    """The part that gives the day and time."""
    merged: list[str]
    """The parts that the user merged into another."""
    parts: dict[str, list[str]]
    """Each event's sightings."""
    days: dict[str, str]
    """Each event's own day."""


def joins_of(
    merges: Mapping[str, str], rulings: Iterable[tuple[str, str]], outlines: Mapping[str, Outline]
) -> list[Join]:
    """`merges` and `rulings` each pair an event with the one that it gives way to. Of several, the first holds."""
    leaders: dict[str, str] = {}
    groups: dict[str, list[Outline]] = {}
    merged: set[str] = set()
    for lower, higher in [*sorted(merges.items()), *rulings]:
        leader = leaders.get(higher, higher)
        if lower not in outlines or higher not in outlines or lower in leaders or leader == lower:
            continue
        ours, theirs = (groups.get(key, [outlines[key]]) for key in (leader, lower))
        if any(are_kept_apart(one.parts, other.parts) for one, other in product(ours, theirs)):
            continue
        groups.pop(lower, None)
        groups[leader] = sorted(ours + theirs, key=lambda part: part.id)
        leaders |= {part.id: leader for part in theirs}
        if merges.get(lower) == higher:
            merged.add(lower)
    return [
        Join(
            id=min((part.order, part.id) for part in parts if part.id not in merged)[1],
            leader=leader,
            merged=[part.id for part in parts if part.id in merged],
            parts={part.id: part.sightings for part in parts},
            days={part.id: part.day for part in parts},
        )
        for leader, parts in groups.items()
    ]


def overruled(sighting: Sighting, leader: Event) -> Sighting:
    """The sighting at the leader's times. That another day is called off says nothing about the leader's."""
    event = sighting.event
    if starts_agree(event.start, leader.start) and event.recurrence == leader.recurrence:
        return sighting
    if starts_when_seen(event, event.first_seen) and is_still_running(leader, event):
        return replace(sighting, event=replace(event, start=leader.start))
    status = event.status if day_of(event.start) == day_of(leader.start) else leader.status
    moved = replace(event, **times_of(leader), recurrence=leader.recurrence, exceptions=None, status=status)
    return replace(sighting, event=moved)
