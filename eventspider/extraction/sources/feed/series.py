"""A recurring entry as one event, with its rule and its exceptions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from eventspider.extraction.sources.feed.entries import Entry, LeftOut
from eventspider.extraction.sources.feed.times import Period, on_clock_of, read_extra_periods, read_moments
from eventspider.items import Event, Exceptions
from eventspider.recurrence.occurrences import MAX_OCCURRENCES, YEAR
from eventspider.recurrence.rules import clean_rule, follow, times_a_day

_MOST_RULES = 10
_OVERRIDABLE = ("title", "status", "location", "description", "url", "timezone")


def to_series(entry: Entry, read: Callable[[Entry], Event], today: date) -> Event:
    """The event of an entry that repeats. `read` gives an entry's event by itself. Raises `LeftOut`.

    A rule that cannot be followed is dropped, which leaves the entry's own start.
    """
    event = read(entry)
    rules = [rule for found in entry.component.all("RRULE")[:_MOST_RULES] if (rule := clean_rule(found.value))]
    rules = list(dict.fromkeys(rules))
    extra = [(period, event) for period in read_extra_periods(entry.component, entry.period, entry.zones)]
    cancelled = _cancelled(entry, event, by_day=not extra and sum(map(times_a_day, rules)) == 1)
    skipped = set(cancelled)
    if len(rules) == 1 and _is_on_venue_clock(entry, event):
        event.recurrence = rules[0]
    elif rules:
        extra += _expanded(entry, event, rules, read, today)
        skipped.add(event.start[:16])
    if event.recurrence:  # such an RDATE would be listed twice
        skipped.update(period.at_venue(event.timezone)[0][:16] for period, _ in extra)
    dates = (_fields(period, source, event) for period, source in extra)
    added = [fields for fields in dates if cancelled.isdisjoint((fields["start"][:10], fields["start"][:16]))]
    added += [_fields(override.period, found, event) for override in entry.overrides if (found := _try(read, override))]
    return _with_exceptions(event, skipped, added, today)


def _with_exceptions(event: Event, skipped: set[str], added: list[dict[str, Any]], today: date) -> Event:
    """Exceptions that lie over a year back are not kept."""
    since = (today - YEAR).isoformat()
    by_start = {fields["start"]: fields for fields in added if fields["start"] >= since}
    if not event.recurrence and event.start in by_start:
        skipped.add(event.start[:16])
    exceptions = Exceptions(
        skipped=sorted(start for start in skipped if start >= since or event.start.startswith(start)),
        added=[by_start[start] for start in sorted(by_start)],
    )
    return replace(event, exceptions=exceptions if exceptions.skipped or exceptions.added else None)


def _is_on_venue_clock(entry: Entry, event: Event) -> bool:
    """Whether the entry's one rule, followed in the venue's time, gives its dates."""
    if entry.component.value("EXRULE") or any(map(_changes_the_rest, entry.overrides)):
        return False
    clock = entry.period.start.tzinfo
    return clock is None or (isinstance(clock, ZoneInfo) and clock.key == event.timezone)


def _cancelled(entry: Entry, event: Event, by_day: bool) -> set[str]:
    """The occurrences that are excluded or overridden, as days or starts at the venue."""
    moments = read_moments(entry.component.all("EXDATE"), entry.zones)
    moments += [override.replaces for override in entry.overrides if override.replaces]
    found = set()
    for moment in moments:
        if isinstance(moment, datetime) and moment.tzinfo and not entry.period.start.tzinfo and event.timezone:
            moment = _local(moment, entry.period, event.timezone)
        start = entry.period.starting(on_clock_of(moment, entry.period)).at_venue(event.timezone)[0]
        found.add(start[:10] if by_day or not isinstance(moment, datetime) else start[:16])
    return found


def _local(moment: datetime, period: Period, zone: str) -> datetime:
    """An instant on the venue's clock. For whole days, a midnight is that day in any zone."""
    return moment if period.is_all_day and moment.hour == 0 else moment.astimezone(ZoneInfo(zone))


def _expanded(
    entry: Entry, event: Event, rules: list[str], read: Callable[[Entry], Event], today: date
) -> list[tuple[Period, Event]]:
    """The occurrences from today to a year ahead, each with the event that it takes its other fields from."""
    excluding = [found.value for found in entry.component.all("EXRULE")[:_MOST_RULES]]
    excluded = {start for rule in excluding for start in _starts(entry, event, rule, today)}
    starts = {entry.period.start, *(start for rule in rules for start in _starts(entry, event, rule, today))}
    changes = {
        on_clock_of(override.replaces, entry.period): (override, _try(read, override))
        for override in entry.overrides
        if override.replaces and _changes_the_rest(override)
    }
    found = []
    for start in sorted(starts - excluded)[:MAX_OCCURRENCES]:
        since = max((moment for moment in changes if moment <= start), default=None)
        if since is None:
            found.append((entry.period.starting(start), event))
            continue
        override, source = changes[since]
        if source and start > since:
            found.append((override.period.starting(override.period.start + (start - since)), source))
    return found


def _starts(entry: Entry, event: Event, rule: str, today: date) -> list[datetime]:
    """The rule's starts from yesterday on. One that is stated in UTC keeps its first time of day at the venue."""
    start = entry.period.start
    last = max(today, start.date()) + YEAR
    moments = follow(rule, start.replace(tzinfo=None), last, start.tzinfo)
    recent = [moment.replace(tzinfo=start.tzinfo) for moment in moments if (today - moment.date()).days <= 1]
    if start.tzinfo is not UTC or not event.timezone:
        return recent
    local = start.astimezone(ZoneInfo(event.timezone))
    # Publishers write BYDAY for the day in UTC or for the day at the venue. The first date shows which.
    fits_utc = next(follow(rule, start.replace(tzinfo=None), start.date(), UTC), None) is not None
    shift = timedelta(0) if fits_utc else start.date() - local.date()
    return [local + (moment - start) + shift for moment in recent]


def _changes_the_rest(override: Entry) -> bool:
    ranges = (found.parameters.get("RANGE", "") for found in override.component.all("RECURRENCE-ID"))
    return "THISANDFUTURE" in map(str.upper, ranges)


def _fields(period: Period, source: Event, series: Event) -> dict[str, Any]:
    """An occurrence's times, and the fields in which its `source` differs from the series."""
    start, end = period.at_venue(source.timezone)
    changed = {name: getattr(source, name) for name in _OVERRIDABLE if getattr(source, name) != getattr(series, name)}
    if changed.get("location"):
        changed["location"] = asdict(changed["location"])
    return {"start": start, "end": end, **changed}


def _try(read: Callable[[Entry], Event], override: Entry) -> Event | None:
    try:
        return read(override)
    except LeftOut:
        return None
