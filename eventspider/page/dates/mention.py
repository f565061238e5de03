"""A date or time found on a page, and the ISO times that it stands for."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from eventspider.page.layout import Span

ONE_DAY = dt.timedelta(days=1)
_zone = cache(ZoneInfo)  # its own cache holds only eight zones


@dataclass(slots=True, kw_only=True)
class Mention:
    """One date, one time, or a date with the time that follows it."""

    span: Span
    """All its words: weekday, "from", time, zone."""
    day: dt.date | None = None
    """None for a time standing alone."""
    time: dt.time | None = None
    """The start of the show. It is the doors only when nothing else is given."""
    end_day: dt.date | None = None
    end_time: dt.time | None = None
    doors: dt.time | None = None
    more_times: tuple[dt.time, ...] = ()
    """Further showtimes."""
    after_midnight: bool = False
    """The time was written as 24:00 or later, so it falls on the morning after `day`."""
    recurrence: str | None = None
    """An RRULE value; `day` is then the next occurrence."""
    zone: str | None = None
    """An IANA name, if the text names a zone."""
    role: str | None = None
    """What the words round it call it: event, end, doors, deadline, sale, published or hours."""
    has_year: bool = False
    has_weekday: bool = False
    weekday_conflict: bool = False
    numeric: bool = False
    ambiguous: bool = False
    """Day and month could be swapped, and the page gives no evidence."""
    relative: bool = False
    inherited: bool = False
    """The month or year comes from a heading or a grid."""
    from_attribute: bool = False


class Times(NamedTuple):
    """One showing, in the form of `Event`'s fields."""

    start: str
    end: str | None
    doors: str | None
    recurrence: str | None


def iso(day: dt.date, time: dt.time | None, timezone: str | None) -> str:
    """A day, or a wall-clock time with the offset that `timezone` has then."""
    if time is None:
        return day.isoformat()
    return dt.datetime.combine(day, time, _zone(timezone) if timezone else None).isoformat(timespec="seconds")


def schedule(date: Mention, time: Mention | None, timezone: str | None) -> list[Times]:
    """One entry for each showtime. The times are `time`'s if it has any, or else `date`'s own."""
    if date.day is None:
        return []
    clock = time if time is not None and time.time is not None else date
    zone = timezone or clock.zone
    day = date.day + ONE_DAY if clock.after_midnight and not date.recurrence else date.day
    start = iso(day, clock.time, zone)
    doors = _doors(date.day, day, clock.doors or date.doors, clock.time, zone)
    first = Times(start, _end(day, date.end_day, clock, zone), doors, date.recurrence)
    last_day = date.end_day.isoformat() if date.end_day and date.end_day > day else None
    return [first, *(Times(iso(day, more, zone), last_day, None, date.recurrence) for more in clock.more_times)]


def _doors(listed: dt.date, day: dt.date, doors: dt.time | None, start: dt.time | None, zone: str | None) -> str | None:
    if doors is None or start is None:
        return None
    if doors <= start:
        return iso(day, doors, zone)
    return iso(listed, doors, zone) if listed < day else None


def _end(day: dt.date, end_day: dt.date | None, clock: Mention, zone: str | None) -> str | None:
    if end_day is not None and end_day > day:
        return iso(end_day, clock.end_time, zone)
    if clock.time is None or clock.end_time is None or clock.end_time == clock.time:
        return None
    return iso(day + ONE_DAY if clock.end_time < clock.time else day, clock.end_time, zone)
