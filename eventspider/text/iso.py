"""Days and times in ISO 8601: read however loosely they are written, and written strictly."""

from __future__ import annotations

import datetime as dt
import re
from functools import cache
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

ONE_DAY = dt.timedelta(days=1)
MIDNIGHT, LAST_MINUTE = dt.time(0), dt.time(23, 59)

_DAY = r"(?P<year>\d{4})[-/.]?(?P<month>\d\d?)[-/.]?(?P<day>\d\d?)"
_SEPARATOR = r"(?:T| +|[A-Z]{3,4})"  # templates print a zone's abbreviation where they meant a literal T
_CLOCK = r"(?P<hour>\d\d?):?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:\.\d+)?)?"
_OFFSET = r" ?(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<hours>\d\d?(?:\.\d+)?):?(?P<minutes>\d\d)?)?"
_ISO = re.compile(rf"{_DAY}(?:{_SEPARATOR}(?:{_CLOCK})?)?{_OFFSET}", re.I)
_ISO_PREFIX = re.compile(rf"(?=[-/.\d]{{8}}){_ISO.pattern}(?!\d)", re.I)  # neither a month alone, nor part of a number
_THEN_PM = re.compile(r" ?p\.?m\b", re.I)
_SHORTEST = len("20270306")
_LARGEST_OFFSET_HOURS = 14
_zone = cache(ZoneInfo)  # its own cache holds only eight zones


class Moment(NamedTuple):
    """A day, with the wall-clock time and the UTC offset if they are known."""

    day: dt.date
    time: dt.time | None = None
    offset: dt.timedelta | None = None

    @classmethod
    def of(cls, moment: dt.datetime) -> Self:
        return cls(moment.date(), moment.time(), moment.utcoffset())

    @property
    def wall(self) -> dt.datetime:
        """Without the offset. A day alone starts at midnight."""
        return dt.datetime.combine(self.day, self.time or dt.time.min)

    def iso(self, zone: str | None = None) -> str:
        """A day, or a time with the offset that `zone` has then. Without a zone, a time keeps its own offset."""
        if self.time is None:
            return self.day.isoformat()
        own = None if self.offset is None else dt.timezone(self.offset)
        return dt.datetime.combine(self.day, self.time, _zone(zone) if zone else own).isoformat(timespec="seconds")


def is_iso(text: str) -> bool:
    """Whether `text` has the form of ISO 8601, even if it names no real day."""
    return _ISO.fullmatch(text) is not None


def parse_iso(text: str, *, prefix: bool = False) -> Moment | None:
    """None unless `text` names a real day. With `prefix`, other text may follow."""
    found = _ISO_PREFIX.match(text) if prefix else _ISO.fullmatch(text)
    if not found or found.end() < _SHORTEST:
        return None
    try:
        day = dt.date(int(found["year"]), int(found["month"]), int(found["day"]))
        if found["hour"] is None:
            return Moment(day)
        if int(found["hour"]) < 12 and _THEN_PM.match(text, found.end()):  # "7:30 pm" is not 07:30
            return Moment(day)
        days_past, hour = divmod(int(found["hour"]), 24)  # 24:00 is ISO 8601, and Japanese listings count the night on
        time = dt.time(hour, int(found["minute"]), min(int(found["second"] or 0), 59))
        return Moment(day + days_past * ONE_DAY, time, _offset(found))
    except (ValueError, OverflowError):
        return None


def _offset(found: re.Match[str]) -> dt.timedelta | None:
    if found["sign"] and float(found["hours"]) <= _LARGEST_OFFSET_HOURS:
        offset = dt.timedelta(hours=float(found["hours"]), minutes=int(found["minutes"] or 0))
        return -offset if found["sign"] == "-" else offset
    return dt.timedelta(0) if found["utc"] else None
