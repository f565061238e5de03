"""Events in the order of the calendar, with each recurring one spelt out."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date, timedelta

from eventspider.consolidation import without_repeats
from eventspider.items import Event
from eventspider.recurrence.occurrences import occurrences

_NIGHT_ENDS = "06:00"


def listing(
    events: Iterable[Event], first: date | None = None, last: date | None = None, hidden: Iterable[Event] = ()
) -> list[Event]:
    """Everything that is on between two days, by start. No series stands in for one of the `hidden` events."""
    return _in_order(_between(events, first, last), hidden)


def crawl_listing(events: Iterable[Event], hidden: Iterable[Event] = ()) -> list[Event]:
    """Every dated event, and each series from today on, by start."""
    events = list(events)
    dated = [event for event in events if not event.is_series]
    return _in_order(dated + _between([event for event in events if event.is_series], date.today(), None), hidden)


def first_day(event: Event) -> date:
    return date.fromisoformat(event.start[:10])


def last_day(event: Event) -> date:
    """The day it ends; a night that runs into the small hours belongs to the day before."""
    end = event.end or event.start
    small_hours = "T" in end and end[11:16] <= _NIGHT_ENDS
    return max(first_day(event), date.fromisoformat(end[:10]) - timedelta(days=small_hours))


def _between(events: Iterable[Event], first: date | None, last: date | None) -> list[Event]:
    today = date.today()
    return [
        occurrence
        for event in events
        for occurrence in occurrences(event, first, last, today)
        if (not first or last_day(occurrence) >= first) and (not last or first_day(occurrence) <= last)
    ]


def _in_order(events: list[Event], hidden: Iterable[Event]) -> list[Event]:
    return sorted(
        without_repeats(events, hidden), key=lambda event: (event.start[:19], event.title.casefold(), event.id)
    )
