"""An address that gives a site's events as data."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from w3lib.url import add_or_replace_parameters

from eventspider.crawling.frontier.urls import month_shown
from eventspider.records import Json
from eventspider.text.urls import clean_url

_EPOCH_UNITS = {"seconds": 1, "milliseconds": 1000}
_EPOCH = re.compile(r"[12]\d{9}(?P<milliseconds>\d{3})?")
_ISO_DATE = re.compile(r"20\d\d-\d\d-\d\d(?P<clock>[T ]\d\d:\d\d[\d:.]*)?(?P<offset>Z|[-+]\d\d:?\d\d)?")
_ANY_DATE = re.compile(r"(?<!\d)(?:20\d\d[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]20\d\d|20\d\d[01]\d[0-3]\d)(?!\d)")
_START_NAME = re.compile(r"start|from|after|since|begin|min|gte?\b|date", re.I)
_END_NAME = re.compile(r"(?<![a-z])(?:end|to|until|before|max|lte?)(?![a-z])")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CACHE_BUSTERS = ("_", "t", "ts", "timestamp", "cb", "nocache")
_KEY_NAME = re.compile(r"key$|token|secret|nonce|signature|^sig$|^auth(?!or)|password|session|jwt|cursor", re.I)


class DateParameter(NamedTuple):
    """A query parameter that bounds the days asked for."""

    name: str
    is_end: bool
    form: str = "%Y-%m-%d"
    """For `strftime`, or one of `_EPOCH_UNITS`."""

    def value(self, day: date) -> str:
        midnight = datetime.combine(day, time(), UTC)
        if unit := _EPOCH_UNITS.get(self.form):
            return str(int(midnight.timestamp()) * unit)
        return midnight.strftime(self.form)


@dataclass(frozen=True, kw_only=True)
class Source:
    url: str
    """Without its `dates`, so that it is the same in every crawl. All its pages are stored under this one URL."""
    name: str
    """Its platform or format, as `eventspider sites` shows it."""
    dates: tuple[DateParameter, ...] = ()
    cursor: str = "cursor"
    """The query parameter that takes a paging cursor."""
    is_whole: bool = False
    """Whether it lists all that the site's calendar does."""
    is_of_host: bool = False
    """Whether it has the events of the page's whole host."""
    is_widget: bool = False
    """Whether it is what a script on the page shows."""
    is_linked: bool = False
    """Whether it is another site's, which the page only links to. Its events may be held anywhere."""
    is_index: bool = False
    """Whether it is only a page that lists feeds."""
    needs_subscription: bool = False
    """Whether its host is known to forbid crawlers, so that only the user can add it."""

    @property
    def is_platform(self) -> bool:
        return self.name not in ("JSON", "RSS")

    def address(self, today: date, horizon: date) -> str:
        """What to request. It may still be yesterday at the venue."""
        first = today - timedelta(days=1)
        values = {bound.name: bound.value(horizon if bound.is_end else first) for bound in self.dates}
        return add_or_replace_parameters(self.url, values) if values else self.url

    @classmethod
    def from_json(cls, values: Json) -> Self:
        return replace(cls(**values), dates=tuple(DateParameter(*bound) for bound in values["dates"]))


def lasting_source(address: str, name: str) -> Source | None:
    """An address that a script asks for, as one to ask for in any crawl: its dates move with the day.

    None if it holds a key, a paging cursor, or a date that cannot be moved.
    """
    url = clean_url(address)
    query = parse_qsl(urlsplit(url).query) if url else []
    if url is None or any(_KEY_NAME.search(parameter) for parameter, _ in query):
        return None
    dates = tuple(filter(None, (_date_parameter(parameter, value) for parameter, value in query)))
    busters = [parameter for parameter, value in query if parameter in _CACHE_BUSTERS and _EPOCH.fullmatch(value)]
    if dropped := [*busters, *(bound.name for bound in dates)]:
        url = _without(url, dropped)
    rest = [urlsplit(url).path, *(value for _, value in parse_qsl(urlsplit(url).query))]
    if month_shown(url) or any(map(_ANY_DATE.search, rest)):
        return None
    return Source(url=url, name=name, dates=dates, is_widget=True)


def _without(url: str, names: list[str]) -> str:
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in names]
    return parts._replace(query=urlencode(query)).geturl()


def _date_parameter(name: str, value: str) -> DateParameter | None:
    is_end = bool(_END_NAME.search(_CAPITAL.sub("_", name).lower()))
    if not is_end and not _START_NAME.search(name):
        return None
    if iso := _ISO_DATE.fullmatch(value):
        midnight = re.sub(r"\d", "0", iso["clock"] or "")
        return DateParameter(name, is_end, f"%Y-%m-%d{midnight}{iso['offset'] or ''}")
    if epoch := _EPOCH.fullmatch(value):
        return DateParameter(name, is_end, "milliseconds" if epoch["milliseconds"] else "seconds")
    return None
