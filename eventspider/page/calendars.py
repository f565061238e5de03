"""Telling an iCalendar feed from a page."""

from __future__ import annotations

import re

from w3lib.encoding import html_to_unicode

_OPENING_LENGTH = 4096
_OPENING = re.compile(r"^[ \t\ufeff]*BEGIN:VCALENDAR", re.I | re.M)
_PAGE_TAG = re.compile(r"<(?:html|body|pre|code|textarea|p)[\s>]", re.I)


def is_feed(body: bytes | str) -> bool:
    """Whether the body is iCalendar, whatever its server calls it. A script's warnings may come first."""
    head = body[:_OPENING_LENGTH]
    text = head if isinstance(head, str) else html_to_unicode(None, head)[1]
    opening = _OPENING.search(text) if "vcalendar" in text.lower() else None  # the pattern alone is slow on a page
    return opening is not None and not _PAGE_TAG.search(text, 0, opening.start())
