"""The sources that a page advertises or betrays. This part runs in the reading process."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from eventspider.crawling import patterns
from eventspider.crawling.frontier.anchors import Anchor
from eventspider.crawling.sources.platforms import platform_sources
from eventspider.crawling.sources.scripts import script_sources
from eventspider.crawling.sources.source import Source, lasting_source
from eventspider.page.document import Document
from eventspider.text.urls import clean_url, site_of

MAX_SOURCES_PER_PAGE = 60

_RSS_TYPES = ("application/rss+xml", "application/atom+xml")
_JSON_TYPES = ("application/json", "application/feed+json")
_RSS_ADDRESS = re.compile(r"\.(?:rss|atom)(?:$|\?)|[/=](?:rss2?|atom|feed)(?:\.xml|\.php)?(?:/?$|[&?])")
_JSON_ADDRESS = re.compile(r"\.json(?:$|\?)")
_ONE_POST = re.compile(r"oembed|/wp/v2/")
"""WordPress advertises each page as JSON, which holds no more than its text."""


def find_sources(document: Document, anchors: list[Anchor], *, is_start: bool, is_own_page: bool) -> list[Source]:
    """The feeds and scripts of an event's own page are about that event, so only its platform counts."""
    found = platform_sources(document, anchors, is_start)
    if not is_own_page:
        found += [*script_sources(document), *_advertised(document), *_linked(document, anchors)]
    by_url: dict[str, Source] = {}
    for source in found:
        by_url.setdefault(source.url, source)
    return list(by_url.values())[:MAX_SOURCES_PER_PAGE]


def _advertised(document: Document) -> Iterator[Source]:
    for link in document.tags["link"]:
        kind = link.get("type", "").lower()
        if kind in _RSS_TYPES + _JSON_TYPES and (url := document.link(link.get("href"))):
            yield from _if_about_events(url, link.get("title", "").lower(), is_rss=kind in _RSS_TYPES)


def _linked(document: Document, anchors: list[Anchor]) -> Iterator[Source]:
    for anchor in anchors:
        is_rss = bool(_RSS_ADDRESS.search(anchor.url))
        is_data = is_rss or _JSON_ADDRESS.search(anchor.url)
        if is_data and anchor.is_visible and site_of(anchor.url) == site_of(document.url):
            yield from _if_about_events(anchor.url, anchor.label, is_rss)


def _if_about_events(address: str, label: str, is_rss: bool) -> Iterator[Source]:
    url = clean_url(address)
    if url is None or lasting_source(url, "") is None:
        return
    words = f"{unquote(urlsplit(url).path)} {unquote(urlsplit(url).query)} {label}".lower().replace("_", " ")
    if patterns.EVENTS.search(words) and not patterns.COMMENTS.search(words) and not _ONE_POST.search(words):
        yield Source(url=url, name="RSS" if is_rss else "JSON")
