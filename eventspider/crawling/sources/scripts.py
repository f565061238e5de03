"""The addresses that a page's inline scripts load events from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import chompjs
from w3lib.url import add_or_replace_parameters

from eventspider.crawling import patterns
from eventspider.crawling.frontier.urls import looks_like_feed
from eventspider.crawling.sources.source import DateParameter, Source, lasting_source
from eventspider.page.document import Document
from eventspider.text.urls import site_of

_MAX_OPTIONS = 10
_MAX_OPTION_LENGTH = 20_000
"""A longer one holds the events themselves."""
_QUOTED = r"""(?P<quote>["'`])(?P<url>[^"'`\s${}]{1,2000})(?P=quote)"""
_FULLCALENDAR = re.compile("fullcalendar", re.I)
_SOURCE_OPTION = re.compile(rf"""\b(?:events|eventSources)["']?\s*:\s*(?:{_QUOTED}(?!\s*\+)|(?=[\[{{]))""")
_PLAIN_GET = re.compile(rf"(?:fetch|\.getJSON|(?:\$|jQuery|axios)\.get)\(\s*{_QUOTED}\s*(?:\)|,\s*(?:function|\())")
_ADDRESS = re.compile(r"(?=.*[/.?])[^\s(){}]+")


def script_sources(document: Document) -> Iterator[Source]:
    scripts = [script.text for script in document.tags["script"] if script.text]
    has_fullcalendar = any(_FULLCALENDAR.search(script.get("src", "")) for script in document.tags["script"])
    for script in scripts:
        if has_fullcalendar or _FULLCALENDAR.search(script):
            feeds = (_fullcalendar_source(feed, document) for feed in _fullcalendar_feeds(script))
            yield from filter(None, feeds)
        for call in _PLAIN_GET.finditer(script):
            url = document.link(call["url"].replace("\\/", "/"))
            is_promising = url and site_of(url) == site_of(document.url) and patterns.EVENTS.search(call["url"].lower())
            if url and is_promising and (source := lasting_source(url, "JSON")):
                yield source


def _fullcalendar_feeds(script: str) -> Iterator[dict[str, Any]]:
    """The event sources in FullCalendar's options that are fetched with GET."""
    for option in islice(_SOURCE_OPTION.finditer(script), _MAX_OPTIONS):
        try:
            rest = script[option.end() : option.end() + _MAX_OPTION_LENGTH]
            value = option["url"].replace("\\/", "/") if option["url"] else chompjs.parse_js_object(rest)
        except (ValueError, RecursionError):
            continue
        for entry in value if isinstance(value, list) else [value]:
            feed = entry if isinstance(entry, dict) else {"url": entry}
            is_event = "start" in feed or "title" in feed
            is_get = str(feed.get("method") or feed.get("type") or "get").lower() == "get"
            if isinstance(feed.get("url"), str) and _ADDRESS.fullmatch(feed["url"]) and is_get and not is_event:
                yield feed


def _fullcalendar_source(feed: dict[str, Any], document: Document) -> Source | None:
    url = document.link(feed["url"])
    extra = feed.get("extraParams") or feed.get("data")
    if url and isinstance(extra, dict):
        url = add_or_replace_parameters(url, {name: str(value) for name, value in extra.items()})
    source = lasting_source(url, "FullCalendar") if url else None
    if source is None or source.dates or looks_like_feed(source.url):
        return source
    start, end = str(feed.get("startParam", "start")), str(feed.get("endParam", "end"))
    return replace(source, dates=(DateParameter(start, is_end=False), DateParameter(end, is_end=True)))
