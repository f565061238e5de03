"""From sightings to events."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from eventspider.consolidation.clustering import cluster
from eventspider.consolidation.own_pages import adopted_times, own_page_of
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.spellings import best_spellings
from eventspider.consolidation.titles import title_words
from eventspider.consolidation.venues import Venues, venue_of
from eventspider.consolidation.voting import merge_cluster
from eventspider.items import Event, day_of
from eventspider.text.urls import plain_url, site_of


def merge(sightings: Iterable[Event], translations: Mapping[str, Sequence[str]] | None = None) -> list[Event]:
    """The events that the sightings describe, by start, without a store. `translations` are by page URL."""
    events = list(sightings)
    counts = Counter(event.source_url for event in events)
    links = ((own_page_of(event, is_alone=counts[event.source_url] == 1), event) for event in events)
    times = adopted_times((link, event) for link, event in links if link)
    events = [replace(event, **times[event.id]) if event.id in times else event for event in events]
    spellings = best_spellings((site_of(event.source_url), event) for event in events)
    merged = (merge_cluster(group, spellings) for group in clusters_of(events, translations))
    return sorted(merged, key=lambda event: (event.start, event.id))


def without_repeats(events: list[Event], hidden: Iterable[Event] = ()) -> list[Event]:
    """Drop each occurrence of a series that a dated event, listed or `hidden`, or another series gives too."""
    days = {day_of(event.start) for event in events if event.is_series}
    dated = [event for event in hidden if not event.is_series]
    repeats: set[int] = set()
    by_day, venues = _sightings_by_day(event for event in (*events, *dated) if day_of(event.start) in days)
    for sightings in by_day:
        for group in cluster(_like_a_series(sightings), venues):
            expanded = [sighting.event for sighting in group if sighting.event.is_series]
            has_dated_event = len(expanded) < len(group)
            repeats.update(map(id, expanded if has_dated_event else expanded[1:]))
    return [event for event in events if id(event) not in repeats]


def _like_a_series(sightings: list[Sighting]) -> list[Sighting]:
    """Those that share a page or a word of the title with a series. No others can be one of its occurrences."""
    marks = {mark for sighting in sightings if sighting.event.is_series for mark in _marks(sighting.event)}
    return [sighting for sighting in sightings if not marks.isdisjoint(_marks(sighting.event))]


def _marks(event: Event) -> Iterable[str]:
    return (*title_words(event.title), *filter(None, (plain_url(event.url), plain_url(event.source_url))))


def clusters_of(
    events: Iterable[Event], translations: Mapping[str, Sequence[str]] | None = None
) -> Iterator[list[Sighting]]:
    """The sightings, grouped by event."""
    by_day, venues = _sightings_by_day(events, translations)
    for sightings in by_day:
        yield from cluster(sightings, venues)


def _sightings_by_day(
    events: Iterable[Event], translations: Mapping[str, Sequence[str]] | None = None
) -> tuple[list[list[Sighting]], Venues]:
    days: dict[str, list[Sighting]] = defaultdict(list)
    events = list(events)
    counts = Counter(event.source_url for event in events)
    for event in events:
        is_row = not own_page_of(event, is_alone=counts[event.source_url] == 1)
        versions = (translations or {}).get(event.source_url or "", ())
        days[day_of(event.start)].append(
            Sighting(event, site_of(event.source_url), translations=versions, is_row=is_row)
        )
    venues = Venues({venue_of(sighting.event.location, sighting.site) for day in days.values() for sighting in day})
    return list(days.values()), venues
