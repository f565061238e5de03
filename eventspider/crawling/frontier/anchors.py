"""A page's links and frames as plain data, which can leave the process that parsed the page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from eventspider.page.document import Document
from eventspider.page.layout import Element, line_of

MAX_LINKS_PER_PAGE = 5_000
_MAX_LABEL_LENGTH = 100
_MAX_ATTRIBUTE_LENGTH = 200

_WEBCAL = re.compile(r"^\s*webcals?://", re.I)
_ROOTED = re.compile(r"https?://|/(?!/)")
_FRAMES = ("iframe", "frame")


class Anchor(NamedTuple):
    url: str
    label: str
    """In lower case: a link's text, or a frame's title, id and classes."""
    is_feed: bool
    """Whether the page says that it is one."""
    is_frame: bool
    is_visible: bool
    """False for a frame of one pixel, and for a <link> to anything but the next page."""


def find_anchors(document: Document) -> Iterator[Anchor]:
    origin = document.link("/") or ""
    for element in islice(document.root.iter("a", "area", "link", *_FRAMES), MAX_LINKS_PER_PAGE):
        href = element.get("href") or element.get("data-src") or element.get("src") or "#"
        if url := _absolute(href, document, origin):
            is_feed = element.get("type") == "text/calendar" or bool(_WEBCAL.match(href))
            yield Anchor(url, _label(element), is_feed, element.tag in _FRAMES, _is_visible(element))


def _absolute(href: str, document: Document, origin: str) -> str | None:
    if href[0] == "#":
        return None
    if _ROOTED.match(href):  # most links: spares resolving each against the page's own URL
        return origin[:-1] + href if href[0] == "/" else href
    if _WEBCAL.match(href):
        return _WEBCAL.sub(f"{urlsplit(origin).scheme}://", href)
    return document.link(href)


def _label(element: Element) -> str:
    if element.tag in _FRAMES:
        return " ".join(element.get(name, "")[:_MAX_ATTRIBUTE_LENGTH] for name in ("title", "id", "class")).lower()
    if "next" in element.get("rel", "").split():
        return "next"
    label = line_of(element) or element.get("aria-label") or element.get("title", "")
    return label[:_MAX_LABEL_LENGTH].lower()


def _is_visible(element: Element) -> bool:
    if element.tag in _FRAMES:
        return element.get("width") not in ("0", "1", "0px", "1px")
    return element.tag != "link" or element.get("rel") == "next"
