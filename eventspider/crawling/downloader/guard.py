"""The check on every request that the events spider sends, redirects and robots.txt included."""

from __future__ import annotations

from typing import Self
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.httpobj import urlparse_cached

from eventspider.crawling.downloader.addresses import AddressRule
from eventspider.crawling.failures import Refused
from eventspider.crawling.frontier.link import link_of
from eventspider.crawling.store import StoreClient
from eventspider.text.urls import is_within, site_of

_MAY_LEAVE_HOST = ("subscription", "start", "data", "embed", "feed", "sitemap")


class GuardMiddleware:
    """A downloader middleware that refuses private addresses, forgotten domains and redirects off the site."""

    def __init__(self, rule: AddressRule, store: StoreClient) -> None:
        self._rule = rule
        self._store = store
        self._forgotten: set[str] | None = None
        self._proxied_schemes = set(getproxies())

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.address_rule, StoreClient(crawler))  # type: ignore[union-attr]

    async def process_request(self, request: Request) -> None:
        parts, link = urlparse_cached(request), link_of(request)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise Refused("not an http or https URL")
        if link and link.role not in _MAY_LEAVE_HOST and site_of(request.url) not in (link.home, site_of(link.url)):
            raise Refused("it redirects to another site")
        if self._forgotten is None:
            self._forgotten = await self._store.query(lambda store: store.forgotten(), set())
        if any(is_within(parts.netloc, domain) for domain in self._forgotten):
            raise Refused("the domain was forgotten")
        if not self._rule.trusts(parts.hostname):
            try:
                await self._rule.resolve(parts.hostname)
            except CannotResolveHostError:
                if parts.scheme not in self._proxied_schemes:  # a proxy may know names that this machine does not
                    raise
