"""Item pipelines: one stores sightings, the other consolidates them and learns wrappers. Both work in threads."""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self
from weakref import WeakKeyDictionary

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call, run_in_thread
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred

from eventspider.consolidation.induction import Learned, learn_wrappers
from eventspider.errors import EventspiderError
from eventspider.items import Event
from eventspider.records import PageRecord
from eventspider.signals import page_read, wrappers_learned
from eventspider.storage import Store, Writer, open_store

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1.0
_ITEM_WAIT_SECONDS = 30.0
_MOST_QUEUED_PAGES = 1_000
_DEFAULT_INTERVAL = 300.0

_stores: WeakKeyDictionary[Crawler, Store] = WeakKeyDictionary()


def crawl_store(crawler: Crawler) -> Store | None:
    """The store that the crawl's components share, if one is set. It closes when the engine stops."""
    settings = crawler.settings
    if crawler not in _stores and settings.get("EVENTSPIDER_STORE"):
        _stores[crawler] = open_store(
            settings["EVENTSPIDER_STORE"],
            api_key=settings.get("EVENTSPIDER_STORE_API_KEY"),
            ca_file=settings.get("EVENTSPIDER_STORE_CA_FILE"),
        )
        crawler.signals.connect(_stores[crawler].close, signals.engine_stopped)
    return _stores.get(crawler)


@dataclass
class _Page:
    """A page whose events are still on their way through the pipelines."""

    record: PageRecord
    expected: int
    since: float = field(default_factory=time.monotonic)


class _Background:
    """Runs a coroutine function at every tick, unless the last run is still going."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self._work = work
        self._loop = create_looping_call(self._tick)
        self._running: Deferred[None] | None = None

    def start(self) -> None:
        self._loop.start(_TICK_SECONDS, now=False)

    async def stop(self) -> None:
        if self._loop.running:
            self._loop.stop()
        running, self._running = self._running, None
        if running is not None:
            await maybe_deferred_to_future(running)

    def _tick(self) -> None:
        if self._running is None or self._running.called:
            self._running = deferred_from_coro(self._run())

    async def _run(self) -> None:
        try:
            await self._work()
        except Exception:
            logger.exception("Background work on the store failed")


class StorePipeline:
    """Writes each page together with those of its events that the earlier pipelines let through."""

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler = crawler
        self._writer = Writer(store, crawler.settings.get("EVENTSPIDER_SPOOL_DIR"))
        self._waiting: dict[str, _Page] = {}
        self._ready: deque[PageRecord] = deque()
        self._writing = threading.Lock()
        self._background = _Background(self._flush)
        self._failed = False
        crawler.signals.connect(self._page_read, page_read)
        crawler.signals.connect(self._item_dropped, signals.item_dropped)
        crawler.signals.connect(self._item_dropped, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, _required_store(crawler))

    def open_spider(self) -> None:
        self._background.start()

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Event):
            page = self._waiting.get(item.source_url or "")
            if page:
                page.record.events.append(item)
                self._release_if_whole(page)
            else:
                url = item.source_url or item.url or ""
                self._ready.append(PageRecord(url=url, fetched_at=datetime.now(UTC), events=[item], complete=False))
            if len(self._ready) >= _MOST_QUEUED_PAGES:
                await self._flush()
        return item

    async def close_spider(self) -> None:
        await self._background.stop()
        await self.finish()

    async def finish(self) -> bool:
        """Write all that is left; False if the store has not got it."""
        self._release_older_than(0)
        if not self._failed or self._ready:
            await self._in_thread(lambda: self.write_ready(last=True))
        return not self._failed

    def write_ready(self, last: bool = False) -> bool:
        """Store the pages that are ready, blocking; False if they went to the spool."""
        with self._writing:
            batch = [self._ready.popleft() for _ in range(len(self._ready))]
            try:
                self._writer.write(batch)
                if last:
                    self._writer.close()
                return self._writer.trouble is None
            finally:
                stats = self._crawler.stats
                stats.inc_value("eventspider/store/pages", sum(record.complete for record in batch))
                stats.inc_value("eventspider/store/sightings", sum(len(record.events) for record in batch))
                stats.set_value("eventspider/store/spooled", self._writer.spooled)
                stats.set_value("eventspider/store/rejected", self._writer.rejected)

    async def _flush(self) -> None:
        self._release_older_than(_ITEM_WAIT_SECONDS)
        await self._in_thread(self.write_ready)
        if self._failed:
            deferred_from_coro(self._crawler.engine.close_spider_async(reason="store_failed"))

    async def _in_thread(self, write: Callable[[], bool]) -> None:
        try:
            await run_in_thread(write)
        except EventspiderError as error:
            if not self._failed:
                _report(self._crawler, error)
            self._failed = True

    def _page_read(self, record: PageRecord) -> None:
        if record.url in self._waiting:
            self._release(self._waiting[record.url])
        page = self._waiting[record.url] = _Page(replace(record, events=[]), len(record.events))
        self._release_if_whole(page)

    def _item_dropped(self, item: Any) -> None:
        page = self._waiting.get(item.source_url or "") if isinstance(item, Event) else None
        if page and not any(event is item for event in page.record.events):
            page.expected -= 1
            self._release_if_whole(page)

    def _release_if_whole(self, page: _Page) -> None:
        if len(page.record.events) >= page.expected:
            self._release(page)

    def _release_older_than(self, seconds: float) -> None:
        now = time.monotonic()
        for page in [page for page in self._waiting.values() if now - page.since >= seconds]:
            self._release(page)

    def _release(self, page: _Page) -> None:
        record = self._waiting.pop(page.record.url).record
        record.complete &= len(record.events) >= page.expected
        self._ready.append(record)


class ConsolidationPipeline:
    """Consolidates every `EVENTSPIDER_CONSOLIDATE_INTERVAL` seconds and at the end; learns wrappers as pages arrive."""

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler, self._store = crawler, store
        self._interval = _interval(crawler)
        self._last_run = time.monotonic()
        self._pages: Counter[str] = Counter()
        self._unlearned: Counter[str] = Counter()
        self._background = [_Background(self._learn_growing_sites), _Background(self._consolidate_if_due)]
        crawler.signals.connect(self._page_read, page_read)
        crawler.signals.connect(self._spider_idle, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, _required_store(crawler))

    def open_spider(self) -> None:
        for background in self._background:
            background.start()

    async def close_spider(self) -> None:
        for background in self._background:
            await background.stop()
        storing = self._crawler.get_item_pipeline(StorePipeline)
        if storing is None or await storing.finish():
            try:
                await run_in_thread(self._consolidate, wait=True)
            except EventspiderError as error:
                _report(self._crawler, error)
            await run_in_thread(self._learn, self._take(list(self._unlearned)))

    def _page_read(self, record: PageRecord) -> None:
        self._pages[record.site] += 1
        if record.wrapper is None or record.votes is not None:  # a page that only a wrapper read teaches nothing
            self._unlearned[record.site] += 1

    def _spider_idle(self) -> None:
        """The last chance to read pages again. With nothing being downloaded, this may block."""
        self._announce(self._learn(self._take(list(self._unlearned))))

    async def _learn_growing_sites(self) -> None:
        """Learning reads all of a site's pages, so it is done ever less often."""
        due = [site for site, pages in self._unlearned.items() if pages >= self._pages[site] / 8]
        if due:
            self._announce(await run_in_thread(self._learn, self._take(due)))

    def _take(self, sites: list[str]) -> list[str]:
        for site in sites:
            del self._unlearned[site]
        return sites

    def _learn(self, sites: list[str]) -> list[Learned]:
        storing = self._crawler.get_item_pipeline(StorePipeline)
        try:
            if sites and (storing is None or storing.write_ready()):
                return learn_wrappers(self._store, sites)
        except EventspiderError as error:
            logger.warning("Wrappers were not learned: %s", error)
        return []

    def _announce(self, lessons: list[Learned]) -> None:
        for learned in lessons:
            self._crawler.signals.send_catch_log(wrappers_learned, learned=learned)

    async def _consolidate_if_due(self) -> None:
        if self._interval and time.monotonic() - self._last_run >= self._interval:
            try:
                await run_in_thread(self._consolidate, wait=False)
            except EventspiderError as error:
                logger.warning("Consolidation is put off: %s", error)
            self._last_run = time.monotonic()

    def _consolidate(self, wait: bool) -> None:
        if summary := self._store.consolidate(wait=wait):
            self._crawler.stats.inc_value("eventspider/consolidation/runs")
            self._crawler.stats.inc_value("eventspider/consolidation/days", summary.days)


def _required_store(crawler: Crawler) -> Store:
    store = crawl_store(crawler)
    if store is None:
        raise NotConfigured
    return store


def _interval(crawler: Crawler) -> float:
    name = "EVENTSPIDER_CONSOLIDATE_INTERVAL"
    try:
        if (seconds := crawler.settings.getfloat(name, _DEFAULT_INTERVAL)) >= 0:
            return seconds
    except (TypeError, ValueError):
        pass
    raise EventspiderError(f"{name} must be a number of seconds, not {crawler.settings[name]!r}")


def _report(crawler: Crawler, error: EventspiderError) -> None:
    logger.error("%s", error)
    crawler.stats.set_value("eventspider/store/error", str(error))
