"""Fetching a page in Chromium, through scrapy-playwright. Needs the `render` extra."""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from typing import Any
from uuid import uuid4

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod
from scrapy_playwright.provider import PlaywrightBrowserProvider

from eventspider.crawling.browser.rendering import CUT_SHORT, RENDER, find_browser
from eventspider.crawling.browser.tunnel import Tunnel
from eventspider.crawling.browser.visit import Visit
from eventspider.crawling.downloader.addresses import AddressRule
from eventspider.crawling.downloader.tls import VerifyingHandler
from eventspider.middlewares import FETCHED

_MAX_OPEN_PAGES = 4
_MAX_BYTES = 50_000_000
_BLOCKED_RESOURCES = ("image", "font", "media")
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",  # names are the tunnel's to resolve
]


class LazyProvider(PlaywrightBrowserProvider):
    """Starts Playwright's driver with the first page that needs it, not with the crawl."""

    async def start(self) -> None:
        pass

    async def launch_browser(self) -> Browser:
        if self.playwright is None:
            await super().start()
        return await super().launch_browser()


class BrowserHandler(ScrapyPlaywrightDownloadHandler, VerifyingHandler):
    """A download handler that gives each rendered page a browser context of its own, closed within a time limit."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rule: AddressRule = crawler.spider.address_rule  # type: ignore[union-attr]
        self._seconds = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._user_agent = crawler.settings["USER_AGENT"]
        self._verifies = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._page_slots = asyncio.Semaphore(_MAX_OPEN_PAGES)
        self.config.launch_options = launch_options(crawler.settings)
        self.abort_request = lambda request: request.resource_type in _BLOCKED_RESOURCES
        self.process_request_headers = None

    async def download_request(self, request: Request) -> Response:
        if not request.meta.get(RENDER):
            return await super().download_request(request)
        async with self._page_slots:
            tunnel, visit = Tunnel(self._rule, _MAX_BYTES), Visit(self._seconds / 2)
            try:
                meta = self._meta(uuid4().hex, await tunnel.open(), visit)
                # On Windows, Playwright has an event loop of its own in another thread.
                response = await self._maybe_future_from_coro(self._render(request.replace(meta=meta)))
                if visit.snapshot and response.status == 200:
                    request.meta.update({FETCHED: visit.fetched, CUT_SHORT: visit.is_cut_short})
                    url, html = visit.snapshot
                    return HtmlResponse(
                        url,
                        body=html.encode(errors="replace"),
                        encoding="utf-8",
                        headers=response.headers,
                        request=request,
                    )
                return response.replace(request=request)
            finally:
                tunnel.close()
                self.stats.inc_value("eventspider/browser/refused", tunnel.refused)

    async def _render(self, request: Request) -> Response:
        await self._maybe_launch_browser()
        seconds = 2 * self._seconds  # for the page, and for all that it loads
        try:
            async with asyncio.timeout(seconds):
                return await self._download_request(request)
        except TimeoutError:  # which Scrapy would retry
            raise PlaywrightError(f"the page took more than {seconds:g} seconds") from None
        finally:
            if wrapper := self.context_wrappers.get(request.meta["playwright_context"]):
                with suppress(PlaywrightError):
                    await wrapper.context.close()

    def _meta(self, context: str, proxy: str, visit: Visit) -> dict[str, Any]:
        return {
            "playwright": True,
            "playwright_context": context,
            "playwright_context_kwargs": {
                "proxy": {"server": proxy, "bypass": "<-loopback>"},
                "user_agent": self._user_agent,
                "ignore_https_errors": not self._verifies,
                "accept_downloads": False,
                "service_workers": "block",
            },
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded"},
            "playwright_page_methods": [PageMethod(visit.explore)],
            "playwright_page_init_callback": visit.listen,
        }


def launch_options(settings: BaseSettings) -> dict[str, Any]:
    """Playwright would turn the sandbox off. Chromium cannot start with it as root."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    given = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    defaults = {"executable_path": find_browser(settings), "chromium_sandbox": not is_root}
    return defaults | given | {"args": [*_FLAGS, *given.get("args", ())]}
