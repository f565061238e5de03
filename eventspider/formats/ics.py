"""iCalendar, for calendar programs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Any, TextIO
from urllib.parse import quote
from zoneinfo import ZoneInfo

import icalendar

from eventspider.formats.listing import first_day
from eventspider.formats.wording import place_text, price_text, web_link
from eventspider.items import Event

_STATUSES = {"scheduled": "CONFIRMED", "cancelled": "CANCELLED", "postponed": "TENTATIVE"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_URL_SIGNS = "%/:?#[]@!$&'()*+,;="


def write_ics(events: Iterable[Event], file: TextIO) -> None:
    """Write one entry for each of `events`, whose rules have been expanded."""
    events = list(events)
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//eventspider//EN")
    calendar.add("version", "2.0")
    now = datetime.now(UTC)
    for zone in sorted({event.timezone for event in events if event.timezone and "T" in event.start}):
        calendar.add_component(_zone_rules(zone, [event for event in events if event.timezone == zone]))
    for event in events:
        entry = icalendar.Event()
        for name, value in (_properties(event) | {"dtstamp": now}).items():
            if value:
                entry.add(name, _CONTROLS.sub("", value) if isinstance(value, str) else value)
        calendar.add_component(entry)
    file.write(calendar.to_ical().decode())


def _zone_rules(zone: str, events: list[Event]) -> icalendar.Timezone:
    """The zone's clock changes in the years of `events`, give or take what a mistyped year would cost."""
    years = [int(value[:4]) for event in events for value in (event.start, event.end) if value]
    first, last = (min(max(year, 1970), 2100) for year in (min(years) - 1, max(years) + 2))
    return icalendar.Timezone.from_tzid(zone, first_date=date(first, 1, 1), last_date=date(last, 12, 31))


def _properties(event: Event) -> dict[str, Any]:
    location, link = event.location, web_link(event.url, event.source_url)
    start, end = _period(event)
    prefix = "" if event.status == "scheduled" else f"{event.status.capitalize()}: "  # few programs show STATUS
    return {
        "uid": f"{event.id}-{re.sub('[-:]', '', event.start[:16])}" if event.recurrence else event.id,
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
    last = max(date.fromisoformat((event.end or event.start)[:10]), first_day(event))
    day_after = last + timedelta(days=last < date.max)
    if "T" not in event.start:
        return first_day(event), day_after
    start, end = _moment(event.start, event.timezone), None
    if event.end and "T" in event.end:
        end = _moment(event.end, event.timezone)
    elif last > first_day(event):
        end = _moment(f"{day_after}T00:00:00{event.start[19:]}", event.timezone)
    return start, end if end and bool(end.tzinfo) == bool(start.tzinfo) and end > start else None


def _moment(value: str, zone: str | None) -> datetime:
    """In the venue's zone, or in UTC given only an offset, or else floating."""
    moment = datetime.fromisoformat(value)
    if zone:
        return moment.replace(tzinfo=ZoneInfo(zone))
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _description(event: Event) -> str:
    notes = {
        "Doors:": event.doors and event.doors[11:16],
        "Price:": price_text(event.price),
        "Tickets:": web_link(event.ticket_url),
        "Source:": web_link(event.url, event.source_url),
    }
    details = "\n".join(f"{label} {value}" for label, value in notes.items() if value)
    return "\n\n".join(filter(None, (event.description, details)))
