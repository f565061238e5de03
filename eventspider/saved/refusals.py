"""Telling the files that are neither pages nor feeds, as an HTML parser would read anything."""

from __future__ import annotations

import re

from w3lib.encoding import html_to_unicode

from eventspider.page.bodies import format_of

_OPENING = 4096
_SIGNATURES = {
    "a PDF": re.compile(rb"%PDF-"),
    "an RTF document": re.compile(rb"\{\\rtf"),
    "an old Microsoft Office file": re.compile(rb"\xd0\xcf\x11\xe0"),
    "a Safari web archive or another property list": re.compile(rb"bplist\d"),
    "a tar archive": re.compile(rb".{257}ustar[\0 ]", re.S),
    "an SQLite database": re.compile(rb"SQLite format 3"),
    "a browser's network log (HAR)": re.compile(rb'\W{0,9}log"\s*:\s*\{\s*"(?:version|creator|pages|entries)"'),
}
_PAGE_OPENING = re.compile(r"[\s\ufeff\0]*+(?:<|\Z)|.*?<(?:!doctype|html|head|body)[\s>]", re.I | re.S)


def why_unreadable(body: bytes, is_named_as_page: bool) -> str | None:
    """What the file is, in words that follow its name; None if it can be read."""
    opening = body[:_OPENING]
    if kind := next((kind for kind, signature in _SIGNATURES.items() if signature.match(opening)), None):
        return f"is {kind}, which cannot be read"
    if is_named_as_page or format_of(body) != "html" or _PAGE_OPENING.match(html_to_unicode(None, opening)[1]):
        return None
    return "is not HTML, iCalendar, JSON, XML, MHTML, WARC or WACZ"
