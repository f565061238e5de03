"""robots.txt as RFC 9309 has it: a site whose file cannot be had for an error of its own is not crawled."""

from __future__ import annotations

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.misc import build_from_crawler
from twisted.internet.defer import DeferredLock

from eventspider.crawling.failures import RobotsUnreachable, is_ruled_out
from eventspider.crawling.frontier.link import link_of
from eventspider.text.urls import origin_of

_MAX_BYTES = 512_000


class RobotsMiddleware(RobotsTxtMiddleware):
    """Scrapy's own allows everything after a failure, and keeps one file for http and https."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._locks: dict[str, DeferredLock] = {}
        self._rules: dict[str, RobotParser | Exception | int | None] = {}
        """By origin: its rules, None if it has none, or the error or status that stood in the way."""

    async def robot_parser(self, request: Request) -> RobotParser | None:
        """Raises `RobotsUnreachable`. A subscription has no rules to obey."""
        if (link := link_of(request)) and link.role == "subscription":
            return None
        origin = origin_of(request.url)
        if origin not in self._rules:
            lock = self._locks.setdefault(origin, DeferredLock())
            await maybe_deferred_to_future(lock.acquire())
            try:
                if origin not in self._rules:
                    self._rules[origin] = await self._fetch(origin, request)
            finally:
                lock.release()
        rules = self._rules[origin]
        if isinstance(rules, Exception | int):
            raise RobotsUnreachable(rules)
        return rules

    async def _fetch(self, origin: str, request: Request) -> RobotParser | Exception | int | None:
        meta = {"dont_obey_robotstxt": True}
        robots_request = Request(f"{origin}/robots.txt", NO_CALLBACK, priority=self.DOWNLOAD_PRIORITY, meta=meta)
        self._stats.inc_value("robotstxt/request_count")
        try:
            response = await self.crawler.engine.download_async(robots_request)
        except Exception as error:
            return None if is_ruled_out(error) else error  # a redirect to where the crawl may not go
        self._stats.inc_value("robotstxt/response_count")
        self._stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        if response.status >= 300:
            return response.status if response.status >= 500 else None
        rules = build_from_crawler(self._parserimpl, self.crawler, response.body[:_MAX_BYTES])
        await self.crawler.signals.send_catch_log_async(signals.robots_parsed, robotparser=rules, request=request)
        return rules
