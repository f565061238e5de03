"""The headers of a conditional request."""

from __future__ import annotations

from email.utils import mktime_tz, parsedate_tz

from scrapy.http import Response

CONDITIONS = ("If-None-Match", "If-Modified-Since")

_SETTLED_SECONDS = 60
"""A page that was modified just before it was sent may be modified again without its time changing."""


def conditions_for(response: Response) -> dict[str, str]:
    """The headers with which to ask whether the response has changed."""
    tag, modified, sent = (_header(response, name) for name in ("ETag", "Last-Modified", "Date"))
    conditions = {"If-None-Match": tag} if tag else {}
    if _age(modified, sent) >= _SETTLED_SECONDS:
        conditions["If-Modified-Since"] = modified
    return conditions


def _header(response: Response, name: str) -> str:
    """Empty unless it is safe to send back."""
    value = (response.headers.get(name) or b"").decode("latin-1")
    return value if value.isascii() and value.isprintable() else ""


def _age(modified: str, sent: str) -> float:
    try:
        then, now = parsedate_tz(modified), parsedate_tz(sent)
        return mktime_tz(now) - mktime_tz(then) if then and now else 0
    except (OverflowError, ValueError):
        return 0
