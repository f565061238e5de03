"""A feed's entry and the page that it links to are one event, even where they disagree on when it is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from eventspider.consolidation.titles import SIMILAR, similarity, title_words
from eventspider.items import FEED_METHODS, Event, day_of, minute_of
from eventspider.text.iso import ONE_DAY
from eventspider.text.urls import plain_url

_TIME_FIELDS = ("start", "end", "doors", "timezone")


def own_page_of(event: Event, is_alone: bool) -> str | None:
    """The page that a feed's entry links to, or the page of an event that `is_alone` on it."""
    if event.is_series:
        return None
    if event.method in FEED_METHODS:
        return plain_url(event.url) or None
    return (plain_url(event.url or event.source_url) or None) if is_alone else None


def link_of_row(event: Event) -> str | None:
    """The page that a list's row links to."""
    return None if event.is_series else plain_url(event.url) or None


def adopted_times(linked: Iterable[tuple[str, Event]]) -> dict[str, dict[str, Any]]:
    """By id, the times that sightings take over from their counterparts. Each comes with its `own_page_of`."""
    groups: dict[str, list[Event]] = defaultdict(list)
    for link, event in linked:
        groups[link].append(event)
    adopted = {}
    for group in groups.values():
        entries = [event for event in group if event.method in FEED_METHODS]
        pages = [event for event in group if event.method not in FEED_METHODS]
        is_once_per_feed = len({entry.source_url for entry in entries}) == len(entries)
        if not is_once_per_feed or len({page.start_minute for page in pages}) != 1:
            continue
        for entry in entries:
            if trusted := _more_trusted(entry, pages[0]):
                for event in pages if trusted is entry else [entry]:
                    adopted[event.id] = times_of(trusted)
    return adopted


def times_of(event: Event) -> dict[str, Any]:
    return {name: getattr(event, name) for name in _TIME_FIELDS}


def starts_agree(one: str, other: str) -> bool:
    """Whether they name the same minute, or one names only the day of the other."""
    one, other = minute_of(one), minute_of(other)
    return one.startswith(other) or other.startswith(one)


def _more_trusted(entry: Event, page: Event) -> Event | None:
    """Whose times hold; None if the two agree, or may be different events."""
    if starts_agree(entry.start, page.start) or entry.start_minute == minute_of(page.doors):
        return None
    if similarity(title_words(entry.title), title_words(page.title)) < SIMILAR:
        return None
    if abs(entry.first_day - page.first_day) <= ONE_DAY:
        return page  # feeds often have the wrong zone
    today = max(day_of(event.last_seen) or date.today().isoformat() for event in (entry, page))
    if min(entry.start, page.start) < today:  # the page of an earlier or later edition
        return None
    return max(entry, page, key=lambda event: event.confidence)
