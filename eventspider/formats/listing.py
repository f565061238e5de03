"""Events in the order of the calendar, with each recurring one spelt out."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date

from eventspider.consolidation import without_repeats
from eventspider.items import Event, time_of, without_offset
from eventspider.recurrence.occurrences import occurrences
from eventspider.text.iso import ONE_DAY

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


def closing_day(event: Event) -> date:
    """The day it ends, as people count: a night that runs into the small hours belongs to the day before."""
    ends_at_night = "" < time_of(event.end) <= _NIGHT_ENDS
    return event.last_day - ONE_DAY if ends_at_night and event.last_day > event.first_day else event.last_day


def _between(events: Iterable[Event], first: date | None, last: date | None) -> list[Event]:
    today = date.today()
    return [
        occurrence
        for event in events
        for occurrence in occurrences(event, first, last, today)
        if (not first or closing_day(occurrence) >= first) and (not last or occurrence.first_day <= last)
    ]


def _in_order(events: list[Event], hidden: Iterable[Event]) -> list[Event]:
    distinct = without_repeats(events, hidden)
    return sorted(distinct, key=lambda event: (without_offset(event.start), event.title.casefold(), event.id))
