"""A URL that the events spider may fetch, and why."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from eventspider.page.hints import Hints

if TYPE_CHECKING:
    from scrapy import Request

META_KEY = "eventspider_link"

Role = Literal["start", "known", "feed", "embed", "paging", "row", "likely", "sitemap", "other", "reread"]


class Lead(NamedTuple):
    """A URL found on a page. The higher its `promise`, the sooner it is fetched."""

    url: str
    role: Role
    promise: int


class Link(NamedTuple):
    url: str
    role: Role
    promise: int
    site: str
    home: str
    """The host that the site is served from, which differs from `site` if the start URL redirects."""
    hints: Hints
    depth: int = 0


def link_of(request: Request) -> Link | None:
    """None for robots.txt, and for the requests of other spiders."""
    return request.meta.get(META_KEY)
