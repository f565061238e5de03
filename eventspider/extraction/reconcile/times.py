"""When a marked event takes place. Sites often give the wrong offset or none, so the visible time wins."""

from __future__ import annotations

import datetime as dt
import re
from dataclasses import dataclass, replace
from typing import NamedTuple
from zoneinfo import ZoneInfo

from eventspider.page.dates import Mention, read_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Span

_DAY = r"(\d{4})[-/]?(\d\d?)[-/]?(\d\d?)"
_CLOCK = r"(\d\d?):?(\d\d)(?::?\d\d(?:\.\d+)?)? ?(?:(Z|UTC|GMT)?(?:([+-])(\d\d?(?:\.\d+)?):?(\d\d)?)?)"
_ISO = re.compile(rf"{_DAY}(?:(?:T| |UTC|[A-Z]{{3,4}})(?:{_CLOCK})?)?", re.I)
_TIME_ALONE = re.compile(f"T?{_CLOCK}")
_YEARS = range(1971, 2200)
_MIDNIGHT, _LAST_MINUTE = dt.time(0), dt.time(23, 59)
_ZERO, _HOUR = dt.timedelta(0), dt.timedelta(hours=1)
_WAKING_HOURS = range(7, 24)
_LONGEST_WAIT = 2 * _HOUR
"""From the doors to the show."""
_NOWHERE = Span(0, 0)


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as markup writes it."""

    day: dt.date
    time: dt.time | None = None
    offset: dt.timedelta | None = None

    @property
    def wall(self) -> dt.datetime:
        return dt.datetime.combine(self.day, self.time or _MIDNIGHT)

    def shifted(self, by: dt.timedelta) -> Stamp:
        moment = self.wall + by
        return Stamp(moment.date(), moment.time()) if self.time is not None else self

    def shift_into(self, zone: str | None) -> dt.timedelta:
        """How far the zone's clocks are ahead of the written time."""
        if zone is None or self.offset is None:
            return _ZERO
        return (self.wall - self.offset).replace(tzinfo=dt.UTC).astimezone(ZoneInfo(zone)).replace(
            tzinfo=None
        ) - self.wall


def read_stamp(text: str | None, document: Document, hints: Hints, day: dt.date | None = None) -> Stamp | None:
    """ISO 8601, however loosely written, or else a date in words. A time alone is on `day`."""
    if not text:
        return None
    try:
        if day and (found := _TIME_ALONE.fullmatch(text)) and ":" in text:
            return Stamp(day, dt.time(int(found[1]), int(found[2])))
        stamp = _from_iso(found) if (found := _ISO.fullmatch(text)) and len(text) >= 8 else None
    except (ValueError, OverflowError):
        return None
    if not found:
        mentions = read_dates([text[:100]], document, hints)[0]
        dated = next((mention.day for mention in mentions if mention.day and (mention.has_year or day)), day)
        time = next((mention.time for mention in mentions if mention.time is not None), None)
        stamp = Stamp(dated, time) if dated and mentions else None
    return stamp if stamp and stamp.day.year in _YEARS else None


def _from_iso(found: re.Match[str]) -> Stamp:
    year, month, day, hour, minute, utc, sign, hours, minutes = found.groups()
    date = dt.date(int(year), int(month), int(day))
    if hour is None:
        return Stamp(date)
    offset = _ZERO if utc else None
    if sign and float(hours) <= 14:
        offset = dt.timedelta(hours=float(hours), minutes=int(minutes or 0)) * (-1 if sign == "-" else 1)
    days, hours_past = divmod(int(hour), 24)  # 24:00 is ISO 8601, and Japanese listings count the night on
    moment = dt.datetime.combine(date + dt.timedelta(days), dt.time(hours_past, int(minute)))
    return Stamp(moment.date(), moment.time(), offset)


def possible_days(start: Stamp) -> list[dt.date]:
    """The days that `start` may mean, the likeliest first."""
    if start.offset is None:
        return [start.day]
    return [start.day, start.day + dt.timedelta(days=-1 if start.wall.hour < 12 else 1)]


class Shown(NamedTuple):
    """What the page shows by a marked event's title."""

    near: list[Mention]
    """Dates and times that may be the event's: enough to confirm the markup."""
    own: list[Mention]
    """A date with its times that can be no other event's: enough to overrule it."""


class Settled(NamedTuple):
    when: Mention
    day_shown: bool
    time_shown: bool


def settle(start: Stamp, end: Stamp | None, doors: Stamp | None, zone: str | None, shown: Shown) -> Settled:
    """The local times of an event in `zone`."""
    into_zone = start.shift_into(zone)
    shift, witness = _confirmed(start, into_zone, shown.near) or _overruled(start, shown.own) or (_ZERO, None)
    if witness is None and _means_utc(start, into_zone, [mention.day for mention in shown.near if mention.day]):
        shift = into_zone
    local = start.shifted(shift)
    when = Mention(span=_NOWHERE, day=local.day, time=local.time)
    if witness is not None:
        when.doors, when.zone = witness.doors, witness.zone
        if local.time not in witness.more_times:
            when.time, when.end_time = witness.time, witness.end_time
    elif local.time == _MIDNIGHT or (start.offset == _ZERO and zone is None):
        when.time = None  # midnight stands for "no time", and UTC says nothing of an unknown zone's clocks
    if end is not None:
        _set_end(when, local, end.shifted(end.shift_into(zone) if shift and shift == into_zone else shift))
    if doors is not None and when.doors is None:
        opening = doors.shifted(shift if doors.offset is not None else _ZERO)
        if opening.day == when.day and opening.time not in (_MIDNIGHT, when.time):
            when.doors = opening.time
    return Settled(
        when, any(local.day in (mention.day, mention.end_day) for mention in shown.near), witness is not None
    )


def _confirmed(start: Stamp, into_zone: dt.timedelta, near: list[Mention]) -> tuple[dt.timedelta, Mention] | None:
    """The visible time that equals the markup's, as written or moved into the venue's zone; and that move."""
    for shift in (_ZERO, into_zone) if start.time is not None else ():
        local = start.shifted(shift)
        for mention in near:
            on_the_day = mention.day is None or covers(mention, local.day)
            if on_the_day and local.time in (mention.time, mention.doors, *mention.more_times):
                return shift, mention
    return None


def _overruled(start: Stamp, own: list[Mention]) -> tuple[dt.timedelta, Mention] | None:
    """The visible time that replaces the markup's, and how far from it that is."""
    for mention in own:
        day = own[0].day
        if day is None or mention.time is None or mention.time == _MIDNIGHT or mention.role == "end":
            continue
        shift = dt.datetime.combine(day, mention.time) - start.wall
        if day == start.day and start.time in (None, _MIDNIGHT):
            return _ZERO, mention
        if day == start.day and mention.time == mention.doors and -_LONGEST_WAIT <= shift < _ZERO:
            return _ZERO, replace(mention, time=start.time)
        if day == start.day or (start.offset is not None and _is_zone_difference(shift, start.offset)):
            return shift, mention
    return None


def _is_zone_difference(shift: dt.timedelta, offset: dt.timedelta) -> bool:
    return -12 * _HOUR <= shift + offset <= 14 * _HOUR and not shift % (_HOUR / 2)


def _means_utc(start: Stamp, into_zone: dt.timedelta, days: list[dt.date]) -> bool:
    """With no time on the page: whether the offset is true, and not a `Z` put after a local time."""
    local = start.shifted(into_zone)
    if local.day != start.day and days:
        return local.day in days and start.day not in days
    if start.offset or start.time == _MIDNIGHT:
        return False
    return local.wall.hour in _WAKING_HOURS or start.wall.hour not in _WAKING_HOURS


def _set_end(when: Mention, start: Stamp, end: Stamp) -> None:
    if end.wall <= start.wall or when.day is None:
        return
    vague = when.time is None or end.time in (None, _LAST_MINUTE) or start.time == _MIDNIGHT
    overnight = end.wall - start.wall < 24 * _HOUR and end.wall.hour < _WAKING_HOURS.start and start.time is not None
    if (
        not vague
        and when.end_time is None
        and (end.day > when.day or (end.time or _MIDNIGHT) > (when.time or _MIDNIGHT))
    ):
        when.end_time = end.time
    if end.day > when.day and not overnight:
        when.end_day = end.day


def covers(mention: Mention, day: dt.date) -> bool:
    return mention.day is not None and mention.day <= day <= (mention.end_day or mention.day)


def with_year_of(mention: Mention, days: list[dt.date]) -> Mention:
    """`mention` read as the markup reads it, where the page leaves the year or the order of day and month open."""
    if mention.day is not None and mention.day not in days:
        for day in days:
            same = (mention.day.month, mention.day.day) == (day.month, day.day)
            swapped = mention.numeric and (mention.day.day, mention.day.month) == (day.month, day.day)
            fits = not mention.has_weekday or mention.weekday_conflict or mention.day.weekday() == day.weekday()
            if (same or swapped) and fits and (not mention.has_year or mention.day.year == day.year):
                return replace(mention, day=day, end_day=None)
    return mention
