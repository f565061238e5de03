"""For how long reading the same body again would give the same events.

A reading depends on the day of the fetch in three ways:
- An event's date moves with it: "tomorrow", "every Tuesday", "until 14 March".
- A date without a year gets another year, sooner or later.
- It matters whether an event is yet to come, today or past.

The page's other dates, such as opening hours, can only sway a confidence, and are left out of account.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from eventspider.extraction.read import Reading
from eventspider.items import DECLARED_METHODS, date_of
from eventspider.page.dates import Mention
from eventspider.page.dates.searches import DateSearch, searches_of
from eventspider.page.facts import RECENT_DAYS
from eventspider.page.hints import Hints
from eventspider.recurrence.occurrences import YEAR
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.iso import ONE_DAY

_LIVES = (timedelta(days=28), timedelta(days=5))
"""The shorter is tried if a date would change its year within the longer."""
_RECENT = timedelta(days=RECENT_DAYS)


def expiry_of(reading: Reading, wrappers: Sequence[Wrapper], fetched_at: datetime, hints: Hints) -> datetime | None:
    """Of the reading of a page or an ICS feed. None if it may not last to the end of the day."""
    page = reading.page
    searches = searches_of(page.document) if page else []
    if _has_moving_event(reading, searches):
        return None
    zones = (UTC, ZoneInfo(hints.timezone)) if hints.timezone else (UTC,)
    yesterday = min(fetched_at.astimezone(zone).date() for zone in zones) - ONE_DAY
    days = (day for day in _turning_days(reading, wrappers, searches) if day and day >= yesterday)
    turning_day = min(days, default=date.max)
    for day in dict.fromkeys(min(turning_day, yesterday + life) for life in _LIVES):
        expiry = min(datetime.combine(day, time(), zone) for zone in zones)
        if expiry > fetched_at and all(search.is_steady(expiry) for search in searches):
            return expiry
    return None


def _moves(mention: Mention) -> bool:
    return mention.relative or mention.running_on is not None


def _has_moving_event(reading: Reading, searches: list[DateSearch]) -> bool:
    moving = [(search, mention) for search in searches for mention in search.mentions if _moves(mention)]
    if not all(search.is_of_whole_page for search, _ in moving):  # in a value that a wrapper or markup gave
        return True
    spans = {mention.span for _, mention in moving}
    days = {day for _, mention in moving for day in (mention.day, mention.running_on)}
    for event in reading.resolved:
        is_from_text = event.method not in DECLARED_METHODS and "date" in event.spans
        if spans.intersection(event.spans.values()) or (not is_from_text and event.start.day in days):
            return True
    return any(event.is_series for event in reading.result.events)


def _turning_days(reading: Reading, wrappers: Sequence[Wrapper], searches: list[DateSearch]) -> Iterator[date | None]:
    """The days on which, or just after which, the page may be read otherwise."""
    for event in reading.result.events:
        yield from (event.first_day, event.last_day)
        if reading.page is None:  # a feed leaves out what is older
            yield min(event.last_day, date.max - YEAR) + YEAR
    for wrapper in wrappers:
        if wrapper.id in (reading.wrapper, *reading.misfits):
            yield from (pin.until for pin in wrapper.pins)
    if page := reading.page:
        if page.declared_creation:
            yield date_of(page.declared_creation) + _RECENT
        if any(search.is_of_whole_page for search in searches) and page.facts.year_anchor:
            yield page.facts.year_anchor + _RECENT
