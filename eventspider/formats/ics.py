"""iCalendar, for calendar programs. Entries are written as text, several times as fast as building components."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime, timedelta
from functools import lru_cache, partial
from typing import TextIO
from urllib.parse import quote
from zoneinfo import ZoneInfo

from eventspider.formats.calendar import Calendar, home_zone
from eventspider.formats.credits import event_link
from eventspider.formats.vtimezone import vtimezone
from eventspider.formats.wording import place_text, price_text, web_link
from eventspider.items import Event, Location, date_of, offset_of, time_of, without_offset

_STATUSES = {"scheduled": "CONFIRMED", "cancelled": "CANCELLED", "postponed": "TENTATIVE"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_URL_SIGNS = "%/:?#[]@!$&'()*+,;="
_REFRESH_INTERVAL = "PT6H"
_UTC_ALONE = {"Etc/UTC": [2000]}  # a calendar must hold something, and some programs refuse one that does not
_LINE_BYTES = 74  # and the space that continues a line


def write_ics(calendar: Calendar, file: TextIO) -> None:
    """Write one entry for each event."""
    zones = _zone_definitions(_years_by_zone(calendar.events) if calendar.events else _UTC_ALONE)
    now = _utc_text(datetime.now(UTC))
    file.write(_lines(_heading(calendar)))
    file.writelines(zones.values())
    for event in calendar.events:
        file.write(_lines(_entry(event, calendar, now, has_zone=event.timezone in zones)))
    file.write("END:VCALENDAR\r\n")


def _heading(calendar: Calendar) -> dict[str, str | None]:
    """Most programs know only the `X-` forms of the standard's name and refresh interval."""
    refresh_interval = _REFRESH_INTERVAL if calendar.is_published else None
    return {
        "BEGIN": "VCALENDAR",
        "VERSION": "2.0",
        "PRODID": "-//eventspider//EN",
        "NAME": _text(calendar.title),
        "X-WR-CALNAME": _text(calendar.title),
        "URL": _uri(calendar.url),
        "REFRESH-INTERVAL;VALUE=DURATION": refresh_interval,
        "X-PUBLISHED-TTL": refresh_interval,
        "X-WR-TIMEZONE": calendar.zone or home_zone(calendar.events),  # or Google takes floating times for UTC
    }


def _years_by_zone(events: Iterable[Event]) -> dict[str, list[int]]:
    """Of the events that have a time."""
    moments: dict[str, set[str | None]] = defaultdict(set)
    for event in events:
        if event.timezone and event.start_time:
            moments[event.timezone].update((event.start, event.end))
    return {zone: [date_of(value).year for value in values if value] for zone, values in moments.items()}


def _zone_definitions(years: Mapping[str, list[int]]) -> dict[str, str]:
    """By name, except those that yearly rules cannot describe."""
    definitions = {zone: vtimezone(zone, years[zone]) for zone in sorted(years)}
    return {zone: definition.to_ical().decode() for zone, definition in definitions.items() if definition}


def _entry(event: Event, calendar: Calendar, now: str, has_zone: bool) -> dict[str, str | None]:
    link, revision = event_link(event, calendar.sources), calendar.revisions.get(event.id)
    modified = _utc_text(revision.modified) if revision else None
    prefix = "" if event.status == "scheduled" else f"{event.status.capitalize()}: "  # few programs show STATUS
    return {
        "BEGIN": "VEVENT",
        "SUMMARY": _text(prefix + event.title),
        **_times(event.start, event.end, event.timezone, bool(event.recurrence), has_zone),
        "DTSTAMP": modified or now,
        "LAST-MODIFIED": modified,
        "SEQUENCE": str(revision.sequence) if revision else None,
        "UID": _text(f"{event.id}-{_digits(event.start_minute)}" if event.is_series else event.id),
        "CATEGORIES": _text(event.category),
        "DESCRIPTION": _text(_description(event, link)),
        "GEO": _coordinates(event.location),
        "LOCATION": _text(place_text(event.location, full=True)),
        "STATUS": _STATUSES[event.status],
        "URL": _uri(link),
        "END": "VEVENT",
    }


@lru_cache(maxsize=1024)  # events come in order of start, and many share their times
def _times(start: str, end: str | None, zone: str | None, has_rule: bool, has_zone: bool) -> Mapping[str, str]:
    """DTSTART and DTEND."""
    first, last = _period(start, end, partial(_moment, zone=zone, has_rule=has_rule))
    if zone and not has_zone:
        first, last = _in_utc(first), last and _in_utc(last)
    return _dated("DTSTART", first) | _dated("DTEND", last)


def _period(start: str, end: str | None, moment: Callable[[str], datetime]) -> tuple[date, date | None]:
    """A last day without a time lasts until the next begins. A start time without an end gets none."""
    first_day, last_day = date_of(start), date_of(max(start, end or ""))
    day_after = last_day + timedelta(days=1) if last_day < date.max else last_day
    if not time_of(start):
        return first_day, day_after
    first, last = moment(start), None
    if end and time_of(end):
        last = moment(end)
    elif last_day > first_day:
        last = moment(f"{day_after}T00:00:00{offset_of(start)}")
    return first, last if last and bool(last.tzinfo) == bool(first.tzinfo) and last > first else None


def _moment(value: str, zone: str | None, has_rule: bool) -> datetime:
    """In the venue's zone, or in UTC given only an offset, or else floating."""
    moment = datetime.fromisoformat(value)
    if zone:
        return moment.replace(tzinfo=ZoneInfo(zone))
    if has_rule:  # an offset holds for its first date only, and all its dates must read alike
        return moment.replace(tzinfo=None)
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _in_utc(value: date) -> date:
    return value.astimezone(UTC) if isinstance(value, datetime) and MINYEAR < value.year < MAXYEAR else value


def _description(event: Event, link: str | None) -> str:
    notes = {
        "Doors:": time_of(event.doors),
        "Price:": price_text(event.price),
        "Tickets:": web_link(event.ticket_url),
        "Source:": link,
    }
    details = "\n".join(f"{label} {value}" for label, value in notes.items() if value)
    return "\n\n".join(filter(None, (event.description, details)))


def _coordinates(place: Location | None) -> str | None:
    if place is None or place.lat is None or place.lon is None:
        return None
    return f"{float(place.lat)};{float(place.lon)}"


# Values and lines, as RFC 5545 spells them


def _dated(name: str, value: date | None) -> dict[str, str]:
    """A property with the parameter that its day or time needs."""
    if value is None:
        return {}
    if not isinstance(value, datetime):
        return {f"{name};VALUE=DATE": _digits(value.isoformat())}
    if value.tzinfo is None:
        return {name: _clock_text(value)}
    if str(value.tzinfo) == "UTC":
        return {name: _utc_text(value)}
    return {f"{name};TZID={value.tzinfo}": _clock_text(value)}


@lru_cache(maxsize=1024)  # a crawl changes many events in one second
def _utc_text(moment: datetime) -> str:
    return f"{_clock_text(moment.astimezone(UTC))}Z"


def _clock_text(moment: datetime) -> str:
    return _digits(without_offset(moment.isoformat()))


def _digits(iso: str) -> str:
    return iso.replace("-", "").replace(":", "")


def _text(text: str | None) -> str:
    if not text:
        return ""
    text = text.replace("\\", r"\\").replace(";", r"\;").replace(",", r"\,").replace("\n", r"\n")
    return text if text.isprintable() else _CONTROLS.sub("", text)


def _uri(url: str | None) -> str | None:
    return url and quote(url, _URL_SIGNS, errors="replace")


def _lines(properties: Mapping[str, str | None]) -> str:
    """Those without a value are left out."""
    lines = [f"{name}:{value}" for name, value in properties.items() if value]
    folded = [line if len(line) <= _LINE_BYTES and line.isascii() else _folded(line) for line in lines]
    return "\r\n".join(folded) + "\r\n"


def _folded(text: str) -> str:
    line = text.encode(errors="replace")
    parts = []
    start = 0
    while (end := start + _LINE_BYTES) < len(line):
        while 0x80 <= line[end] < 0xC0:  # within a character
            end -= 1
        if line[end - 1] in rb"\^":  # some programs misread an escape that is cut in two
            end -= 1
        parts.append(line[start:end])
        start = end
    return b"\r\n ".join([*parts, line[start:]]).decode()
