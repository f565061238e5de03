"""Waiting when a site asks for it, by `Retry-After` or by robots.txt's `Crawl-delay`."""

from __future__ import annotations

import logging
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request, signals
from scrapy.core.downloader import Slot
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.robotstxt import RobotParser

from eventspider.crawling.downloader.robots import robots_user_agent
from eventspider.crawling.failures import RetryAfterTooLong

MAX_RETRY_AFTER = 120
"""In seconds. A host that asks for more is left alone for that long, and its requests fail meanwhile."""
MAX_CRAWL_DELAY = 30
_RETRY_AFTER_STATUSES = (429, 503)

logger = logging.getLogger(__name__)


def seconds_to_wait(retry_after: str, now: float) -> float:
    """A `Retry-After` value, which is seconds or an HTTP date, as seconds from `now`. Nonsense gives 0."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        parsed = parsedate_tz(retry_after)
        return max(mktime_tz(parsed) - now, 0) if parsed else 0
    except (OverflowError, ValueError):
        return 0


class PolitenessMiddleware:
    """A downloader middleware that delays a host's download slot, and with it the requests already waiting there."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._blocked_until: dict[str, float] = {}
        self._crawl_delays: dict[str, float] = {}
        crawler.signals.connect(self._note_crawl_delay, signals.robots_parsed)
        crawler.signals.connect(self._apply_crawl_delay, signals.request_reached_downloader)
        crawler.signals.connect(self._note_retry_after, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if self._blocked_until.get(self._host(request), 0) > time.monotonic():
            raise RetryAfterTooLong

    def _note_crawl_delay(self, robotparser: RobotParser, request: Request) -> None:
        settings = self._crawler.settings
        delay = robotparser.crawl_delay(robots_user_agent(settings))
        if delay and delay > settings.getfloat("DOWNLOAD_DELAY"):
            self._crawl_delays[self._host(request)] = min(delay, MAX_CRAWL_DELAY)

    def _apply_crawl_delay(self, request: Request) -> None:
        if (delay := self._crawl_delays.get(self._host(request))) and (slot := self._slot(request)):
            slot.delay, slot.jitter = delay, 0
            request.meta["autothrottle_dont_adjust_delay"] = True

    def _note_retry_after(self, response: Response, request: Request) -> None:
        header = response.headers.get("Retry-After")
        if not header or response.status not in _RETRY_AFTER_STATUSES:
            return
        wait = seconds_to_wait(header.decode("latin-1"), time.time())
        slot = self._slot(request)
        if not wait or not slot:
            return
        logger.info("%s asks for a pause of %.0f seconds", self._host(request), wait)
        self._crawler.stats.inc_value("eventspider/retry_after")
        if wait <= MAX_RETRY_AFTER:
            slot.lastseen = max(slot.lastseen, time.monotonic() + wait)
            slot.delay = slot.delay or 0.001  # a slot without a delay never looks at the clock
            return
        self._blocked_until[self._host(request)] = time.monotonic() + wait
        while slot.queue:
            _, download = slot.queue.popleft()
            download.errback(RetryAfterTooLong())

    def _host(self, request: Request) -> str:
        return self._crawler.engine.downloader.get_slot_key(request)

    def _slot(self, request: Request) -> Slot | None:
        return self._crawler.engine.downloader.slots.get(self._host(request))
