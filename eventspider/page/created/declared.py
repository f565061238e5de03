"""The dates that a page declares for machines: in <meta>, JSON-LD, attributes and its URL."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from eventspider.page.dates.lexer.languages import date_words, numbered_words
from eventspider.page.document import Document
from eventspider.text.iso import Moment, parse_iso
from eventspider.text.vocabulary import vocabulary

_FIRST_YEAR = 1991
_MOST_STRAYS = 20
_MOST_ELEMENTS = 6
_LONGEST_VALUE, _LONGEST_META, _LONGEST_STRAY, _LONGEST_STRAY_NAME = 80, 49, 32, 60

_WORDS = vocabulary("created")
_PROPERTY_KINDS = {kind: re.compile("|".join(names)) for kind, names in _WORDS["property_kinds"].items()}
_OTHER_PROPERTY = re.compile("|".join(_WORDS["other_properties"]))
_EVENT_PATH = re.compile("|".join(_WORDS["event_paths"]), re.I)

_DIGITS_ONLY = re.compile(r"^(\d{8})\d{4,6}$")  # 20250220093000, of which only the day is read
_JSON_DATE = re.compile(r'"(date(?:Published|Created|Modified)|uploadDate)"\s*:\s*"([^"]{8,40})"')
_URL_DAY = re.compile(
    r"(?<![^\W_])(?P<year>(?:19|20)\d\d)(?P<mark>[-/_]?)(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)(?![^\W_])"
)
_MONTH_AND_DAY = re.compile(r"-[01]\d-[0-3]\d")
_NAME_BACKWARDS = re.compile(r"""["'\\ ]{0,3}[:=]["'\\]{0,2}([\w-]{4,40})""")
_URL_MONTH = re.compile(r"/((?:19|20)\d\d)[-/]([01]\d)(?!\d)")
_MONTHS = {name[:3]: number for name, number in numbered_words("en", "months").items()}
_ORDINAL = "|".join(date_words("en")["ordinal"])
_ENGLISH = re.compile(rf"(?:(\d\d?) )?({'|'.join(_MONTHS)})[a-z]*\.?,? (?:(\d\d?)(?:{_ORDINAL})?,? )?(\d{{4}})")
_YEAR_FIRST = re.compile(r"^(\d{4}) ([a-z]{3,9} \d\d?)$")
_BLOG_PATH = re.compile(r"/(?:19|20)\d\d/\d\d/\d\d/[^/\d]")


class Declared(NamedTuple):
    """A date, where it is declared (meta, json, time, url, stray or image) and as what."""

    source: str
    kind: str
    day: dt.date
    at: dt.datetime | None
    """With the time of day, if that is given."""


def declared_dates(document: Document) -> list[Declared]:
    """The first date of each kind in the page's metadata and URL that could be its own."""
    return _first_of_each(_values(document), document)


def stray_dates(document: Document) -> list[Declared]:
    """The same from anywhere in the source: `data-published`, JSON in attributes, the lead image's path."""
    return _first_of_each(_stray_values(document), document)


def is_possible(day: dt.date, document: Document) -> bool:
    """Whether a page fetched then could have been made on `day`."""
    return day.year >= _FIRST_YEAR and day <= document.fetched_at.date()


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
        moment = None if (source, kind) in found else _parse(value[:_LONGEST_VALUE])
        if moment and is_possible(moment.day, document):
            found[source, kind] = Declared(source, kind, moment.day, _stated_time(moment))
    return list(found.values())


def _stray_values(document: Document) -> Iterator[tuple[str, str, str]]:
    html = document.html
    for match in islice(_MONTH_AND_DAY.finditer(html), _MOST_STRAYS):
        start = max(match.start() - len("2025"), 0)
        name = _name_before(html, start)
        if name != "data-date" and (kind := _kind(name)):
            yield "stray", f"stray_{kind}", html[start : start + _LONGEST_STRAY]
    if image := _URL_DAY.search(document.meta.get("og:image", "")):
        yield "image", "image", _url_day(image)


def _name_before(html: str, start: int) -> str:
    """The attribute or JSON key whose value begins at `start`, or nothing."""
    before = html[max(start - _LONGEST_STRAY_NAME, 0) : start].replace("&quot;", '"')
    match = _NAME_BACKWARDS.match(before[::-1])  # a pattern anchored at the end would be slow
    return match[1][::-1] if match else ""


def _url_day(match: re.Match[str]) -> str:
    return f"{match['year']}-{match['month']:0>2}-{match['day']:0>2}"


def _values(document: Document) -> Iterator[tuple[str, str, str]]:
    """The source, kind and text of each value that may be a date."""
    for name, content in document.meta.items():
        if len(content) <= _LONGEST_META and (kind := _kind(name)):
            yield "meta", kind, content
    for script in document.tags["script"]:
        if "ld+json" in script.get("type", ""):
            for name, value in _JSON_DATE.findall(script.text or ""):
                yield "json", _kind(name) or "upload", value
    for element in [*document.tags["time"][:_MOST_ELEMENTS], *document.tags["abbr"][:_MOST_ELEMENTS]]:
        names = f"{element.get('itemprop', '')} {element.get('class', '')} {'pubdate' * ('pubdate' in element.attrib)}"
        value = element.get("datetime") or element.get("content") or element.get("title")
        is_empty = not element.text and len(element) == 0
        if value and (kind := _kind(names.strip()) or ("empty" if is_empty else None)):
            yield "time", kind, value
    for url in (document.url, document.meta.get("og:url"), document.canonical):
        if url and (match := _URL_DAY.search(url)) and (match["mark"] or len(match[0]) == len("20250220")):
            kind = "event" if is_event_url(url) else "blog" if _BLOG_PATH.search(url) else "date"
            yield "url", kind, _url_day(match)


@lru_cache(maxsize=1024)
def _kind(name: str) -> str | None:
    """What a property's name says that its date is, if it is the page's own."""
    name = name.lower()
    if _OTHER_PROPERTY.search(name):
        return None
    return next((kind for kind, pattern in _PROPERTY_KINDS.items() if pattern.search(name)), None)


def _stated_time(moment: Moment) -> dt.datetime | None:
    """Midnight usually stands for no time at all."""
    return None if moment.time in (None, dt.time.min) else dt.datetime.fromisoformat(moment.iso())


def _parse(value: str) -> Moment | None:
    return parse_iso(_DIGITS_ONLY.sub(r"\1", value.strip()), prefix=True) or _parse_english(value)


def _parse_english(value: str) -> Moment | None:
    """`Tue, 05 Mar 2024 10:00:00 GMT`, `March 5, 2024` and `2024 Mar 5`."""
    match = _ENGLISH.search(_YEAR_FIRST.sub(r"\2 \1", value.lower()))
    if not match or not (day := match[1] or match[3]):
        return None
    return parse_iso(f"{match[4]}-{_MONTHS[match[2]]}-{day}")
