"""When an entry takes place, as written and at the venue."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from eventspider.extraction.sources.feed.syntax import Component, Property
from eventspider.extraction.sources.feed.zones import Zones
from eventspider.page.dates.durations import parse_duration
from eventspider.text.iso import ONE_DAY, Moment, parse_iso

_YEARS = range(1900, 9000)
_ALL_DAY_FLAGS = ("X-MICROSOFT-CDO-ALLDAYEVENT", "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT")
_LONGEST_NIGHT = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class Period:
    """An entry's times as written. A `start` without a zone is the venue's own time."""

    start: datetime
    end: datetime | None
    """For whole days, the midnight after the last."""
    is_all_day: bool

    def starting(self, start: datetime) -> Period:
        """A period of the same length."""
        return Period(start, self.end and start + (self.end - self.start), self.is_all_day)

    def at_venue(self, zone: str | None) -> tuple[Moment, Moment | None]:
        """The start and end as a candidate has them."""
        if not self.is_all_day:
            return _at_venue(self.start, zone), _at_venue(self.end, zone) if self.end else None
        last_day = (self.end or self.start).date() - ONE_DAY
        return Moment(self.start.date()), Moment(last_day) if last_day > self.start.date() else None


def read_period(entry: Component, zones: Zones) -> Period | None:
    """None without a usable start. An end that cannot be used is left out."""
    if not (starts := read_moments(entry.all("DTSTART"), zones)):
        return None
    written = starts[0]
    start = written if isinstance(written, datetime) else datetime.combine(written, time.min)
    end = _end(entry, start, zones, is_day=not isinstance(written, datetime))
    is_flagged = any(entry.value(flag).upper() == "TRUE" for flag in _ALL_DAY_FLAGS)
    if not isinstance(written, datetime) or _is_whole_days(start, end):
        return Period(_midnight(start), end and _midnight(end + ONE_DAY - timedelta(seconds=1)), True)
    if is_flagged:  # the venue's midnights, written in another zone
        return Period(_midnight(start + ONE_DAY / 2), end and _midnight(end + ONE_DAY / 2), True)
    return Period(start, end, False)


def read_moments(properties: list[Property], zones: Zones) -> list[date]:
    """The days and times in the properties, without those that are malformed. Of a period, its start."""
    values = ((text.partition("/")[0], found) for found in properties for text in found.value.split(","))
    return [moment for text, found in values if (moment := _moment(text, found, zones))]


def read_extra_periods(entry: Component, period: Period, zones: Zones) -> list[Period]:
    """The entry's RDATEs. What one does not state, it has from `period`."""
    periods = []
    for found in entry.all("RDATE"):
        for text in found.value.split(","):
            start_text, _, end_text = text.partition("/")
            if moment := _moment(start_text, found, zones):
                extra = period.starting(on_clock_of(moment, period))
                stated = _moment(end_text, found, zones)
                end = on_clock_of(stated, period) if stated else _after(extra.start, end_text)
                periods.append(Period(extra.start, end if end and end > extra.start else extra.end, period.is_all_day))
    return periods


def on_clock_of(moment: date, period: Period) -> datetime:
    """A day or time in the zone of the period's start. A day alone takes that start's time."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, period.start.timetz())
    if period.is_all_day:
        return _midnight(moment)
    return _in_zone_of(moment, period.start)


def _moment(text: str, found: Property, zones: Zones) -> date | None:
    moment = parse_iso(text.strip())
    if moment is None or moment.day.year not in _YEARS:
        return None
    if moment.time is None or (found.parameters.get("VALUE", "").upper() == "DATE" and moment.time == time.min):
        return moment.day
    zone = zones.find(found.parameters.get("TZID", "")) if moment.offset is None else timezone(moment.offset)
    return moment.wall.replace(tzinfo=zone)


def _end(entry: Component, start: datetime, zones: Zones, is_day: bool) -> datetime | None:
    for moment in read_moments(entry.all("DTEND"), zones):
        if not isinstance(moment, datetime):
            if is_day or start.time() == time.min:
                return datetime.combine(moment, time.min, start.tzinfo)
            continue
        end = _in_zone_of(moment, start)
        if timedelta(0) < end + ONE_DAY - start <= _LONGEST_NIGHT:  # the small hours, under the day of the start
            end += ONE_DAY
        if end > start:
            return end
    return _after(start, entry.value("DURATION"))


def _after(start: datetime, duration: str) -> datetime | None:
    with suppress(OverflowError):
        if (length := parse_duration(duration)) and (start + length).year in _YEARS:
            return start + length
    return None


def _in_zone_of(moment: datetime, other: datetime) -> datetime:
    if moment.tzinfo and other.tzinfo:
        return moment.astimezone(other.tzinfo)
    return moment.replace(tzinfo=other.tzinfo)


def _is_whole_days(start: datetime, end: datetime | None) -> bool:
    """Whether it runs from midnight to midnight, or to the minute before."""
    if end is None or start.time() != time.min or end <= start:
        return False
    return end.time() == time.min or (end.time() >= time(23, 59) and start.tzinfo is not UTC)


def _midnight(moment: datetime) -> datetime:
    return datetime.combine(moment.date(), time.min)


def _at_venue(moment: datetime, zone: str | None) -> Moment:
    if zone:
        moment = moment.astimezone(ZoneInfo(zone)) if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone))
    return Moment.of(moment)
