"""The starts, ends and doors that a date and a time on a page stand for."""

from __future__ import annotations

import datetime as dt
from typing import NamedTuple

from eventspider.page.dates import Mention
from eventspider.text.iso import ONE_DAY, Moment


class Showtime(NamedTuple):
    start: Moment
    end: Moment | None
    doors: Moment | None


def showtimes(date: Mention, time: Mention | None) -> list[Showtime]:
    """The times are `time`'s if it has any, or else `date`'s own."""
    if date.day is None:
        return []
    if date.running_on:
        return [Showtime(Moment(date.running_on), Moment(date.day), None)]
    clock = time if time is not None and time.time is not None else date
    day = date.day + ONE_DAY if clock.after_midnight and not date.recurrence else date.day
    start = Moment(day, clock.time)
    last_day = date.end_day if date.end_day and date.end_day > day else None
    first = Showtime(start, _end(start, last_day, clock.end_time), _doors(start, date.day, clock.doors or date.doors))
    further_end = Moment(last_day) if last_day else None
    return [first, *(Showtime(Moment(day, more), further_end, None) for more in clock.more_times)]


def _end(start: Moment, last_day: dt.date | None, time: dt.time | None) -> Moment | None:
    if last_day:
        return Moment(last_day, time)
    if start.time is None or time is None or time == start.time:
        return None
    return Moment(start.day + ONE_DAY if time < start.time else start.day, time)


def _doors(start: Moment, listed_day: dt.date, time: dt.time | None) -> Moment | None:
    """A show after midnight may open its doors on the day that it is listed under."""
    if time is None or start.time is None:
        return None
    if time <= start.time:
        return Moment(start.day, time)
    return Moment(listed_day, time) if listed_day < start.day else None
