"""The dates on which a series takes place."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta, tzinfo
from heapq import merge
from itertools import chain, islice
from zoneinfo import ZoneInfo

from eventspider.items import Event, Exceptions, date_of, day_of, with_fields, without_offset
from eventspider.records import id_of
from eventspider.recurrence.rules import follow, has_end

MAX_OCCURRENCES = 1_000
OPEN_RULE_DAYS = 90
"""How far past today a rule without an end is expanded, when no last day is asked for."""
YEAR = timedelta(days=365)
_LONGEST_SERIES = 10 * YEAR


def occurrences(event: Event, first: date | None, last: date | None, today: date) -> list[Event]:
    """The event's occurrences that overlap the days from `first` to `last`, by start.

    They keep its id and rule, and its local time across a clock change. Past the limit, the oldest are left out.
    """
    if not event.is_series:
        return [event]
    since = max(first or date.min, event.first_day, today)
    if last is None:
        is_open = event.recurrence and not has_end(event.recurrence)
        last = _later(since, timedelta(days=OPEN_RULE_DAYS) if is_open else _LONGEST_SERIES)
    past: deque[Event] = deque(maxlen=MAX_OCCURRENCES)
    ahead: list[Event] = []
    for occurrence in _between(event, first or date.min, last):
        (past if occurrence.first_day < today else ahead).append(occurrence)
        if len(ahead) == MAX_OCCURRENCES:
            break
    return [*past, *ahead][-MAX_OCCURRENCES:]


def next_occurrences(event: Event, today: date, count: int) -> list[Event]:
    """Up to `count` occurrences that are not over by `today`."""
    return list(islice(_between(event, today, _later(max(today, event.first_day), _LONGEST_SERIES)), count))


def earliest_day(event: Event) -> str:
    """The first day on which the event is going on. An occurrence may have been moved to before its series' start."""
    added = event.exceptions.added if event.exceptions else []
    return day_of(min([event.start, *(fields["start"] for fields in added)]))


def final_day(event: Event) -> str:
    """The last day on which the event is going on, or 9999-12-31 for a series whose end is not in sight."""
    if not event.is_series:
        return _end_day(event)
    if event.recurrence and not has_end(event.recurrence):
        return date.max.isoformat()
    horizon = _later(max(date.today(), event.first_day), _LONGEST_SERIES)
    last = max(map(_end_day, _between(event, date.min, horizon)), default=_end_day(event))
    return date.max.isoformat() if date_of(last) > horizon - YEAR else last


def spelled_out(event: Event, today: date) -> list[Event]:
    """The event for a reader who knows rules but not exceptions.

    A series with exceptions ahead becomes its occurrences of the next year, each an event with an id of its own.
    """
    if event.exceptions is None:
        return [event]
    changed = chain(event.exceptions.skipped, (fields["start"] for fields in event.exceptions.added))
    if event.recurrence and all(date_of(start) < today for start in changed):
        return [replace(event, exceptions=None)]
    return [
        replace(occurrence, id=id_of(occurrence.id, occurrence.start_minute), recurrence=None, exceptions=None)
        for occurrence in occurrences(event, today, _later(max(today, event.first_day), YEAR), today)
    ]


def _between(event: Event, first: date, last: date) -> Iterator[Event]:
    exceptions = event.exceptions or Exceptions()
    template = replace(event, exceptions=event.exceptions and Exceptions())
    skipped = set(exceptions.skipped)
    length = event.last_day - event.first_day
    regular = (
        _moved(template, start)
        for start in _starts(event, last)
        if first - start.date() <= length and skipped.isdisjoint((f"{start:%Y-%m-%d}", f"{start:%Y-%m-%dT%H:%M}"))
    )
    added = sorted((with_fields(template, fields) for fields in exceptions.added), key=_start)
    for occurrence in merge(regular, added, key=_start):
        if occurrence.first_day <= last and occurrence.last_day >= first:
            yield occurrence


def _starts(event: Event, last: date) -> Iterator[datetime]:
    """The event's own start, then its rule's. So one whose rule cannot be followed takes place once."""
    start = _wall_clock(event.start)
    yield start
    if event.recurrence:
        yield from (moment for moment in follow(event.recurrence, start, last, _clock(event)) if moment > start)


def _clock(event: Event) -> tzinfo | None:
    if not event.start_time:
        return None
    return ZoneInfo(event.timezone) if event.timezone else datetime.fromisoformat(event.start).tzinfo


def _moved(event: Event, start: datetime) -> Event:
    """The event at another start. An offset without a zone is dropped, as the clocks may have changed."""
    shift = start - _wall_clock(event.start)
    if not shift:
        return event
    zone = ZoneInfo(event.timezone) if event.timezone else None

    def move(value: str | None) -> str | None:
        if value is None or date_of(value) > date.max - shift:
            return None
        moment = _wall_clock(value) + shift
        return moment.replace(tzinfo=zone).isoformat() if "T" in value else moment.date().isoformat()

    return replace(event, start=move(event.start) or event.start, end=move(event.end), doors=move(event.doors))


def _later(day: date, by: timedelta) -> date:
    return day + min(by, date.max - day)


def _start(event: Event) -> str:
    return without_offset(event.start)


def _end_day(event: Event) -> str:
    return day_of(max(event.start, event.end or ""))


def _wall_clock(value: str) -> datetime:
    return datetime.fromisoformat(value).replace(tzinfo=None)
