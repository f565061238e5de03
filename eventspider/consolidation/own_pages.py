"""A feed's entry and the page that it links to are one event, even where they disagree on when it is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from eventspider.consolidation.titles import SIMILAR, similarity, title_words
from eventspider.items import Event
from eventspider.text.urls import plain_url

_TIME_FIELDS = ("start", "end", "doors", "timezone")


def own_page_of(event: Event, is_alone: bool) -> str | None:
    """The page that a feed's entry links to, or the page of an event that `is_alone` on it."""
    if event.is_series:
        return None
    if event.method == "feed":
        return plain_url(event.url) or None
    return (plain_url(event.url or event.source_url) or None) if is_alone else None


def adopted_times(linked: Iterable[tuple[str, Event]]) -> dict[str, dict[str, Any]]:
    """By id, the times that sightings take over from their counterparts. Each comes with its `own_page_of`."""
    groups: dict[str, list[Event]] = defaultdict(list)
    for link, event in linked:
        groups[link].append(event)
    adopted = {}
    for group in groups.values():
        entries = [event for event in group if event.method == "feed"]
        pages = [event for event in group if event.method != "feed"]
        is_one_date = set(Counter(entry.source_url for entry in entries).values()) == {1}
        if is_one_date and len({page.start[:16] for page in pages}) == 1:
            for entry in entries:
                leader = _believed(entry, pages[0])
                if leader is None:
                    continue
                followers = pages if leader is entry else [entry]
                for follower in followers:
                    adopted[follower.id] = {name: getattr(leader, name) for name in _TIME_FIELDS}
    return adopted


def _believed(entry: Event, page: Event) -> Event | None:
    """Whose times hold; None if the two agree, or may be different events."""
    shorter = min(len(entry.start), len(page.start), 16)
    if entry.start[:shorter] == page.start[:shorter] or entry.start[:16] == (page.doors or "")[:16]:
        return None
    if similarity(title_words(entry.title), title_words(page.title)) < SIMILAR:
        return None
    if abs((date.fromisoformat(entry.start[:10]) - date.fromisoformat(page.start[:10])).days) <= 1:
        return page  # feeds often have the wrong zone
    today = max(event.last_seen or date.today().isoformat() for event in (entry, page))[:10]
    if min(entry.start, page.start) < today:  # the page of an earlier or later edition
        return None
    return max(entry, page, key=lambda event: event.confidence)
