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

from eventspider.crawling.link import Link, link_of
from eventspider.crawling.memory import Memory
from eventspider.crawling.vocabulary import FEED
from eventspider.errors import EventspiderError
from eventspider.middlewares import outcome_of

RENDER = "eventspider_render"
"""A request's meta key: True to use the browser, False once the browser has failed on it."""

_IN_BROWSER = {RENDER: True, "dont_cache": True}  # Scrapy's HTTP cache would answer with the shell
_LACKED_BROWSER = "eventspider_lacked_browser"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FUTILE_RENDERS = 8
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


def enable_rendering(settings: BaseSettings) -> None:
    settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", RenderingMiddleware, 520)
    if find_browser(settings):
        for scheme in ("http", "https"):
            settings["DOWNLOAD_HANDLERS"].set(scheme, "eventspider.crawling.browser.BrowserHandler", "addon")
        settings.set("PLAYWRIGHT_BROWSER_PROVIDER", "eventspider.crawling.browser.LazyProvider", "addon")


def was_rendered(response: Response) -> bool:
    return bool(response.meta.get(RENDER))


def lacked_browser(response: Response) -> bool:
    """Whether the page needed a browser and got none."""
    return bool(response.meta.get(_LACKED_BROWSER))


@dataclass
class _Experience:
    needs_browser: bool
    is_app: bool = False
    """Whether even the start page waits for scripts. Only then are unpromising pages rendered."""
    futile_renders: int = 0
    """In a row."""
    requests: int = 0


class RenderingMiddleware:
    """A downloader middleware that retries a script shell or an empty calendar in the browser.

    Once that has found events, the site's promising pages go to the browser at once, in later crawls too. Now and
    then one is still fetched plainly, and if it has events the site is no longer taken to need a browser.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats
        self._memory = Memory(crawler)
        self._has_browser = bool(find_browser(crawler.settings))
        self._sites: dict[str, _Experience] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        link = link_of(request)
        if not link or not self._has_browser or RENDER in request.meta or link.role in ("feed", "sitemap", "other"):
            return
        site = await self._experience(link.site)
        if site.needs_browser and site.futile_renders < _FUTILE_RENDERS and not _may_be_feed(link):
            site.requests += 1
            if site.requests % _PLAIN_PROBE_INTERVAL:
                request.meta.update(_IN_BROWSER)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        link, outcome = link_of(request), outcome_of(request)
        if not link or not outcome or not outcome.is_page or link.role in ("feed", "sitemap"):
            return response
        site = await self._experience(link.site)
        if request.meta.get(RENDER):
            self._stats.inc_value("eventspider/pages/rendered")
            site.futile_renders = 0 if outcome.result.events else site.futile_renders + 1
        if outcome.result.events:
            await self._remember(link.site, site, needs_browser=bool(request.meta.get(RENDER)))
        elif not request.meta.get(RENDER) and (site.is_app or link.role != "other") and outcome.waits_for_scripts:
            if outcome.record and (site.needs_browser or RENDER in request.meta):
                outcome.record.complete = False  # without the browser, the lack of events says nothing
            site.is_app |= link.role == "start"
            if not self._has_browser or RENDER in request.meta:
                request.meta[_LACKED_BROWSER] = True
                self._stats.inc_value("eventspider/pages/unrendered")
            elif site.futile_renders < _FUTILE_RENDERS or link.role in ("start", "known", "embed"):
                return request.replace(meta=request.meta | _IN_BROWSER, dont_filter=True)
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        link = link_of(request)
        if not link or not request.meta.get(RENDER) or isinstance(exception, IgnoreRequest):
            return None
        logger.warning("Could not render %s: %s", request.url, (str(exception) or repr(exception)).splitlines()[0])
        self._sites.setdefault(link.site, _Experience(False)).futile_renders += 1
        return request.replace(meta=request.meta | {RENDER: False}, dont_filter=True)

    async def _experience(self, site: str) -> _Experience:
        if site not in self._sites:
            needs_browser = await self._memory.ask(lambda store: store.needs_browser(site), False)
            self._sites.setdefault(site, _Experience(needs_browser))
        return self._sites[site]

    async def _remember(self, name: str, site: _Experience, needs_browser: bool) -> None:
        if site.needs_browser != needs_browser:
            site.needs_browser = needs_browser
            await self._memory.ask(lambda store: store.set_needs_browser(name, needs_browser), None)


def _may_be_feed(link: Link) -> bool:
    return bool(FEED.search(link.url.lower()))
