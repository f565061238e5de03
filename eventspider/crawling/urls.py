"""What a URL alone tells: its site, its shape, and the month that it shows."""

from __future__ import annotations

import re
from datetime import date
from urllib.parse import parse_qsl, urlsplit

from w3lib.url import safe_url_string

MAX_URL_LENGTH = 2000

_NOISE = re.compile(r"(?:utm_\w+|fbclid|gclid|mc_[ce]id|phpsessid|jsessionid|sessionid|replytocom)=", re.I)
_NUMBER = re.compile(r"\d+")
_MONTH = r"((?:19|20|21)\d\d)[-/_.](1[0-2]|0?[1-9])(?:[-/_.]\d\d?)?"
_MONTH_ENDS_PATH = re.compile(rf"(?<!\d){_MONTH}(?:/|\.\w+)?$")
_MONTH_VALUE = re.compile(rf"{_MONTH}(?:$|T)|(20\d\d)(1[0-2]|0[1-9])(?:\d\d)?$")
_DATE_PARAMETER = re.compile(r"dat|day|month|monat|mois|fecha|start|from|^(?:d|m|ym|mes)$", re.I)
_YEAR_PARAMETERS = ("year", "y", "yr", "jahr", "annee", "ano")
_MONTH_PARAMETERS = ("month", "m", "mo", "monat", "mois", "mes")


def origin_of(url: str) -> str:
    """The URL's scheme, host and port."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def tidy(url: str) -> str | None:
    """The URL as it is requested, without login, fragment and tracking parameters; None unless it is sound http(s)."""
    if len(url) > MAX_URL_LENGTH:
        return None
    try:
        parts = urlsplit(safe_url_string(url))
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    query = "&".join(pair for pair in parts.query.split("&") if not _NOISE.match(pair))
    return parts._replace(
        netloc=parts.netloc.rpartition("@")[2], path=parts.path or "/", query=query, fragment=""
    ).geturl()


def shape_of(url: str) -> str:
    """What URLs made by one template share: `/news/2027/03/fair?ref=2` gives `/news/#/#/*?ref`."""
    parts = urlsplit(url)
    segments = [_NUMBER.sub("#", segment) for segment in parts.path.split("/") if segment]
    kept = [segment if segment == "#" or _names_section(segments, at) else "*" for at, segment in enumerate(segments)]
    names = sorted({_NUMBER.sub("#", pair.partition("=")[0]) for pair in parts.query.split("&")})
    return f"{parts.netloc}/{'/'.join(kept)}?{'&'.join(names)}"


def _names_section(segments: list[str], at: int) -> bool:
    """Whether the segment is a short name that leads the path, perhaps after a language code."""
    leads = at == 0 or (at == 1 and len(segments[0]) == 2)
    return leads and segments[at].count("-") < 2


def month_shown(url: str) -> date | None:
    """The first day of the month in a calendar's URL, such as `/cal/2027-03` or `?year=2027&month=3`."""
    parts = urlsplit(url)
    if match := _MONTH_ENDS_PATH.search(parts.path):
        return date(int(match[1]), int(match[2]), 1)
    values = dict(parse_qsl(parts.query.lower())) if parts.query else {}
    for name, value in values.items():
        if (match := _MONTH_VALUE.match(value)) and (match[1] or _DATE_PARAMETER.search(name)):
            return date(int(match[1] or match[3]), int(match[2] or match[4]), 1)
    year = next((values[name] for name in _YEAR_PARAMETERS if name in values), "")
    month = next((values[name] for name in _MONTH_PARAMETERS if name in values), "")
    match = re.fullmatch(_MONTH, f"{year}-{month}")
    return date(int(match[1]), int(match[2]), 1) if match else None
