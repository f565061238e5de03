"""robots.txt as RFC 9309 has it: a site whose file cannot be had for an error of its own is not crawled."""

from __future__ import annotations

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.settings import BaseSettings
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.internet.defer import DeferredLock

from eventspider.crawling.failures import ForbiddenByRobots, RobotsUnreachable, is_ruled_out
from eventspider.crawling.frontier.link import link_of
from eventspider.text.urls import origin_of

_MAX_BYTES = 512_000
_PRIORITY = 1000


def robots_user_agent(settings: BaseSettings) -> str:
    """The name that is looked for in robots.txt."""
    return settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]


class RobotsMiddleware:
    """Replaces Scrapy's own, which allows everything after a failure, and keeps one file for http and https."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._stats = crawler.stats
        self._parser_class = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        self._user_agent = robots_user_agent(crawler.settings)
        self._locks: dict[str, DeferredLock] = {}
        self._rules: dict[str, RobotParser | Exception | int | None] = {}
        """By origin: its rules, None if it has none, or the error or status that stood in the way."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        """Raises `ForbiddenByRobots` or `RobotsUnreachable`. A subscription has no rules to obey."""
        link = link_of(request)
        if request.meta.get("dont_obey_robotstxt") or (link and link.role == "subscription"):
            return
        rules = await self._rules_for(request)
        if rules and not rules.allowed(request.url, self._user_agent):
            self._stats.inc_value("robotstxt/forbidden")
            raise ForbiddenByRobots

    async def _rules_for(self, request: Request) -> RobotParser | None:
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
        robots_request = Request(f"{origin}/robots.txt", NO_CALLBACK, priority=_PRIORITY, meta=meta)
        self._stats.inc_value("robotstxt/request_count")
        try:
            response = await self._crawler.engine.download_async(robots_request)
        except Exception as error:
            return None if is_ruled_out(error) else error  # a redirect to where the crawl may not go
        self._stats.inc_value("robotstxt/response_count")
        self._stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        if response.status >= 300:
            return response.status if response.status >= 500 else None
        rules = build_from_crawler(self._parser_class, self._crawler, response.body[:_MAX_BYTES])
        await self._crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=request, response=response
        )
        return rules
