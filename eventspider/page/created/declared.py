"""The dates that a page declares for machines: in <meta>, JSON-LD, attributes and its URL."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from eventspider.page.created.vocabulary import META_KINDS, NOT_THE_PAGE
from eventspider.page.document import Document

FIRST_YEAR = 1991
MOST_STRAYS = 20
_LONGEST_VALUE = 80
_ISO = re.compile(
    r"\s*(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)"
    r"(?:[T ]+(\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)?|(?!\d)|(?=\d{4,6}$))"
)
_JSON_DATE = re.compile(r'"(date(?:Published|Created|Modified)|uploadDate)"\s*:\s*"([^"]{8,40})"')
_URL_DAY = re.compile(r"(?<![^\W_])((?:19|20)\d\d)([-/_]?)([01]?\d)\2([0-3]?\d)(?![^\W_])")
_MONTH_AND_DAY = re.compile(r"-[01]\d-[0-3]\d")
_NAME_BACKWARDS = re.compile(r"""["'\\ ]{0,3}[:=]["'\\]{0,2}([\w-]{4,40})""")
_URL_MONTH = re.compile(r"/((?:19|20)\d\d)[-/]([01]\d)(?!\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ENGLISH = re.compile(rf"(?:(\d\d?) )?({'|'.join(_MONTHS)})[a-z]*\.?,? (?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{{4}})")
_YEAR_FIRST = re.compile(r"^(\d{4}) ([a-z]{3,9} \d\d?)$")
_BLOG_PATH = re.compile(r"/(?:19|20)\d\d/\d\d/\d\d/[^/\d]")
_EVENT_PATH = re.compile(
    r"event|calend|kalend|agenda|veranstalt|termin|program|schedule|show|concert|konzert|meeting", re.I
)


class Declared(NamedTuple):
    """A date, where it is declared (meta, json, time, url, stray or image) and as what."""

    source: str
    kind: str
    day: dt.date
    iso: str


def declared_dates(document: Document) -> list[Declared]:
    """The first date of each kind in the page's metadata and URL that could be its own."""
    return _first_of_each(_values(document), document)


def stray_dates(document: Document) -> list[Declared]:
    """The same from anywhere in the source: `data-published`, JSON in attributes, the lead image's path."""
    return _first_of_each(_stray_values(document), document)


def is_possible(day: dt.date, document: Document) -> bool:
    """Whether a page fetched then could have been made on `day`."""
    return day.year >= FIRST_YEAR and day <= document.fetched_at.date()


def is_event_url(url: str) -> bool:
    """Whether a URL is that of a calendar, where a date is an event's."""
    return bool(_EVENT_PATH.search(url))


def months_in_links(document: Document) -> dict[str, tuple[int, int]]:
    """The year and month in the page's URL and in its lead image's."""
    links = {"url": document.url or "", "image": document.meta.get("og:image", "")}
    matches = {name: _URL_MONTH.search(link) for name, link in links.items()}
    return {name: (int(match[1]), int(match[2])) for name, match in matches.items() if match}


def _first_of_each(values: Iterator[tuple[str, str, str]], document: Document) -> list[Declared]:
    found: dict[tuple[str, str], Declared] = {}
    for source, kind, value in values:
        if (
            (source, kind) not in found
            and (moment := _parse(value[:_LONGEST_VALUE]))
            and is_possible(moment[0], document)
        ):
            found[source, kind] = Declared(source, kind, *moment)
    return list(found.values())


def _stray_values(document: Document) -> Iterator[tuple[str, str, str]]:
    html = document.html
    for match in islice(_MONTH_AND_DAY.finditer(html), MOST_STRAYS):
        start = match.start() - 4
        name = _NAME_BACKWARDS.match(html[max(start - 60, 0) : max(start, 0)].replace("&quot;", '"')[::-1])
        if name and (kind := _kind(name[1][::-1])) and name[1][::-1] != "data-date":
            yield "stray", f"stray_{kind}", html[start : start + 32]
    if image := _URL_DAY.search(document.meta.get("og:image", "")):
        yield "image", "image", f"{image[1]}-{image[3]:0>2}-{image[4]:0>2}"


def _values(document: Document) -> Iterator[tuple[str, str, str]]:
    for name, content in document.meta.items():
        if len(content) < 50 and (kind := _kind(name)):
            yield "meta", kind, content
    for script in document.tags["script"]:
        if "ld+json" in script.get("type", ""):
            for name, value in _JSON_DATE.findall(script.text or ""):
                yield "json", _kind(name) or "upload", value
    for element in [*document.tags["time"][:6], *document.tags["abbr"][:6]]:
        names = f"{element.get('itemprop', '')} {element.get('class', '')} {'pubdate' * ('pubdate' in element.attrib)}"
        value = element.get("datetime") or element.get("content") or element.get("title")
        if value and (kind := _kind(names.strip()) or ("" if element.text or len(element) else "empty")):
            yield "time", kind, value
    for url in (document.url, document.meta.get("og:url"), document.canonical):
        if url and (match := _URL_DAY.search(url)) and (match[2] or len(match[0]) == 8):
            kind = "event" if is_event_url(url) else "blog" if _BLOG_PATH.search(url) else "date"
            yield "url", kind, f"{match[1]}-{match[3]:0>2}-{match[4]:0>2}"


@lru_cache(maxsize=1024)
def _kind(name: str) -> str | None:
    name = name.lower()
    if re.search(NOT_THE_PAGE, name):
        return None
    return next((kind for kind, pattern in META_KINDS.items() if re.search(pattern, name)), None)


def _parse(value: str) -> tuple[dt.date, str] | None:
    """The day, and the whole value as ISO 8601. Midnight usually stands for no time at all."""
    with suppress(ValueError):
        if match := _ISO.match(value):
            day = dt.date(int(match[1]), int(match[2]), int(match[3]))
            if not (match[4] or "").strip("0:"):
                return day, day.isoformat()
            offset = (match[5] or "").replace("UTC", "Z")
            return day, dt.datetime.fromisoformat(f"{day}T{match[4]}{offset}").isoformat()
        if day_in_words := _parse_english(value):
            return day_in_words, day_in_words.isoformat()
    return None


def _parse_english(value: str) -> dt.date | None:
    """`Tue, 05 Mar 2024 10:00:00 GMT`, `March 5, 2024` and `2024 Mar 5`."""
    match = _ENGLISH.search(_YEAR_FIRST.sub(r"\2 \1", value.lower()))
    if not match or not (day := match[1] or match[3]):
        return None
    return dt.date(int(match[4]), _MONTHS.index(match[2]) + 1, int(day))
