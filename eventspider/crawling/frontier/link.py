"""A URL that the events spider may fetch, and why."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from eventspider.page.hints import Hints

if TYPE_CHECKING:
    from scrapy import Request

META_KEY = "eventspider_link"

Role = Literal[
    "subscription", "start", "known", "data", "feed", "embed", "paging", "row", "sitemap", "likely", "other", "reread"
]

ROLE_PRIORITY: dict[Role, int] = {
    "subscription": 1100,  # a feed that is fetched as a calendar app would
    "start": 1000,
    "known": 500,  # had events in the last crawl
    "data": 0,  # of a source, which is fetched at once and never queued
    "feed": 60,
    "embed": 60,  # a calendar in a frame
    "paging": 58,  # a list's next page, which gives more events than the page of one row
    "row": 55,  # the page of an event in a list
    "sitemap": 35,
    "likely": 30,  # its words suggest events, or it lies under a start URL
    "other": 10,
    "reread": 0,  # fetched again for a new wrapper
}


class Outlink(NamedTuple):
    """A URL found on a page. The higher its priority, the sooner it is fetched."""

    url: str
    role: Role
    priority: int


class Link(NamedTuple):
    """An outlink that was queued for a site."""

    url: str
    role: Role
    priority: int
    site: str
    home: str
    """The host that the site is served from, which differs from `site` if the start URL redirects."""
    hints: Hints
    depth: int = 0


def link_of(request: Request) -> Link | None:
    """None for robots.txt, and for the requests of other spiders."""
    return request.meta.get(META_KEY)
