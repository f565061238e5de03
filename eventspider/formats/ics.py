"""iCalendar, for calendar programs."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime, timedelta
from typing import Any, TextIO
from urllib.parse import quote
from zoneinfo import ZoneInfo

import icalendar
from tzlocal import get_localzone_name

from eventspider.formats.vtimezone import vtimezone
from eventspider.formats.wording import place_text, price_text, web_link
from eventspider.items import Event, date_of, offset_of, time_of

_STATUSES = {"scheduled": "CONFIRMED", "cancelled": "CANCELLED", "postponed": "TENTATIVE"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_URL_SIGNS = "%/:?#[]@!$&'()*+,;="


def write_ics(events: Iterable[Event], file: TextIO) -> None:
    """Write one entry for each of `events`, whose rules have been expanded."""
    events = list(events)
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//eventspider//EN")
    calendar.add("version", "2.0")
    if home := _home_zone(events):
        calendar.add("x-wr-timezone", home)
    zones = _zone_definitions(events)
    for definition in zones.values():
        calendar.add_component(definition)
    now = datetime.now(UTC)
    for event in events:
        calendar.add_component(_entry(event, now, has_zone=event.timezone in zones))
    file.write(calendar.to_ical().decode())


def _zone_definitions(events: list[Event]) -> dict[str, icalendar.Timezone]:
    """By name, the zones of the timed events, except those that yearly rules cannot describe."""
    years: dict[str, list[int]] = defaultdict(list)
    for event in events:
        if event.timezone and event.start_time:
            years[event.timezone] += [date_of(value).year for value in (event.start, event.end) if value]
    return {zone: definition for zone in sorted(years) if (definition := vtimezone(zone, years[zone]))}


def _entry(event: Event, now: datetime, has_zone: bool) -> icalendar.Event:
    entry = icalendar.Event()
    for name, value in _properties(event, has_zone).items():
        if value:
            entry.add(name, _CONTROLS.sub("", value) if isinstance(value, str) else value)
    entry.add("dtstamp", now)
    return entry


def _home_zone(events: list[Event]) -> str | None:
    """The zone in which floating times are meant. Without it, Google Calendar takes them for UTC."""
    zones = Counter(event.timezone for event in events if event.timezone)
    if zones:
        return zones.most_common(1)[0][0]
    try:
        return ZoneInfo(os.environ.get("EVENTSPIDER_TIMEZONE") or get_localzone_name() or "").key
    except (LookupError, ValueError, OSError):
        return None


def _properties(event: Event, has_zone: bool) -> dict[str, Any]:
    location, link = event.location, web_link(event.url, event.source_url)
    start, end = _period(event)
    if event.timezone and not has_zone:
        start, end = _in_utc(start), end and _in_utc(end)
    prefix = "" if event.status == "scheduled" else f"{event.status.capitalize()}: "  # few programs show STATUS
    return {
        "uid": f"{event.id}-{re.sub('[-:]', '', event.start_minute)}" if event.is_series else event.id,
        "summary": prefix + event.title,
        "dtstart": start,
        "dtend": end,
        "status": _STATUSES[event.status],
        "location": place_text(location, full=True),
        "geo": (location.lat, location.lon) if location and None not in (location.lat, location.lon) else None,
        "description": _description(event),
        "categories": event.category and [event.category],
        "url": link and quote(link, _URL_SIGNS, errors="replace"),
    }


def _period(event: Event) -> tuple[date, date | None]:
    """A last day without a time lasts until the next begins. A start time without an end gets none."""
    last = event.last_day
    day_after = last + timedelta(days=1) if last < date.max else last
    if not event.start_time:
        return event.first_day, day_after
    start, end = _moment(event.start, event), None
    if event.end and time_of(event.end):
        end = _moment(event.end, event)
    elif last > event.first_day:
        end = _moment(f"{day_after}T00:00:00{offset_of(event.start)}", event)
    return start, end if end and bool(end.tzinfo) == bool(start.tzinfo) and end > start else None


def _moment(value: str, event: Event) -> datetime:
    """In the venue's zone, or in UTC given only an offset, or else floating."""
    moment = datetime.fromisoformat(value)
    if event.timezone:
        return moment.replace(tzinfo=ZoneInfo(event.timezone))
    if event.recurrence:  # an offset holds for its first date only, and all its dates must read alike
        return moment.replace(tzinfo=None)
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _in_utc(value: date) -> date:
    return value.astimezone(UTC) if isinstance(value, datetime) and MINYEAR < value.year < MAXYEAR else value


def _description(event: Event) -> str:
    notes = {
        "Doors:": time_of(event.doors),
        "Price:": price_text(event.price),
        "Tickets:": web_link(event.ticket_url),
        "Source:": web_link(event.url, event.source_url),
    }
    details = "\n".join(f"{label} {value}" for label, value in notes.items() if value)
    return "\n\n".join(filter(None, (event.description, details)))
