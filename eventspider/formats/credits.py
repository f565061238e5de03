"""Whom the public is told that an event comes from, and by which links.

A feed's address is of no use to a visitor and may hold a secret, so its site's home page stands in for it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from eventspider.formats.wording import web_link
from eventspider.items import FEED_METHODS, Event
from eventspider.text.urls import origin_of, site_of

if TYPE_CHECKING:
    from eventspider.storage import Store


class Source(NamedTuple):
    """What a store knows of a URL that lists events."""

    site: str
    """The site that it was crawled for."""
    name: str
    """The site's name, or else the site."""
    is_feed: bool


Sources = Mapping[str, Source]
"""By URL."""


class Credit(NamedTuple):
    name: str
    url: str


def stored_sources(store: Store, events: Sequence[Event]) -> Sources:
    urls = {url for event in events for url in source_urls(event)}
    methods = {event.source_url: event.method for event in events if event.source_url}
    feeds = {url for url, method in methods.items() if method in FEED_METHODS}
    feeds |= store.feeds_among(urls - methods.keys())
    sites, names = store.source_sites(urls), store.source_names(urls)
    return {url: Source(sites[url], names[url], url in feeds) for url in urls}


def credits_of(event: Event, sources: Sources) -> list[Credit]:
    """One for each source, with its page that is nearest to the event."""
    links: dict[str, str] = {}
    for url in sorted(source_urls(event), key=lambda url: (url != event.url, url != event.source_url)):
        if link := _source_link(url, event, sources):
            links.setdefault(sources[url].name if url in sources else site_of(url), link)
    return [Credit(name, link) for name, link in links.items()]


def event_link(event: Event, sources: Sources) -> str | None:
    """Its own page, or else where it was read."""
    return _own_link(event, sources) or _source_link(event.source_url, event, sources)


def public_event(event: Event, sources: Sources) -> Event:
    """The event without logins, and without the addresses of feeds and of files on this computer."""
    links = (_source_link(url, event, sources) for url in source_urls(event))
    return replace(
        event,
        image=web_link(event.image),
        ticket_url=web_link(event.ticket_url),
        url=_own_link(event, sources),
        source_url=_source_link(event.source_url, event, sources),
        sources=event.sources and list(dict.fromkeys(filter(None, links))),
    )


def source_urls(event: Event) -> list[str]:
    return event.sources or ([event.source_url] if event.source_url else [])


def _own_link(event: Event, sources: Sources) -> str | None:
    return _source_link(event.url, event, sources) if event.url in source_urls(event) else web_link(event.url)


def _source_link(url: str | None, event: Event, sources: Sources) -> str | None:
    if not url or not (link := web_link(url)):
        return None
    if not _may_be_feed(url, event, sources):
        return link
    if not (host := site_of(link)):
        return None
    site = sources[url].site if url in sources else host
    return f"{origin_of(link)}/" if site == host else f"https://{site}/"


def _may_be_feed(url: str, event: Event, sources: Sources) -> bool:
    if url == event.source_url:
        return event.method in FEED_METHODS
    return sources[url].is_feed if url in sources else url != event.url
