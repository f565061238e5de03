"""Events from an iCalendar feed."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from eventspider.extraction.category import categorize
from eventspider.extraction.details import is_event_title, shorten, split_status
from eventspider.extraction.identity import assign_ids
from eventspider.extraction.options import Options
from eventspider.items import Event, Location, PageResult
from eventspider.limits import MAX_EVENTS_PER_PAGE, MAX_PAGE_BYTES, PageSkipped
from eventspider.page.dates import iso
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.markup.values import plain
from eventspider.page.places import locate

Component = Any
"""An `icalendar.Component`. The library is slow to load, so it is imported with the first feed."""

CONFIDENCE = 0.95
"""Not calibrated: a feed is the publisher's own data, and there are no labelled feeds."""

_KEPT_PAST = timedelta(days=365)
_EXPANDED_AHEAD = timedelta(days=365)
_MAX_SECONDS = 20
_DAILY_OR_LESS = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, IndexError)


def is_feed(body: bytes) -> bool:
    """Whether the bytes are iCalendar, whatever their server calls them."""
    return body[:64].lstrip(b"\xef\xbb\xbf \t\r\n").upper().startswith(b"BEGIN:VCALENDAR")


def read_feed(body: bytes, url: str | None, fetched_at: datetime, options: Options) -> PageResult:
    """A feed that cannot be read comes back as skipped. A malformed entry is left out."""
    document = Document("<html></html>", url, fetched_at)  # places and links are resolved against the feed's URL
    try:
        events = _Feed(body, document, options.hints).events()
    except PageSkipped as reason:
        return PageResult(skipped=str(reason))
    events = events if options.min_confidence <= CONFIDENCE else []
    assign_ids(events)
    categorize(events, document, options.models)
    return PageResult(kind="multi" if len(events) > 1 else "single" if events else "none", events=events)


class _Feed:
    def __init__(self, body: bytes, document: Document, hints: Hints) -> None:
        from icalendar import Calendar

        if len(body) > MAX_PAGE_BYTES:
            raise PageSkipped(f"the feed is larger than {MAX_PAGE_BYTES:,} bytes")
        try:
            self._calendar: Component = Calendar.from_ical(body.decode("utf-8-sig", "replace").strip() + "\r\n")
            self._entries = self._calendar.walk("VEVENT")
        except (*_MALFORMED, RecursionError) as error:
            raise PageSkipped(f"the feed is not valid iCalendar: {str(error)[:100]}") from None
        self._document = document
        self._hints = hints
        self._today = document.fetched_at.date()
        self._zone = _zone_name(self._calendar.get("X-WR-TIMEZONE"))

    def events(self) -> list[Event]:
        by_uid = defaultdict(list)
        for number, entry in enumerate(self._entries):
            by_uid[str(entry.get("UID") or number)].append(entry)
        events: list[Event] = []
        deadline = time.thread_time() + _MAX_SECONDS
        for entries in by_uid.values():
            try:
                events += self._series(entries)
            except _MALFORMED:
                continue
            if len(events) > MAX_EVENTS_PER_PAGE:
                raise PageSkipped(f"the feed has more than {MAX_EVENTS_PER_PAGE:,} events")
            if time.thread_time() > deadline:
                raise PageSkipped(f"the feed's recurrence rules take more than {_MAX_SECONDS} seconds to expand")
        return events

    def _series(self, entries: list[Component]) -> Iterator[Event]:
        """One event for a rule that says it all. A series with exceptions ahead becomes its occurrences."""
        master = next((entry for entry in entries if "RRULE" in entry or "RDATE" in entry), None)
        rule = master.get("RRULE") if master is not None else None
        if master is None:
            chosen = [entry for entry in entries if _day(entry.end) >= self._today - _KEPT_PAST]
        elif rule and not _is_tame(rule):
            chosen = []
        elif rule and not self._needs_expanding(master, entries):
            if self._occurrences(entries) and (event := self._event(master)):
                event.recurrence = rule.to_ical().decode()
                yield event
            return
        else:
            chosen = self._occurrences(entries)
        yield from filter(None, (self._event(entry, master) for entry in chosen))

    def _needs_expanding(self, master: Component, entries: list[Component]) -> bool:
        changed = [*master.exdates, *(start for start, _ in master.rdates)]
        changed += [day for entry in entries if entry is not master for day in (entry.start, entry["RECURRENCE-ID"].dt)]
        own_zone = _zone_name(getattr(master.start, "tzinfo", None))
        changes_zone = _is_instant(master) and (not own_zone or self._hints.timezone not in (None, own_zone))
        return changes_zone or any(_day(moment) >= self._today for moment in changed)

    def _occurrences(self, entries: list[Component]) -> list[Component]:
        import recurring_ical_events
        from icalendar import Calendar

        series = Calendar()
        series.subcomponents = entries
        if self._zone:
            series["X-WR-TIMEZONE"] = self._zone
        return list(recurring_ical_events.of(series).between(self._today, self._today + _EXPANDED_AHEAD))

    def _event(self, entry: Component, master: Component | None = None) -> Event | None:
        title, status = split_status(plain(str(entry.get("SUMMARY", ""))))
        if not title or not is_event_title(title) or entry.get("CLASS", "PUBLIC").upper() != "PUBLIC":
            return None
        location, place_zone = self._place(entry)
        is_instant = _is_instant(entry if master is None else master)
        own_zone = _zone_name(getattr(entry.start, "tzinfo", None))
        zone = self._hints.timezone or own_zone or self._zone or place_zone
        start, end = _times(entry, zone, is_instant)
        return Event(
            title=title,
            start=start,
            end=end,
            timezone=zone,
            status="cancelled" if entry.get("STATUS", "").upper() == "CANCELLED" else status,
            location=location,
            description=shorten(plain(str(entry.get("DESCRIPTION", "")))) or None,
            url=self._document.link(str(entry.get("URL", ""))),
            source_url=self._document.url,
            method="feed",
            confidence=CONFIDENCE,
        )

    def _place(self, entry: Component) -> tuple[Location | None, str | None]:
        location, zone = locate(plain(str(entry.get("LOCATION", ""))) or None, None, "", self._document, self._hints)
        geo = entry.get("GEO")
        if (
            location
            and "GEO" not in dict(entry.errors)
            and geo
            and abs(geo.latitude) <= 90
            and abs(geo.longitude) <= 180
        ):
            location.lat, location.lon = geo.latitude, geo.longitude
        return location, zone


def _times(entry: Component, zone: str | None, is_instant: bool) -> tuple[str, str | None]:
    start, end = entry.start, entry.end
    if not isinstance(start, datetime):
        last_day = _day(end) - timedelta(days=1)  # DTEND is the day after
        return start.isoformat(), last_day.isoformat() if last_day > start else None
    return _wall_clock(start, zone, is_instant), _wall_clock(end, zone, is_instant) if end > start else None


def _wall_clock(moment: datetime, zone: str | None, is_instant: bool) -> str:
    if is_instant and moment.tzinfo:
        return (moment.astimezone(ZoneInfo(zone)) if zone else moment).isoformat(timespec="seconds")
    return iso(moment.date(), moment.time(), zone)


def _is_instant(entry: Component) -> bool:
    """False for local times. `TZID=UTC` is one too: it is what a site writes whose zone was never set."""
    return bool(getattr(entry.start, "tzinfo", None)) and not entry["DTSTART"].params.get("TZID", "").startswith("UTC")


def _is_tame(rule: Component) -> bool:
    """Whether the rule is a single one that fires a few times a day at most."""
    if isinstance(rule, list):
        return False
    a_day = len(rule.get("BYHOUR", [0])) * len(rule.get("BYMINUTE", [0])) * len(rule.get("BYSECOND", [0]))
    return rule["FREQ"][0].upper() in _DAILY_OR_LESS and a_day <= 6


def _zone_name(zone: object) -> str | None:
    """The IANA name of a place's zone. UTC says nothing about the venue's clock."""
    try:
        return ZoneInfo(str(zone)).key if "/" in str(zone) and not str(zone).startswith("Etc/") else None
    except (KeyError, ValueError, OSError):
        return None


def _day(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
