"""Following an RRULE in wall-clock time, with a bound on the work."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from datetime import date, datetime, time, tzinfo
from functools import lru_cache

from dateutil.rrule import rrulestr

_FREQUENCIES = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_TIME_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")
_DAY_PARTS = ("BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYMONTH", "BYSETPOS")
_PARTS = ("FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", *_DAY_PARTS, *_TIME_PARTS)
_UNTIL = re.compile(r"\d{8}(T\d{6}Z?)?")
_MOST_TIMES_A_DAY = 6
_YEARS = range(1900, 2200)
"""The years in which rules are followed."""


def clean_rule(text: str) -> str | None:
    """The rule in standard spelling. None if it is malformed, or fires more than a few times a day."""
    parts = _parts(text)
    if parts.get("FREQ") not in _FREQUENCIES or times_a_day(text) > _MOST_TIMES_A_DAY:
        return None
    if not all(re.fullmatch(r"0*[1-9]\d{0,8}", parts.get(name, "1")) for name in ("INTERVAL", "COUNT")):
        return None
    try:
        _until(parts, None)
        rrulestr(_joined(parts, without="UNTIL"), dtstart=datetime(2000, 1, 1))
    except (ValueError, TypeError, OverflowError):
        return None
    return _joined(parts)


def times_a_day(rule: str) -> int:
    parts = _parts(rule)
    hours, minutes, seconds = (parts.get(name, "").count(",") + 1 for name in _TIME_PARTS)
    return hours * minutes * seconds


def has_end(rule: str) -> bool:
    return not _parts(rule).keys().isdisjoint(("UNTIL", "COUNT"))


def follow(rule: str, start: datetime, last: date, zone: tzinfo | None = None) -> Iterator[datetime]:
    """The wall-clock times that a rule gives from `start` to the day `last`; none if it cannot be followed.

    `zone` is the clock of `start`, against which an UNTIL in UTC is read.
    """
    if clean_rule(rule) is None or start.year not in _YEARS:
        return
    parts = _parts(rule)
    latest = min(datetime.combine(last, time.max), _until(parts, zone), datetime(_YEARS.stop, 1, 1))
    if latest < start:
        return
    shift = _years_to_last_cycle(start.year, latest.year)
    try:
        for moment in rrulestr(_joined(parts, without="UNTIL"), dtstart=start.replace(year=start.year + shift)):
            if moment.year - shift > latest.year or (moment := moment.replace(year=moment.year - shift)) > latest:
                return
            yield moment
    except (ValueError, OverflowError, IndexError):  # such as the 60th Monday of a month
        return


def _parts(rule: str) -> dict[str, str]:
    """The parts that RFC 5545 knows, by name."""
    pairs = (part.partition("=") for part in "".join(rule.upper().split()).removeprefix("RRULE:").split(";"))
    parts = {name: value.strip(",") for name, _, value in pairs if name in _PARTS and value}
    if "UNTIL" in parts:
        parts["UNTIL"] = re.sub("[-:]", "", parts["UNTIL"])
    return parts


def _joined(parts: dict[str, str], without: str = "") -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items() if name != without)


def _until(parts: dict[str, str], zone: tzinfo | None) -> datetime:
    """The rule's last moment, in wall-clock time. Raises `ValueError`."""
    if "UNTIL" not in parts:
        return datetime.max
    if not (found := _UNTIL.fullmatch(parts["UNTIL"])):
        raise ValueError(parts["UNTIL"])
    moment = datetime.fromisoformat(found[0] if found[1] else f"{found[0]}T235959")
    is_convertible = moment.tzinfo and zone and moment.year in _YEARS
    return (moment.astimezone(zone) if is_convertible else moment).replace(tzinfo=None)


@lru_cache(maxsize=1024)
def _years_to_last_cycle(first: int, last: int) -> int:
    """How far ahead the last run of years with the same calendars lies.

    dateutil searches up to the year 9999 for a day that never comes, so it is started close to that year.
    """
    years = range(first - 1, last + 2)  # a week can reach into the year before or after
    shifts = range(date.max.year - years[-1], -1, -1)
    return next(shift for shift in shifts if all(_calendar(year) == _calendar(year + shift) for year in years))


def _calendar(year: int) -> tuple[bool, int]:
    return calendar.isleap(year), calendar.weekday(year, 1, 1)
