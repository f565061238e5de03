"""A result for those who do not read a series' `exceptions`."""

from __future__ import annotations

from dataclasses import replace
from datetime import date
from itertools import islice

from eventspider.items import PageResult
from eventspider.limits import MAX_OCCURRENCES_PER_FEED
from eventspider.recurrence.occurrences import spelled_out


def without_exceptions(result: PageResult, today: date) -> PageResult:
    """The result with each series that has exceptions ahead spelt out as its occurrences."""
    if not any(event.exceptions for event in result.events):
        return result
    occurrences = (occurrence for event in result.events for occurrence in spelled_out(event, today))
    events = list(islice(occurrences, MAX_OCCURRENCES_PER_FEED + 1))
    if len(events) > MAX_OCCURRENCES_PER_FEED:
        return PageResult(skipped=f"the series have more than {MAX_OCCURRENCES_PER_FEED:,} dates")
    return replace(result, events=events, kind="multi" if len(events) > 1 else result.kind)
