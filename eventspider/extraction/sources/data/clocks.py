"""From a record's times as stated to the clocks at its venue. Several platforms write local time and call it UTC."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple
from zoneinfo import ZoneInfo

from eventspider.extraction.showtimes import Showtime
from eventspider.extraction.sources.data.records.record import Record
from eventspider.extraction.sources.data.records.times import UTC, Stated, Times
from eventspider.text.iso import LAST_MINUTE, MIDNIGHT, ONE_DAY, Moment

_PRESUMPTION, _WITH_A_ZONE = 1, 3
"""How much it takes to call UTC false: of any data, and on top of that of data which names its zone."""
_SHOWN, _AT_NIGHT = 3, 2
"""The weight of a start that is also shown as local time, and of one that would fall in the small hours."""
_NIGHT = range(1, 7)
_HOUR = dt.timedelta(hours=1)


class Witness(NamedTuple):
    """A record whose start is in UTC, and what else is known of that start."""

    record: Record
    zone: str
    shown: set[dt.time]
    """The times that the page shows by its title."""


def is_utc_true(witnesses: Iterable[Witness]) -> bool:
    """One source writes all its times alike, so all its records decide together. Each time of day counts once."""
    votes: dict[tuple[dt.time | None, dt.time | None], int] = {}
    presumption = _PRESUMPTION
    for record, zone, shown in witnesses:
        start = record.times.start
        written, moved = start.moment, _moved(start.moment, zone)
        shown = shown | ({start.clock} if start.clock is not None else set())
        vote = _SHOWN * ((moved.time in shown) - (written.time in shown))
        vote = vote or _AT_NIGHT * ((written.wall.hour in _NIGHT) - (moved.wall.hour in _NIGHT))
        votes[written.time, moved.time] = max(vote, votes.get((written.time, moved.time), 0), key=abs)
        if record.timezone:
            presumption = _PRESUMPTION + _WITH_A_ZONE
    return presumption + sum(votes.values()) >= 0


def are_only_days(records: list[Record]) -> bool:
    """Whether midnight in UTC stands for a day without a time, as it does if the records have no other times."""
    stated = (one for record in records for one in (record.times.start, record.times.end) if one and one.is_utc)
    return all(one.moment.time in (MIDNIGHT, LAST_MINUTE) for one in stated)


def are_ends_exclusive(records: list[Record]) -> bool:
    """Whether a last day is written as the day after it, as in iCalendar. Then no event ends on its first day."""
    periods = [(record.times.start.moment, record.times.end.moment) for record in records if record.times.end]
    lengths = {(end.day - start.day).days for start, end in periods if start.time is None and end.time is None}
    return 1 in lengths and 0 not in lengths


class Reckoning(NamedTuple):
    """How a source's times are to be read."""

    is_utc_true: bool
    are_only_days: bool
    are_ends_exclusive: bool
    names_zone: bool
    """Data that names its zone has its offsets right. Other sites often write one offset all the year round."""


def at_venue(times: Times, zone: str | None, reckoning: Reckoning) -> Showtime:
    """Without a zone, a time keeps its offset."""
    start = _local(times.start, zone, reckoning, times.is_all_day)
    end = _local(times.end, zone, reckoning, times.is_all_day) if times.end else None
    if times.is_all_day or start.time is None or (start.time == MIDNIGHT and _is_vague(end)):
        last_day = end and _last_day(end, reckoning.are_ends_exclusive)
        return Showtime(Moment(start.day), Moment(last_day) if last_day and last_day > start.day else None, None)
    doors = _local(times.doors, zone, reckoning, is_day=False) if times.doors else None
    if doors and times.start.is_utc and not (times.doors and times.doors.is_utc):
        doors = doors._replace(day=start.day)
    is_before = doors and doors.time not in (None, MIDNIGHT) and start.wall - ONE_DAY / 2 < doors.wall < start.wall
    return Showtime(start, end and _end(start, end), doors if is_before else None)


def _local(stated: Stated, zone: str | None, reckoning: Reckoning, is_day: bool) -> Moment:
    moment, clock = stated.moment, stated.clock
    if moment.offset is None:
        return moment
    if not stated.is_utc:
        moved = _moved(moment, zone) if zone else moment
        is_fixed_offset = not reckoning.names_zone and abs(moved.wall - moment.wall) <= _HOUR
        return moment._replace(offset=None) if zone and (is_day or is_fixed_offset) else moved
    means_a_day = reckoning.are_only_days or (is_day and moment.time in (MIDNIGHT, LAST_MINUTE))
    local = moment._replace(offset=None)
    if reckoning.is_utc_true and zone and (not means_a_day or _moved(moment, zone).time == clock):
        local = _moved(moment, zone)
    elif reckoning.is_utc_true and not means_a_day:
        return moment if clock is None else _nearest(moment, clock)
    return local if clock is None else Moment(local.day, clock)


def _moved(moment: Moment, zone: str) -> Moment:
    instant = moment.wall.replace(tzinfo=dt.timezone(moment.offset or UTC))
    return Moment.of(instant.astimezone(ZoneInfo(zone)).replace(tzinfo=None))


def _nearest(instant: Moment, clock: dt.time) -> Moment:
    """The day on which the clocks of an unknown zone show `clock` at that instant."""
    readings = (Moment(instant.day + days * ONE_DAY, clock) for days in (0, -1, 1))
    return min(readings, key=lambda reading: abs(reading.wall - instant.wall))


def _is_vague(end: Moment | None) -> bool:
    return end is None or end.time in (None, MIDNIGHT, LAST_MINUTE)


def _last_day(end: Moment, is_exclusive: bool) -> dt.date:
    return end.day - ONE_DAY if (end.time is None and is_exclusive) or end.time == MIDNIGHT else end.day


def _end(start: Moment, end: Moment) -> Moment | None:
    if end.time is None:
        return end if end.day > start.day else None
    if end.day == start.day and end.wall < start.wall and end.wall.hour < _NIGHT.stop:
        return end._replace(day=end.day + ONE_DAY)
    return end if end.wall > start.wall else None
