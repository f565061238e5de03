"""From sightings to events."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from eventspider.consolidation.clustering import cluster
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.venues import Venues, venue_of
from eventspider.consolidation.voting import merge_cluster
from eventspider.items import Event
from eventspider.records import host_of


def merge(sightings: Iterable[Event]) -> list[Event]:
    """The events that the sightings describe, by start, without a store."""
    return sorted(map(merge_cluster, clusters_of(sightings)), key=lambda event: (event.start, event.id))


def without_repeats(occurrences: Iterable[Event], series: Container[str]) -> list[Event]:
    """Drop each occurrence of a rule that a dated event, or another rule, gives too.

    `series` holds the ids of the occurrences that came from a rule.
    """
    events = list(occurrences)
    days = {event.start[:10] for event in events if event.id in series}
    repeats: set[int] = set()
    for group in clusters_of(event for event in events if event.start[:10] in days):
        expanded = [sighting.event for sighting in group if sighting.event.id in series]
        repeats.update(map(id, expanded[1:] if len(expanded) == len(group) else expanded))
    return [event for event in events if id(event) not in repeats]


def clusters_of(events: Iterable[Event]) -> Iterator[list[Sighting]]:
    """The sightings, grouped by event."""
    days: dict[str, list[Sighting]] = defaultdict(list)
    for event in events:
        days[event.start[:10]].append(Sighting(event, host_of(event.source_url)))
    venues = Venues({venue_of(sighting.event.location, sighting.site) for day in days.values() for sighting in day})
    for sightings in days.values():
        yield from cluster(sightings, venues)
