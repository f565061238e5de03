"""Events from an iCalendar feed."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial

from eventspider.extraction.identity import assign_ids
from eventspider.extraction.options import Options
from eventspider.extraction.sources.feed.entries import (
    BAD_RULE,
    CONFIDENCE,
    NO_START,
    Entry,
    LeftOut,
    grouped,
    to_event,
)
from eventspider.extraction.sources.feed.series import to_series
from eventspider.extraction.sources.feed.syntax import Component, decode, parse
from eventspider.extraction.sources.feed.times import read_period
from eventspider.extraction.sources.feed.zones import Zones
from eventspider.items import Event, PageResult
from eventspider.limits import MAX_OCCURRENCES_PER_FEED, MAX_PAGE_BYTES, PageSkipped, check_count
from eventspider.model.category import categorize
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.recurrence.occurrences import YEAR, next_occurrences
from eventspider.recurrence.rules import clean_rule

_TOO_OLD = "entries over a year old"


@dataclass(slots=True)
class Feed:
    result: PageResult
    uids: dict[str, str] = field(default_factory=dict)
    """By event id, the UIDs that belong to one event alone."""
    is_closed: bool = True
    """Whether it has its last line, which one that was cut off lacks."""


def read_feed(
    body: bytes | str, url: str | None, fetched_at: datetime | None, options: Options, content_type: str | None = None
) -> Feed:
    """A flaw costs at most its own entry. A feed past a limit comes back as skipped."""
    document = Document("<html></html>", url, fetched_at)  # places and links are resolved against the feed's URL
    left_out: Counter[str] = Counter()
    try:
        if len(body) > MAX_PAGE_BYTES:
            raise PageSkipped(f"the feed is larger than {MAX_PAGE_BYTES:,} bytes")
        calendars = parse(body if isinstance(body, str) else decode(body, content_type))
        entries = [entry for calendar in calendars for entry in _entries(calendar, left_out)]
        found = _events(entries, document, options.hints, left_out)
    except PageSkipped as reason:
        return Feed(PageResult(skipped=str(reason)))
    if options.min_confidence > CONFIDENCE:
        found = {}
    uids = assign_ids(list(found.values()), [entry.key for entry in found])
    events = list({event.id: event for event in found.values()}.values())
    categorize(events, document, options.models)
    result = PageResult(events=events, left_out=dict(left_out))
    result.kind = "multi" if len(events) > 1 else "single" if events else "none"
    return Feed(result, uids, is_closed=calendars[-1].is_closed)


def _entries(calendar: Component, left_out: Counter[str]) -> list[Entry]:
    zones = Zones(calendar)
    entries = []
    for component in calendar.named("VEVENT"):
        if calendar.value("METHOD").upper() == "CANCEL":
            component.properties.setdefault("STATUS", [calendar.all("METHOD")[0]._replace(value="CANCELLED")])
        if not component.value("DTSTART"):  # an override need not repeat a start that stays
            component.properties["DTSTART"] = component.all("RECURRENCE-ID")
        if period := read_period(component, zones):
            entries.append(Entry(component, period, zones))
        else:
            left_out[NO_START] += 1
    return grouped(entries)


def _events(entries: list[Entry], document: Document, hints: Hints, left_out: Counter[str]) -> dict[Entry, Event]:
    """Raises `PageSkipped`."""
    today = document.fetched_at.date()
    read = partial(to_event, document=document, hints=hints)
    events: dict[Entry, Event] = {}
    dates = 0
    for entry in entries:
        try:
            if not entry.repeats and (entry.period.end or entry.period.start).date() < today - YEAR:
                raise LeftOut(_TOO_OLD)
            event = to_series(entry, read, today) if entry.repeats else read(entry)
            events[entry] = _if_recent(event, today)
        except LeftOut as reason:
            left_out[str(reason)] += 1
            continue
        if not all(clean_rule(rule.value) for rule in entry.component.all("RRULE") if rule.value.strip()):
            left_out[BAD_RULE] += 1
        check_count(len(events), "events")
        dates += len(event.exceptions.added) if event.exceptions else 0
        if dates > MAX_OCCURRENCES_PER_FEED:
            raise PageSkipped(f"the feed's series have more than {MAX_OCCURRENCES_PER_FEED:,} dates")
    return events


def _if_recent(event: Event, today: date) -> Event:
    if not next_occurrences(event, today - YEAR, 1):
        raise LeftOut(_TOO_OLD)
    return event
