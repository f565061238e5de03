"""Candidates from an iCalendar feed."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import partial

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.feed.entries import BAD_RULE, NO_START, FeedEntry, LeftOut, grouped, to_candidate
from eventspider.extraction.sources.feed.series import to_series
from eventspider.extraction.sources.feed.syntax import Component, decode, parse
from eventspider.extraction.sources.feed.times import read_period
from eventspider.extraction.sources.feed.zones import Zones
from eventspider.limits import MAX_OCCURRENCES_PER_FEED, PageSkipped, check_count
from eventspider.recurrence.occurrences import YEAR, next_occurrences
from eventspider.recurrence.rules import clean_rule

_TOO_OLD = "entries over a year old"


@dataclass(slots=True)
class Feed:
    candidates: list[EventCandidate]
    left_out: dict[str, int]
    """How many entries gave no candidate, by reason."""
    is_closed: bool
    """Whether it has its last line, which one that was cut off lacks."""


def read_feed(body: bytes | str, content_type: str | None, page: ParsedPage) -> Feed:
    """A flaw costs at most its own entry. Raises `PageSkipped` for a feed past a limit."""
    left_out: Counter[str] = Counter()
    calendars = parse(body if isinstance(body, str) else decode(body, content_type))
    entries = [entry for calendar in calendars for entry in _entries(calendar, left_out)]
    candidates = _candidates(entries, page, left_out)
    return Feed(candidates, dict(left_out), calendars[-1].is_closed)


def _entries(calendar: Component, left_out: Counter[str]) -> list[FeedEntry]:
    zones = Zones(calendar)
    entries = []
    for component in calendar.named("VEVENT"):
        if calendar.value("METHOD").upper() == "CANCEL":
            component.properties.setdefault("STATUS", [calendar.all("METHOD")[0]._replace(value="CANCELLED")])
        if not component.value("DTSTART"):  # an override need not repeat a start that stays
            component.properties["DTSTART"] = component.all("RECURRENCE-ID")
        if period := read_period(component, zones):
            entries.append(FeedEntry(component, period, zones))
        else:
            left_out[NO_START] += 1
    return grouped(entries)


def _candidates(entries: list[FeedEntry], page: ParsedPage, left_out: Counter[str]) -> list[EventCandidate]:
    candidates = []
    dates = 0
    for entry in entries:
        try:
            candidate = _recent_candidate(entry, page)
        except LeftOut as reason:
            left_out[str(reason)] += 1
            continue
        if not all(clean_rule(rule.value) for rule in entry.component.all("RRULE") if rule.value.strip()):
            left_out[BAD_RULE] += 1
        candidates.append(candidate)
        check_count(len(candidates), "events")
        dates += len(candidate.added)
        if dates > MAX_OCCURRENCES_PER_FEED:
            raise PageSkipped(f"the feed's series have more than {MAX_OCCURRENCES_PER_FEED:,} dates")
    return candidates


def _recent_candidate(entry: FeedEntry, page: ParsedPage) -> EventCandidate:
    """Raises `LeftOut`."""
    today = page.document.fetched_at.date()
    if not entry.repeats and (entry.period.end or entry.period.start).date() < today - YEAR:
        raise LeftOut(_TOO_OLD)
    read = partial(to_candidate, page=page)
    candidate = to_series(entry, read, today) if entry.repeats else read(entry)
    if not next_occurrences(candidate.to_event(), today - YEAR, 1):
        raise LeftOut(_TOO_OLD)
    return candidate
