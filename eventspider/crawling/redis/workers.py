"""Joining and leaving a shared crawl, and the counters that its workers share."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Collection
from hashlib import blake2b
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from uuid import uuid4

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, ScrapyDeprecationWarning
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro

from eventspider.crawling.frontier.counters import Count
from eventspider.errors import EventspiderError
from eventspider.records import crawl_id

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)

_LEASE_SECONDS = 30
"""A worker that is silent for this long is taken for dead."""
_HEARTBEAT_SECONDS = 3
_LOCK_SECONDS = 10
_KEY_EXPIRY_SECONDS = 3600


def join_crawl(crawler: Crawler, start_urls: list[str]) -> SharedCrawl:
    """Join the workers that are crawling these URLs, or begin afresh. Raises `EventspiderError`."""
    settings = crawler.settings
    if settings.get("JOBDIR"):
        raise EventspiderError("JOBDIR and EVENTSPIDER_REDIS_URL cannot be used together")
    name = blake2b("\n".join(sorted(start_urls)).encode(), digest_size=8).hexdigest()
    shared = SharedCrawl(crawler, _connect(settings["EVENTSPIDER_REDIS_URL"]), f"eventspider:crawl:{name}")
    scrapy_redis = {
        "REDIS_URL": settings["EVENTSPIDER_REDIS_URL"],
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "SCHEDULER_QUEUE_CLASS": "eventspider.crawling.redis.queue.JsonQueue",
        "SCHEDULER_QUEUE_KEY": shared.key("requests"),
        "SCHEDULER_DUPEFILTER_KEY": shared.key("seen"),
        "SCHEDULER_PERSIST": True,
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
    }
    settings.setdict(scrapy_redis, "spider")
    warnings.filterwarnings("ignore", category=ScrapyDeprecationWarning, module="scrapy_redis")
    return shared


def _connect(url: str) -> Redis:
    if find_spec("scrapy_redis") is None:
        raise EventspiderError("EVENTSPIDER_REDIS_URL needs eventspider's `redis` extra")
    from redis import Redis, RedisError

    try:
        server = Redis.from_url(url, decode_responses=True, socket_timeout=30, socket_connect_timeout=10)
        server.ping()
    except ValueError:
        raise EventspiderError("EVENTSPIDER_REDIS_URL must look like redis://host:6379/0") from None
    except RedisError as error:
        raise EventspiderError(_error_message(url, error)) from None
    return server


def _error_message(url: str, error: Exception) -> str:
    return f"cannot use Redis at {urlsplit(url).netloc.rpartition('@')[2]}: {error}"


class SharedCrawl:
    """`Counters` in Redis. Also keeps each worker going until all are idle.

    Every run has keys of its own. They go with the last worker, or expire if it is killed.
    """

    def __init__(self, crawler: Crawler, server: Redis, prefix: str) -> None:
        self._crawler = crawler
        self._server = server
        self._prefix = prefix
        self._worker = uuid4().hex
        with server.lock(f"{prefix}:lock", timeout=_LOCK_SECONDS):
            self.crawl = str(server.get(f"{prefix}:run") or "")
            if not self.crawl or not self._has_others("workers"):
                self.crawl = crawl_id()
                server.set(f"{prefix}:run", self.crawl, ex=_KEY_EXPIRY_SECONDS)
            self._renew_lease(is_busy=True)
        self._heartbeat = create_looping_call(self._send_heartbeat)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._became_busy, signals.request_reached_downloader)
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._leave, signals.spider_closed)

    def key(self, name: str) -> str:
        return f"{self._prefix}:{self.crawl}:{name}"

    def add(self, site: str, count: Count, amount: int) -> int:
        return int(self._server.hincrby(self.key("counts"), f"{count} {site}", amount))

    def mark_seen(self, site: str, topic: str, keys: Collection[str]) -> int:
        digests = [blake2b(f"{site} {topic} {key}".encode(errors="replace"), digest_size=8).digest() for key in keys]
        return int(self._server.sadd(self.key("events"), *digests)) if digests else 0

    def release(self, site: str) -> None:
        """Other workers may still be at the site."""

    def _opened(self) -> None:
        self._heartbeat.start(_HEARTBEAT_SECONDS)

    def _send_heartbeat(self) -> None:
        """Without Redis, Scrapy would wait for its queue for ever, so the crawl is ended."""
        from redis import RedisError

        try:
            self._renew_lease(self._is_busy)
        except RedisError as error:
            message = _error_message(self._crawler.settings["EVENTSPIDER_REDIS_URL"], error)
            logger.error("%s", message)
            self._crawler.stats.set_value("eventspider/redis/error", message)
            self._heartbeat.stop()
            deferred_from_coro(self._crawler.engine.close_spider_async(reason="redis_failed"))

    def _became_busy(self) -> None:
        if not self._is_busy:
            self._renew_lease(is_busy=True)

    def _idle(self) -> None:
        self._renew_lease(is_busy=False)
        if self._has_others("busy"):
            raise DontCloseSpider

    def _renew_lease(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        until = self._now() + _LEASE_SECONDS
        pipeline = self._server.pipeline()
        pipeline.zadd(self.key("workers"), {self._worker: until})
        pipeline.zadd(self.key("busy"), {self._worker: until if is_busy else 0})
        for key in self._keys():
            pipeline.expire(key, _KEY_EXPIRY_SECONDS)
        pipeline.execute()

    def _leave(self) -> None:
        if not self._heartbeat.running:  # Redis is gone
            return
        self._heartbeat.stop()
        with self._server.lock(f"{self._prefix}:lock", timeout=_LOCK_SECONDS):
            for members in ("workers", "busy"):
                self._server.zrem(self.key(members), self._worker)
            if not self._has_others("workers"):
                self._server.delete(*self._keys())

    def _has_others(self, members: str) -> bool:
        """Whether another worker's lease in that sorted set is still running."""
        alive = self._server.zrangebyscore(self.key(members), self._now(), "+inf")
        return any(name != self._worker for name in alive)

    def _now(self) -> int:
        """By the server's clock, on which all machines agree."""
        return int(self._server.time()[0])

    def _keys(self) -> list[str]:
        names = ("requests", "seen", "counts", "events", "workers", "busy")
        return [f"{self._prefix}:run", *map(self.key, names)]
