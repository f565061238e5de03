"""From sightings to events."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from eventspider.consolidation.clustering import cluster
from eventspider.consolidation.own_pages import adopted_times, own_page_of
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.venues import Venues, venue_of
from eventspider.consolidation.voting import merge_cluster
from eventspider.items import Event, day_of
from eventspider.text.urls import site_of


def merge(sightings: Iterable[Event], translations: Mapping[str, Sequence[str]] | None = None) -> list[Event]:
    """The events that the sightings describe, by start, without a store. `translations` are by page URL."""
    events = list(sightings)
    counts = Counter(event.source_url for event in events)
    links = ((own_page_of(event, is_alone=counts[event.source_url] == 1), event) for event in events)
    times = adopted_times((link, event) for link, event in links if link)
    events = [replace(event, **times[event.id]) if event.id in times else event for event in events]
    return sorted(map(merge_cluster, clusters_of(events, translations)), key=lambda event: (event.start, event.id))


def without_repeats(events: list[Event], hidden: Iterable[Event] = ()) -> list[Event]:
    """Drop each occurrence of a series that a dated event, listed or `hidden`, or another series gives too."""
    days = {day_of(event.start) for event in events if event.is_series}
    dated = [event for event in hidden if not event.is_series]
    repeats: set[int] = set()
    for group in clusters_of(event for event in (*events, *dated) if day_of(event.start) in days):
        expanded = [sighting.event for sighting in group if sighting.event.is_series]
        has_dated_event = len(expanded) < len(group)
        repeats.update(map(id, expanded if has_dated_event else expanded[1:]))
    return [event for event in events if id(event) not in repeats]


def clusters_of(
    events: Iterable[Event], translations: Mapping[str, Sequence[str]] | None = None
) -> Iterator[list[Sighting]]:
    """The sightings, grouped by event."""
    days: dict[str, list[Sighting]] = defaultdict(list)
    for event in events:
        versions = (translations or {}).get(event.source_url or "", ())
        days[day_of(event.start)].append(Sighting(event, site_of(event.source_url), translations=versions))
    venues = Venues({venue_of(sighting.event.location, sighting.site) for day in days.values() for sighting in day})
    for sightings in days.values():
        yield from cluster(sightings, venues)
