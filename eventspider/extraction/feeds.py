"""Events from an iCalendar feed."""

from __future__ import annotations

from datetime import datetime

from eventspider.extraction.options import Options
from eventspider.items import PageResult


def is_feed(body: bytes) -> bool:
    """Whether the bytes are iCalendar, whatever their server calls them."""
    return body[:64].lstrip(b"\xef\xbb\xbf \t\r\n").upper().startswith(b"BEGIN:VCALENDAR")


def read_feed(body: bytes, url: str | None, fetched_at: datetime, options: Options) -> PageResult:
    return PageResult(skipped="feeds are not read yet")
