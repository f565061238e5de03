"""When a marked event takes place. Sites often give the wrong offset or none, so the visible time wins."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace
from typing import NamedTuple
from zoneinfo import ZoneInfo

from eventspider.extraction.parsed import ParsedPage
from eventspider.page.dates import Mention, read_dates
from eventspider.page.layout import Span
from eventspider.text.iso import LAST_MINUTE, MIDNIGHT, ONE_DAY, Moment, is_iso, parse_iso

_LONGEST_DATE = 100
_YEARS = range(1971, 2200)
_ZERO, _MINUTE, _HOUR = dt.timedelta(0), dt.timedelta(minutes=1), dt.timedelta(hours=1)
_WAKING_HOURS = range(7, 24)
_LONGEST_WAIT = 2 * _HOUR
"""From the doors to the show."""
_NOWHERE = Span(0, 0)


def read_moment(text: str | None, page: ParsedPage, day: dt.date | None = None) -> Moment | None:
    """To the minute, from ISO 8601 however loosely written, or else from a date in words. A time alone is on `day`."""
    if not text:
        return None
    if day and ":" in text and is_iso(on_day := f"{day}T{text.removeprefix('T')}"):
        moment = parse_iso(on_day)
        moment = moment and moment._replace(offset=None)
    else:
        moment = parse_iso(text) if is_iso(text) else _from_words(text, page, day)
    if moment is None or moment.day.year not in _YEARS:
        return None
    return moment._replace(time=moment.time and moment.time.replace(second=0))


def _from_words(text: str, page: ParsedPage, day: dt.date | None) -> Moment | None:
    mentions = read_dates([text[:_LONGEST_DATE]], page.document, page.hints)[0]
    day = next((mention.day for mention in mentions if mention.day and (mention.has_year or day)), day)
    time = next((mention.time for mention in mentions if mention.time is not None), None)
    return Moment(day, time) if day and mentions else None


def _shifted(moment: Moment, by: dt.timedelta) -> Moment:
    return moment if moment.time is None else Moment.of(moment.wall + by)


def _shift_into(moment: Moment, zone: str | None) -> dt.timedelta:
    """How far the zone's clocks are ahead of the written time."""
    if zone is None or moment.offset is None:
        return _ZERO
    instant = moment.wall.replace(tzinfo=dt.timezone(moment.offset))
    return instant.astimezone(ZoneInfo(zone)).replace(tzinfo=None) - moment.wall


def possible_days(start: Moment) -> list[dt.date]:
    """The days that `start` may mean, the likeliest first."""
    if start.offset is None:
        return [start.day]
    return [start.day, start.day - ONE_DAY if start.wall.hour < 12 else start.day + ONE_DAY]


class Shown(NamedTuple):
    """What the page shows by a marked event's title."""

    near: list[Mention]
    """Dates and times that may be the event's: enough to confirm the markup."""
    own: list[Mention]
    """A date with its times that can be no other event's: enough to overrule it."""
    title: Span | None = None
    """The occurrence of the title that is nearest to them."""


class Settled(NamedTuple):
    when: Mention
    day_shown: bool
    time_shown: bool
    time_is_marked: bool


def settle(start: Moment, end: Moment | None, doors: Moment | None, zone: str | None, shown: Shown) -> Settled:
    """The local times of an event in `zone`."""
    start, end = _whole_days(start, end)
    into_zone = _shift_into(start, zone)
    confirmed = _confirmed(start, into_zone, shown.near)
    shift, seen = confirmed or _overruled(start, shown.own) or (_ZERO, None)
    if seen is None and _means_utc(start, into_zone, [mention.day for mention in shown.near if mention.day]):
        shift = into_zone
    local = _shifted(start, shift)
    when = Mention(span=_NOWHERE, day=local.day, time=local.time)
    if seen is not None:
        when.doors, when.zone = seen.doors, seen.zone
        if local.time not in seen.more_times:
            when.time, when.end_time = seen.time, seen.end_time
    elif local.time == MIDNIGHT or (start.offset == _ZERO and zone is None):
        when.time = None  # midnight stands for "no time", and UTC says nothing of an unknown zone's clocks
    if end is not None:
        _set_end(when, local, _shifted(end, _shift_into(end, zone) if shift and shift == into_zone else shift))
    if doors is not None and when.doors is None:
        opening = _shifted(doors, shift if doors.offset is not None else _ZERO)
        if opening.day == when.day and opening.time not in (MIDNIGHT, when.time):
            when.doors = opening.time
    day_shown = any(local.day in (mention.day, mention.end_day) for mention in shown.near)
    time_is_marked = seen is not None and (confirmed is not None or when.time == start.time)
    return Settled(when, day_shown, seen is not None, time_is_marked)


def _whole_days(start: Moment, end: Moment | None) -> tuple[Moment, Moment | None]:
    """`08:00` to `07:59` means whole days, written in another zone or by a site whose day starts in the morning."""
    if end is None or start.time in (None, MIDNIGHT) or end.time is None:
        return start, end
    days, rest = divmod(end.wall + _MINUTE - start.wall, ONE_DAY)
    if days < 1 or rest:
        return start, end
    first = (start.wall + ONE_DAY / 2).date() if start.offset == _ZERO else start.day
    return Moment(first), Moment(first + (days - 1) * ONE_DAY)


def _confirmed(start: Moment, into_zone: dt.timedelta, near: list[Mention]) -> tuple[dt.timedelta, Mention] | None:
    """The visible time that equals the markup's, as written or moved into the venue's zone; and that move."""
    for shift in (_ZERO, into_zone) if start.time is not None else ():
        local = _shifted(start, shift)
        for mention in near:
            on_the_day = mention.day is None or covers(mention, local.day)
            if on_the_day and local.time in (mention.time, mention.doors, *mention.more_times):
                return shift, mention
    return None


def _overruled(start: Moment, own: list[Mention]) -> tuple[dt.timedelta, Mention] | None:
    """The visible time that replaces the markup's, and how far from it that is."""
    for mention in own:
        day = own[0].day
        if day is None or mention.time is None or mention.time == MIDNIGHT or mention.role == "end":
            continue
        shift = dt.datetime.combine(day, mention.time) - start.wall
        if day == start.day and start.time in (None, MIDNIGHT):
            return _ZERO, mention
        if day == start.day and mention.time == mention.doors and -_LONGEST_WAIT <= shift < _ZERO:
            return _ZERO, replace(mention, time=start.time)
        if day == start.day or (start.offset is not None and _is_zone_difference(shift, start.offset)):
            return shift, mention
    return None


def _is_zone_difference(shift: dt.timedelta, offset: dt.timedelta) -> bool:
    return -12 * _HOUR <= shift + offset <= 14 * _HOUR and not shift % (_HOUR / 2)


def _means_utc(start: Moment, into_zone: dt.timedelta, days: list[dt.date]) -> bool:
    """With no time on the page: whether the offset is true, and not a `Z` put after a local time."""
    local = _shifted(start, into_zone)
    if local.day != start.day and days:
        return local.day in days and start.day not in days
    if start.offset or start.time == MIDNIGHT:
        return False
    return local.wall.hour in _WAKING_HOURS or start.wall.hour not in _WAKING_HOURS


def _set_end(when: Mention, start: Moment, end: Moment) -> None:
    if end.wall <= start.wall or when.day is None:
        return
    vague = when.time is None or end.time in (None, LAST_MINUTE) or start.time == MIDNIGHT
    overnight = end.wall - start.wall < 24 * _HOUR and end.wall.hour < _WAKING_HOURS.start and start.time is not None
    if not vague and when.end_time is None and end.wall > Moment(when.day, when.time).wall:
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
