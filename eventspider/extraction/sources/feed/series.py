"""A recurring entry as one event, with its rule and its exceptions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.sources.feed.entries import FeedEntry, LeftOut
from eventspider.extraction.sources.feed.times import Period, on_clock_of, read_extra_periods, read_moments
from eventspider.recurrence.occurrences import MAX_OCCURRENCES, YEAR
from eventspider.recurrence.rules import clean_rule, follow, times_a_day
from eventspider.text.iso import Moment

_MOST_RULES = 10


def to_series(entry: FeedEntry, read: Callable[[FeedEntry], EventCandidate], today: date) -> EventCandidate:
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
        skipped.update(_minute(period.at_venue(event.timezone)[0]) for period, _ in extra)  # or it is listed twice
    elif rules:
        extra += _expanded(entry, event, rules, read, today)
        skipped.add(_minute(event.start))
    occurrences = (_occurrence(period, source) for period, source in extra)
    added = [one for one in occurrences if not _is_among(one.start, cancelled)]
    added += [found for override in entry.overrides if (found := _try(read, override))]
    return _with_exceptions(event, skipped, added, today)


def _with_exceptions(
    event: EventCandidate, skipped: set[Moment], added: list[EventCandidate], today: date
) -> EventCandidate:
    """Exceptions that lie over a year back are not kept."""
    since = today - YEAR
    by_start = {one.start: one for one in added if one.start.day >= since}
    if not event.recurrence and event.start in by_start:
        skipped.add(_minute(event.start))
    event.skipped = {start for start in skipped if start.day >= since or _is_among(event.start, {start})}
    event.added = sorted(by_start.values(), key=lambda one: one.start.wall)
    return event


def _minute(start: Moment) -> Moment:
    """A start as it is skipped: to the minute, and without an offset."""
    return Moment(start.day, start.time and start.time.replace(second=0))


def _is_among(start: Moment, skipped: set[Moment]) -> bool:
    return Moment(start.day) in skipped or _minute(start) in skipped


def _is_on_venue_clock(entry: FeedEntry, event: EventCandidate) -> bool:
    """Whether the entry's one rule, followed in the venue's time, gives its dates."""
    if entry.component.value("EXRULE") or any(map(_changes_the_rest, entry.overrides)):
        return False
    clock = entry.period.start.tzinfo
    return clock is None or (isinstance(clock, ZoneInfo) and clock.key == event.timezone)


def _cancelled(entry: FeedEntry, event: EventCandidate, by_day: bool) -> set[Moment]:
    """The occurrences that are excluded or overridden, as days or starts at the venue."""
    moments = read_moments(entry.component.all("EXDATE"), entry.zones)
    moments += [override.replaces for override in entry.overrides if override.replaces]
    found = set()
    for moment in moments:
        if isinstance(moment, datetime) and moment.tzinfo and not entry.period.start.tzinfo and event.timezone:
            moment = _local(moment, entry.period, event.timezone)
        start = entry.period.starting(on_clock_of(moment, entry.period)).at_venue(event.timezone)[0]
        found.add(Moment(start.day) if by_day or not isinstance(moment, datetime) else _minute(start))
    return found


def _local(moment: datetime, period: Period, zone: str) -> datetime:
    """An instant on the venue's clock. For whole days, a midnight is that day in any zone."""
    return moment if period.is_all_day and moment.hour == 0 else moment.astimezone(ZoneInfo(zone))


def _expanded(
    entry: FeedEntry, event: EventCandidate, rules: list[str], read: Callable[[FeedEntry], EventCandidate], today: date
) -> list[tuple[Period, EventCandidate]]:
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


def _starts(entry: FeedEntry, event: EventCandidate, rule: str, today: date) -> list[datetime]:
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


def _changes_the_rest(override: FeedEntry) -> bool:
    ranges = (found.parameters.get("RANGE", "") for found in override.component.all("RECURRENCE-ID"))
    return "THISANDFUTURE" in map(str.upper, ranges)


def _occurrence(period: Period, source: EventCandidate) -> EventCandidate:
    start, end = period.at_venue(source.timezone)
    return replace(source, start=start, end=end)


def _try(read: Callable[[FeedEntry], EventCandidate], override: FeedEntry) -> EventCandidate | None:
    try:
        return read(override)
    except LeftOut:
        return None
