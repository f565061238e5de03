"""Several responses' events as those of one page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta

from eventspider.crawling.parsing import ParsedResponse
from eventspider.extraction.identity import assign_ids
from eventspider.items import DECLARED_METHODS, Event
from eventspider.text.similarity import alike

_FILLED_FROM_PAGE = ("location", "url", "description", "image", "price", "ticket_url")


def key_of(event: Event) -> tuple[str | None, ...]:
    """The same for an event that two pages of one source repeat."""
    return event.title, event.start, event.place_name, event.url


def as_one_page(pages: list[ParsedResponse], url: str, is_complete: bool) -> ParsedResponse:
    """The first of a source's pages, with the events of all."""
    data = DataEvents(pages)
    _set_events(pages[0], url, data.events, data.uids)
    assert pages[0].record
    pages[0].record.complete = is_complete
    return pages[0]


def _set_events(parsed: ParsedResponse, url: str, events: Iterable[Event], uids: dict[str, str]) -> None:
    """Make these the events of the response, as read from `url`. `uids` are by the ids that they have so far."""
    assert parsed.record
    distinct = list({key_of(event): event for event in events}.values())
    moved = [replace(event, source_url=url) for event in distinct]
    parsed.record.uids = assign_ids(moved, [uids.get(event.id) for event in distinct])
    origins = parsed.record.place_origins
    parsed.record.place_origins = {
        new.id: origins[old.id] for old, new in zip(distinct, moved, strict=True) if old.id in origins
    }
    parsed.record.url = url
    parsed.record.events = parsed.result.events = list({event.id: event for event in moved}.values())
    parsed.record.kind = parsed.result.kind = "multi" if moved else "none"


class DataEvents:
    """The events in the data behind a page, to compare with those in its text."""

    def __init__(self, parts: Iterable[ParsedResponse] = ()) -> None:
        self.events: list[Event] = []
        self.uids: dict[str, str] = {}
        self._by_day: defaultdict[date, list[Event]] = defaultdict(list)
        self.add(*parts)

    def add(self, *parts: ParsedResponse) -> None:
        for part in parts:
            self.events += part.result.events
            self.uids |= part.record.uids if part.record else {}
            for event in part.result.events:
                self._by_day[event.first_day].append(event)

    def twin_of(self, event: Event) -> Event | None:
        """A browser shows times in its own zone, so the day may be one off. The models may mistake the title."""
        for days in (0, -1, 1):
            for other in self._by_day.get(event.first_day + timedelta(days), ()):
                if alike(other.title, event.title):
                    return other
        if not event.start_time or event.method in DECLARED_METHODS:
            return None
        same_day = self._by_day.get(event.first_day, ())
        return next((other for other in same_day if other.start_minute == event.start_minute), None)

    def join(self, page: ParsedResponse) -> None:
        """Give the page these events, with their gaps filled from its own, and keep those that only it has."""
        assert page.record
        others = []
        for event in page.result.events:
            twin = self.twin_of(event)
            if twin is None:
                others.append(event)
            elif alike(twin.title, event.title):
                _fill_gaps(twin, event)
        was_own_page = page.result.kind != "multi" and len(self.events) + len(others) == 1
        _set_events(page, page.record.url, [*self.events, *others], self.uids)
        if was_own_page:
            page.record.kind = page.result.kind = "single"
        # Reading the HTML again would not give these events, and no wrapper can be learned from them.
        page.record.copy = page.record.votes = page.record.wrapper = None


def _fill_gaps(event: Event, shown: Event) -> None:
    for name in _FILLED_FROM_PAGE:
        if getattr(event, name) is None:
            setattr(event, name, getattr(shown, name))
    if not event.start_time and shown.start_time and event.first_day == shown.first_day and not event.end:
        event.start, event.end = shown.start, shown.end
    if event.status == "scheduled" and event.first_day == shown.first_day:
        event.status = shown.status
