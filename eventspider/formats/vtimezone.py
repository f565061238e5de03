"""A time zone as yearly rules, the one form of VTIMEZONE that desktop Outlook reads rightly."""

from __future__ import annotations

import calendar
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import icalendar
from dateutil.rrule import YEARLY, rrule, weekday

_FIRST_YEAR = 1970
_LAST_YEAR = 9000
_STEP = timedelta(minutes=15)


class _Change(NamedTuple):
    """A clock change, without its year."""

    month: int
    weekday: int
    hour: int
    minute: int
    """By the clock before the change."""
    before: timedelta
    after: timedelta
    name: str


def vtimezone(name: str, years: Iterable[int]) -> icalendar.Timezone | None:
    """The zone's definition, or None if no yearly rules hold for all the `years`."""
    years = sorted(set(years))
    if years[0] <= _FIRST_YEAR or years[-1] > _LAST_YEAR:
        return None
    zone = ZoneInfo(name)
    by_year = [_changes(zone, year) for year in (*years, years[-1] + 1)]
    january = {datetime(year, 1, 1, tzinfo=zone).utcoffset() for year in years}
    if len(january) > 1 or len({tuple(changes) for changes in by_year}) > 1 or len(by_year[0]) not in (0, 2):
        return None
    definition = icalendar.Timezone()
    definition.add("tzid", name)
    for change in by_year[0]:
        if not (ranks := set.intersection(*(changes[change] for changes in by_year))):
            return None
        definition.add_component(_yearly(change, min(ranks)))
    if not by_year[0]:
        now = datetime(years[-1], 1, 1, tzinfo=zone)
        offset = now.utcoffset() or timedelta(0)
        definition.add_component(_observance(datetime(_FIRST_YEAR, 1, 1), offset, offset, now.tzname() or ""))
    return definition


def _changes(zone: ZoneInfo, year: int) -> dict[_Change, set[int]]:
    """The year's clock changes, each with the ranks that its weekday has in the month: -1 for the last."""
    changes = {}
    for day in range(365 + calendar.isleap(year)):
        moment = datetime(year, 1, 1, tzinfo=UTC) + timedelta(days=day)
        before = _offset(zone, moment)
        if before == _offset(zone, moment + timedelta(days=1)):
            continue
        while _offset(zone, moment) == before:
            moment += _STEP
        wall, name = moment + before, moment.astimezone(zone).tzname() or ""
        change = _Change(wall.month, wall.weekday(), wall.hour, wall.minute, before, _offset(zone, moment), name)
        is_last = wall.day + 7 > calendar.monthrange(wall.year, wall.month)[1]
        changes[change] = {(wall.day + 6) // 7, -1} if is_last else {(wall.day + 6) // 7}
    return changes


def _offset(zone: ZoneInfo, moment: datetime) -> timedelta:
    return moment.astimezone(zone).utcoffset() or timedelta(0)


def _yearly(change: _Change, rank: int) -> icalendar.Component:
    since = datetime(_FIRST_YEAR, 1, 1, change.hour, change.minute)
    first = rrule(YEARLY, since, bymonth=change.month, byweekday=weekday(change.weekday, rank))[0]
    observance = _observance(first, change.before, change.after, change.name)
    observance.add("rrule", {"freq": "YEARLY", "bymonth": change.month, "byday": f"{rank}{weekday(change.weekday)}"})
    return observance


def _observance(start: datetime, before: timedelta, after: timedelta, name: str) -> icalendar.Component:
    observance = icalendar.TimezoneDaylight() if after > before else icalendar.TimezoneStandard()
    for key, value in {"dtstart": start, "tzoffsetfrom": before, "tzoffsetto": after, "tzname": name}.items():
        observance.add(key, value)
    return observance
