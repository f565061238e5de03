"""Events in the order of the calendar, with each recurring one spelt out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from eventspider.consolidation import without_repeats
from eventspider.items import Event

OPEN_RULE_DAYS = 90
"""How far a rule without an end is expanded, when no last day is asked for."""
MAX_OCCURRENCES = 1_000
_NIGHT_ENDS = "06:00"
_UNTIL = re.compile(r";?UNTIL=(\d{8})(T\d{6})?(Z?)")
_DAILY_OR_SLOWER = re.compile(r"FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)\b")
_ENDLESS_WORK = re.compile(r"INTERVAL=(0+\b|-)|BY(MINUTE|SECOND)=\d+,")


def listing(events: Iterable[Event], first: date | None = None, last: date | None = None) -> list[Event]:
    """Everything that is on between two days, by start. Occurrences keep their event's id and rule."""
    events = list(events)
    listed = (
        occurrence
        for event in events
        for occurrence in _occurrences(event, first, last)
        if (not first or last_day(occurrence) >= first) and (not last or first_day(occurrence) <= last)
    )
    series = {event.id for event in events if event.recurrence}
    return sorted(
        without_repeats(listed, series), key=lambda event: (event.start[:19], event.title.casefold(), event.id)
    )


def first_day(event: Event) -> date:
    return date.fromisoformat(event.start[:10])


def last_day(event: Event) -> date:
    """The day it ends; a night that runs into the small hours belongs to the day before."""
    end = event.end or event.start
    small_hours = "T" in end and end[11:16] <= _NIGHT_ENDS
    return max(first_day(event), date.fromisoformat(end[:10]) - timedelta(days=small_hours))


def _occurrences(event: Event, first: date | None, last: date | None) -> list[Event]:
    """An event whose rule cannot be followed is listed once, on the day that its page gave."""
    rule = (event.recurrence or "").upper()
    if not _DAILY_OR_SLOWER.search(rule) or _ENDLESS_WORK.search(rule):
        return [event]
    try:
        return [_moved(event, start) for start in _starts(event, rule, first, last)]
    except (ValueError, TypeError, OverflowError, IndexError):
        return [event]


def _starts(event: Event, rule: str, first: date | None, last: date | None) -> Iterator[datetime]:
    """The event's own start, then those in the period. 19:00 stays 19:00 when the clocks change."""
    start = _wall_clock(event.start)
    first = max(first or date.min, start.date())
    until = _UNTIL.search(rule)
    if last is None:
        last = date.max if until or "COUNT=" in rule else first + timedelta(days=OPEN_RULE_DAYS)
    earliest = datetime.combine(first - (last_day(event) - first_day(event)), time.min)
    latest = min(datetime.combine(last, time.max), _local_until(until, event) if until else datetime.max)
    moments = takewhile(lambda moment: moment <= latest, _follow(_UNTIL.sub("", rule).strip(";"), start))
    yield start
    yield from islice((moment for moment in moments if moment >= earliest and moment > start), MAX_OCCURRENCES - 1)


def _follow(rule: str, start: datetime) -> Iterator[datetime]:
    """dateutil searches up to the year 9999 for a day that never comes, so it is given the last 400-year cycle."""
    years = (date.max.year - start.year) // 400 * 400
    for moment in rrulestr(rule, dtstart=start.replace(year=start.year + years)):
        yield moment.replace(year=moment.year - years)


def _local_until(until: re.Match[str], event: Event) -> datetime:
    day, clock, utc = until.groups()
    moment = datetime.fromisoformat(f"{day}{clock}{utc}" if clock else f"{day}T235959")
    zone = ZoneInfo(event.timezone) if event.timezone else datetime.fromisoformat(event.start).tzinfo
    return (moment.astimezone(zone) if moment.tzinfo and zone else moment).replace(tzinfo=None)


def _moved(event: Event, start: datetime) -> Event:
    shift = start - _wall_clock(event.start)
    if not shift:
        return event

    def move(value: str) -> str:
        moment = _wall_clock(value) + shift
        if "T" not in value:
            return moment.date().isoformat()
        return moment.replace(tzinfo=ZoneInfo(event.timezone) if event.timezone else None).isoformat()

    return replace(
        event, start=move(event.start), end=event.end and move(event.end), doors=event.doors and move(event.doors)
    )


def _wall_clock(value: str) -> datetime:
    return datetime.fromisoformat(value).replace(tzinfo=None)
