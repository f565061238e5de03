"""Titles that have the event's own day or time written into them."""

from __future__ import annotations

import re

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.details.status import clean_title, is_event_title
from eventspider.extraction.parsed import ParsedPage
from eventspider.items import Status
from eventspider.page.dates import Mention, read_dates
from eventspider.text.iso import Moment

_LONGEST_TITLE = 300
_NUMBER = re.compile(r"\d+")
_AFTER_START = re.compile(r" ?[-–—|•·:] ")
_BEFORE_START = re.compile(r"(?: [-–—|•·]|[,:]) $")


def listed_title(candidate: EventCandidate, page: ParsedPage) -> tuple[str, Status] | None:
    """As `clean_title`, and `without_start`. An example's own event keeps the date that it was taught with."""
    cleaned = clean_title(candidate.title)
    if cleaned is None or candidate.is_pinned:
        return cleaned
    title, status = cleaned
    return without_start(title, candidate.start, page), status


def without_start(title: str, start: Moment, page: ParsedPage) -> str:
    """`title` without the day or time of `start` at either end: `8pm: Quiz`, `Quiz, 6 March`.

    A mark must set it apart, so `4th of July Parade` stays as it is.
    """
    if len(title) > _LONGEST_TITLE or not _has_number_of(start, title):
        return title
    (mentions,) = read_dates([title], page.document, page.hints)
    first, last = 0, len(title)
    for mention in mentions:
        if mention.span == (first, last):  # the title is nothing but dates
            return title
        if not _names(mention, start):
            continue
        if mention.span.start == first and (mark := _AFTER_START.match(title, mention.span.end)):
            first = mark.end()
        elif mention.span.end == last and (mark := _BEFORE_START.search(title, first, mention.span.start)):
            last = mark.start()
    rest = title[first:last]
    return rest if any(map(str.isalpha, rest)) and is_event_title(rest) else title


def _has_number_of(start: Moment, title: str) -> bool:
    """Spares most titles the search for dates."""
    numbers = set(map(int, _NUMBER.findall(title)))
    hours = (start.time.hour, start.time.hour % 12 or 12) if start.time else ()
    return not numbers.isdisjoint((start.day.day, *hours))


def _names(mention: Mention, start: Moment) -> bool:
    if mention.day is None:
        return mention.time is not None and mention.time == start.time
    is_in_year = mention.day.year == start.day.year or not mention.has_year
    return is_in_year and (mention.day.month, mention.day.day) == (start.day.month, start.day.day)
