"""What the frontier reads from a URL: its group, the month that it shows, and whether it is a feed."""

from __future__ import annotations

import re
from datetime import date
from urllib.parse import parse_qsl, urlsplit

from eventspider.crawling.patterns import DATE_PARAMETER, MONTH_PARAMETERS, YEAR_PARAMETERS
from eventspider.text.urls import ANY, url_shape

_LANGUAGE_CODE_LENGTH = 2
_MAX_SECTION_HYPHENS = 1
"""A name with more is that of a single page."""

_FEED = re.compile(r"\.(?:ics|ical|ifb)(?:$|\?)|[/?&=](?:ical|ics|icalendar)(?:$|[/&?=])")
_NUMBER = re.compile(r"\d+")
_MONTH = r"((?:19|20|21)\d\d)[-/_.](1[0-2]|0?[1-9])(?:[-/_.]\d\d?)?"
_MONTH_ENDS_PATH = re.compile(rf"(?<!\d){_MONTH}(?:/|\.\w+)?$")
_MONTH_VALUE = re.compile(rf"{_MONTH}(?:$|T)")
_COMPACT_MONTH_VALUE = re.compile(r"(20\d\d)(1[0-2]|0[1-9])(?:\d\d)?$")


def group_shape(url: str) -> tuple[str, ...]:
    """The URL's host and shape, with no folder named but its section: `/news/local/fair?ref=2` is `/news/*/*?ref`."""
    shape = url_shape(url, keep_name=True)
    has_language = bool(shape) and len(shape[0]) == _LANGUAGE_CODE_LENGTH
    section_depth = 2 if has_language else 1
    group = [urlsplit(url).netloc]
    for depth, part in enumerate(shape):
        if part.startswith("?"):
            group.append(_NUMBER.sub(ANY, part))
        elif depth < section_depth and part.count("-") <= _MAX_SECTION_HYPHENS:
            group.append(part)
        else:
            group.append(ANY)
    return tuple(group)


def looks_like_feed(url: str) -> bool:
    return bool(_FEED.search(url.lower()))


def month_shown(url: str) -> date | None:
    """The first day of the month in a calendar's URL, such as `/cal/2027-03` or `?year=2027&month=3`."""
    parts = urlsplit(url)
    match = _MONTH_ENDS_PATH.search(parts.path)
    if not match and parts.query:
        match = _month_in_query(dict(parse_qsl(parts.query.lower())))
    return date(int(match[1]), int(match[2]), 1) if match else None


def _month_in_query(query: dict[str, str]) -> re.Match[str] | None:
    """A match whose groups are the year and the month."""
    for name, value in query.items():
        if match := _MONTH_VALUE.match(value):
            return match
        if (match := _COMPACT_MONTH_VALUE.match(value)) and DATE_PARAMETER.search(name):
            return match
    year = next((query[name] for name in YEAR_PARAMETERS if name in query), "")
    month = next((query[name] for name in MONTH_PARAMETERS if name in query), "")
    return re.fullmatch(_MONTH, f"{year}-{month}")
