"""What was taught outranks other sightings of the same event."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from eventspider.consolidation.own_pages import starts_agree, times_of
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.titles import SIMILAR, similarity, title_words
from eventspider.items import DECLARED_METHODS, Event, day_of
from eventspider.text.urls import plain_url


class LinkedSighting(NamedTuple):
    """A sighting on an event's own page, or in a row that links there."""

    link: str
    event: Event
    is_row: bool
    has_example: bool
    former_starts: Sequence[str]
    """Those that its page gave on earlier nights."""


def taught_rank(event: Event) -> float:
    """0 unless it was taught. The confidence tells the user's examples from the teacher's."""
    return event.confidence if event.method == "taught" else 0.0


def outranking(sightings: Sequence[Sighting | LinkedSighting]) -> list[Event]:
    """The taught events of the highest rank.

    Between equals, a page with an example comes first, and then the event's own page before the rows that link to it.
    """
    events = [sighting.event for sighting in sightings]
    if not any(map(taught_rank, events)):
        return []
    ranks = [(taught_rank(sighting.event), sighting.has_example) for sighting in sightings]
    top = max(ranks)
    leaders = [sighting for sighting, rank in zip(sightings, ranks, strict=True) if rank == top]
    taught = [one.event for one in leaders if not one.is_row] or [one.event for one in leaders]
    links = {plain_url(event.url) for event in events if plain_url(event.url) != plain_url(event.source_url)}
    return [event for event in taught if plain_url(event.source_url) in links] or taught


def taught_times(linked: Iterable[LinkedSighting]) -> dict[str, dict[str, Any]]:
    """By id, the times that misread sightings take over from a taught one with the same own page."""
    groups: dict[str, list[LinkedSighting]] = defaultdict(list)
    for sighting in linked:
        groups[sighting.link].append(sighting)
    adopted: dict[str, dict[str, Any]] = {}
    for group in groups.values():
        current = _latest_edition(group)
        if (leaders := outranking(current)) and _has_one_date(current):
            leader = max(leaders, key=lambda event: event.start_minute)
            outranked = (one for one in current if one.event not in leaders)
            adopted |= {one.event.id: times_of(leader) for one in outranked if _is_misread(one, leader)}
    return adopted


def _latest_edition(group: list[LinkedSighting]) -> list[LinkedSighting]:
    """Without the events that have taken place, if the page has been used for another taught one since."""
    today = max(day_of(sighting.event.last_seen) for sighting in group)
    upcoming = [one for one in group if not day_of(one.event.first_seen) <= day_of(one.event.start) < today]
    return upcoming if any(taught_rank(sighting.event) for sighting in upcoming) else group


def _has_one_date(group: list[LinkedSighting]) -> bool:
    """The rows of a run of performances link to one page too, and that page may show only one of them."""
    rows = [sighting.event.start for sighting in group if sighting.is_row]
    is_once_per_page = len({sighting.event.source_url for sighting in group}) == len(group)
    return is_once_per_page and all(starts_agree(start, max(rows)) for start in rows)


def _is_misread(sighting: LinkedSighting, taught: Event) -> bool:
    """Not if its page may have newer word: it has moved the event from the taught start, or calls it postponed."""
    event = sighting.event
    if starts_agree(event.start, taught.start) or event.status == "postponed":
        return False
    if day_of(event.first_seen) > max(day_of(taught.start), day_of(taught.last_seen)):  # a later edition
        return False
    if any(starts_agree(start, taught.start) for start in sighting.former_starts):
        return False
    if event.first_day == taught.first_day:
        return True
    is_declared = event.method in DECLARED_METHODS  # a day that the site states as data is no misreading
    return not is_declared and similarity(title_words(event.title), title_words(taught.title)) >= SIMILAR
