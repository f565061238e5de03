"""Which pages are fetched with a browser."""

from __future__ import annotations

import logging
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.settings import BaseSettings

from eventspider.crawling.frontier.link import link_of
from eventspider.crawling.frontier.urls import looks_like_feed
from eventspider.crawling.store import StoreClient
from eventspider.errors import EventspiderError
from eventspider.middlewares import parsed_response_of

RENDER = "eventspider_render"
"""A request's meta key: True to use the browser, False once the browser has failed on it."""
LACKED_BROWSER = "eventspider_lacked_browser"
"""A request's meta key: True if the page needed a browser and got none."""

_IN_BROWSER = {RENDER: True, "dont_cache": True}  # Scrapy's HTTP cache would answer with the unrendered page
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_MAX_FUTILE_RENDERS = 8
_PLAIN_PROBE_INTERVAL = 10

logger = logging.getLogger(__name__)


def find_browser(settings: BaseSettings) -> str | None:
    """Chromium's path, if pages can be rendered. Raises `EventspiderError` if one was named and cannot be used."""
    named = settings.get("EVENTSPIDER_BROWSER")
    has_extra = find_spec("scrapy_playwright") is not None
    if not named:
        return next(filter(None, map(shutil.which, _BROWSERS)), None) if has_extra else None
    if named.lower() == "none":
        return None
    if not has_extra:
        raise EventspiderError("EVENTSPIDER_BROWSER needs eventspider's `render` extra")
    if path := shutil.which(named):
        return path
    raise EventspiderError(f"EVENTSPIDER_BROWSER: {named} is not a program")


@dataclass
class _SiteRendering:
    needs_browser: bool
    is_app: bool = False
    """Whether even the start page waits for scripts. Only then are unpromising pages rendered."""
    futile_renders: int = 0
    """Rendered pages in a row that gave no event."""
    requests: int = 0


class RenderingMiddleware:
    """A downloader middleware that retries a page in the browser if it waits for its scripts.

    Once that has found events, the site's promising pages go to the browser at once, in later crawls too. Now and
    then one is still fetched plainly, and if it has events the site is no longer taken to need a browser.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats
        self._store = StoreClient(crawler)
        self._has_browser = bool(find_browser(crawler.settings))
        self._sites: dict[str, _SiteRendering] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        link = link_of(request)
        if not link or not self._has_browser or RENDER in request.meta or link.role in ("feed", "sitemap", "other"):
            return
        site = await self._site(link.site)
        if site.needs_browser and site.futile_renders < _MAX_FUTILE_RENDERS and not looks_like_feed(link.url):
            site.requests += 1
            if site.requests % _PLAIN_PROBE_INTERVAL:
                request.meta.update(_IN_BROWSER)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        link, parsed = link_of(request), parsed_response_of(request)
        if not link or not parsed or not parsed.is_page or link.role in ("feed", "sitemap"):
            return response
        site = await self._site(link.site)
        is_rendered = bool(request.meta.get(RENDER))
        if is_rendered:
            self._stats.inc_value("eventspider/pages/rendered")
            site.futile_renders = 0 if parsed.result.events else site.futile_renders + 1
        if parsed.result.events and site.needs_browser != is_rendered:
            site.needs_browser = is_rendered
            await self._store.query(lambda store: store.set_needs_browser(link.site, is_rendered), None)
        if is_rendered or not parsed.waits_for_scripts or (link.role == "other" and not site.is_app):
            return response

        browser_failed = RENDER in request.meta
        if parsed.record and (site.needs_browser or browser_failed):
            parsed.record.complete = False  # without the browser, the lack of events says nothing
        if link.role == "start":
            site.is_app = True
        if browser_failed or not self._has_browser:
            request.meta[LACKED_BROWSER] = True
            self._stats.inc_value("eventspider/pages/unrendered")
        elif site.futile_renders < _MAX_FUTILE_RENDERS or link.role in ("start", "known", "embed"):
            return request.replace(meta=request.meta | _IN_BROWSER, dont_filter=True)
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        link = link_of(request)
        if not link or not request.meta.get(RENDER) or isinstance(exception, IgnoreRequest):
            return None
        message = str(exception) or repr(exception)
        logger.warning("Could not render %s: %s", request.url, message.splitlines()[0])
        self._sites.setdefault(link.site, _SiteRendering(needs_browser=False)).futile_renders += 1
        return request.replace(meta=request.meta | {RENDER: False}, dont_filter=True)

    async def _site(self, site: str) -> _SiteRendering:
        if site not in self._sites:
            needs_browser = await self._store.query(lambda store: store.needs_browser(site), False)
            self._sites.setdefault(site, _SiteRendering(needs_browser))
        return self._sites[site]
