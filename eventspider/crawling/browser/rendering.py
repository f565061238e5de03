"""Which pages are fetched with a browser."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Sized
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.settings import BaseSettings

from eventspider.crawling.frontier.link import Link, link_of
from eventspider.crawling.frontier.site import event_key
from eventspider.crawling.frontier.urls import looks_like_feed
from eventspider.crawling.parsing import ParsedResponse
from eventspider.crawling.reading import UNCONDITIONAL
from eventspider.crawling.sources.scripted import ScriptedPages
from eventspider.crawling.store import StoreClient
from eventspider.errors import EventspiderError
from eventspider.middlewares import parsed_response_of

RENDER = "eventspider_render"
"""A request's meta key: True to use the browser, False once the browser has failed on it."""
LACKED_BROWSER = "eventspider_lacked_browser"
"""A request's meta key: True if the page needed a browser and got none."""
SHOWN = "eventspider_shown"
"""A request's meta key: the keys of the events in the plain HTML, if the browser is only to load more."""
CUT_SHORT = "eventspider_cut_short"
"""A request's meta key: True if the browser ran out of time to load more."""

_IN_BROWSER = {RENDER: True, UNCONDITIONAL: True, "dont_cache": True}  # the cache has the unrendered page
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_NEVER_RENDERED = ("subscription", "data", "feed", "sitemap")
_MAX_FUTILE_RENDERS = 8
_MAX_LISTS_RENDERED = 10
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
    lists_rendered: int = 0
    """For their "Load more" buttons, or to be scrolled."""


class RenderingMiddleware:
    """A downloader middleware that retries a page in the browser if it waits for its scripts or can load more.

    Once that has found events, the site's promising pages go to the browser at once, in later crawls too. Now and
    then one is still fetched plainly, and if it has events the site is no longer taken to need a browser.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._stats = crawler.stats
        self._store = StoreClient(crawler)
        self._has_browser = bool(find_browser(crawler.settings))
        self._sites: dict[str, _SiteRendering] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        link = link_of(request)
        if not link or not self._has_browser or RENDER in request.meta or link.role in (*_NEVER_RENDERED, "other"):
            return
        site = await self._site(link.site)
        if (known := await self._scripted.remembered(link.site, request.url)) and known.requests:
            return
        if site.needs_browser and site.futile_renders < _MAX_FUTILE_RENDERS and not looks_like_feed(link.url):
            site.requests += 1
            if site.requests % _PLAIN_PROBE_INTERVAL:
                request.meta.update(_IN_BROWSER)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        link, parsed = link_of(request), parsed_response_of(request)
        if request.meta.get(RENDER) and _has_lost_rows(parsed, request.meta.get(SHOWN, ())):
            return request.replace(meta=request.meta | {RENDER: False}, dont_filter=True)
        if not link or not parsed or not parsed.is_page or link.role in _NEVER_RENDERED:
            return response
        if request.meta.get(RENDER):
            await self._note_rendered(link, request, response.url, parsed)
            return response
        has_own_events = bool(parsed.result.events) and not parsed.waits_for_scripts
        if has_own_events:
            await self._set_needs_browser(link.site, False)
        await self._scripted.forget_if_plain(link.site, response.url, parsed)
        site = await self._site(link.site)
        is_known = bool(await self._scripted.remembered(link.site, response.url))
        is_promising = parsed.waits_for_scripts and (link.role != "other" or site.is_app)
        if not (is_known or is_promising or parsed.can_load_more):
            return response

        browser_failed = RENDER in request.meta
        may_render = self._has_browser and not browser_failed
        if await self._scripted.fill(request, response, parsed, may_render):
            return response
        if parsed.record and (is_known or (not has_own_events and (site.needs_browser or browser_failed))):
            parsed.record.complete = False  # without the browser, the lack of events says nothing
        site.is_app |= link.role == "start" and not has_own_events
        if not may_render:
            if is_known or not has_own_events or parsed.more_button:  # whether scrolling adds any is only a guess
                request.meta[LACKED_BROWSER] = True
                self._stats.inc_value("eventspider/pages/unrendered")
            return response
        meta: dict[str, object] = request.meta | _IN_BROWSER
        if has_own_events:
            site.lists_rendered += 1
            meta[SHOWN] = list(map(event_key, parsed.result.events))
            is_worth_it = site.lists_rendered <= _MAX_LISTS_RENDERED
        else:
            is_worth_it = site.futile_renders < _MAX_FUTILE_RENDERS or link.role in ("start", "known", "embed")
        return request.replace(meta=meta, dont_filter=True) if is_known or is_worth_it else response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        link = link_of(request)
        if not link or not request.meta.get(RENDER) or isinstance(exception, IgnoreRequest):
            return None
        message = str(exception) or repr(exception)
        logger.warning("Could not render %s: %s", request.url, message.splitlines()[0])
        self._sites.setdefault(link.site, _SiteRendering(needs_browser=False)).futile_renders += 1
        return request.replace(meta=request.meta | {RENDER: False}, dont_filter=True)

    @property
    def _scripted(self) -> ScriptedPages:
        return self._crawler.spider.scripted_pages  # type: ignore[union-attr]

    async def _note_rendered(self, link: Link, request: Request, url: str, parsed: ParsedResponse) -> None:
        shown = request.meta.get(SHOWN, ())
        await self._scripted.add_fetched(link, url, parsed, shown)
        if parsed.record and request.meta.get(CUT_SHORT):
            parsed.record.complete = False
        self._stats.inc_value("eventspider/pages/rendered")
        site = await self._site(link.site)
        site.futile_renders = 0 if parsed.result.events else site.futile_renders + 1
        if parsed.result.events and not parsed.waits_for_scripts and not shown:
            await self._set_needs_browser(link.site, True)

    async def _set_needs_browser(self, name: str, is_needed: bool) -> None:
        site = await self._site(name)
        if site.needs_browser != is_needed:
            site.needs_browser = is_needed
            await self._store.query(lambda store: store.set_needs_browser(name, is_needed), None)

    async def _site(self, site: str) -> _SiteRendering:
        if site not in self._sites:
            needs_browser = await self._store.query(lambda store: store.needs_browser(site), False)
            self._sites.setdefault(site, _SiteRendering(needs_browser))
        return self._sites[site]


def _has_lost_rows(rendered: ParsedResponse | None, shown: Sized) -> bool:
    """Whether the browser got less than the plain HTML had, as where a site turns browsers without a user away."""
    parts = [rendered, *(data for _, data in rendered.fetched)] if rendered else []
    return sum(len(part.result.events) for part in parts) < len(shown)
