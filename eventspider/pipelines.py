"""Item pipelines: one stores sightings, the other consolidates them and learns wrappers. Both work in threads."""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import deferred_from_coro

from eventspider.asking import ask_teacher
from eventspider.crawling.config import reading_options
from eventspider.crawling.periodic import PeriodicTask
from eventspider.crawling.state import crawl_state
from eventspider.crawling.store import StoreClient, crawl_store
from eventspider.errors import EventspiderError
from eventspider.items import Event
from eventspider.records import PageRecord
from eventspider.rereading import reread_newly_taught, taught_wrappers
from eventspider.signals import page_gone, page_read, wrappers_learned
from eventspider.site.teacher import TeacherConfig
from eventspider.site.wrappers.learning import Learned, learn_wrappers
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage import Store, Writer

logger = logging.getLogger(__name__)

_MAX_READY_PAGES = 1_000
_REST_FACTOR = 9  # however large the store, consolidating takes at most a tenth of a crawl
_RELEARN_SHARE = 1 / 3  # of a site's pages, that must be new for its wrappers to be learned again


@dataclass
class _PendingPage:
    """A page whose events are on their way through the spider middlewares and the earlier pipelines."""

    record: PageRecord
    """With the events that have arrived."""
    outstanding: int
    """How many have neither arrived nor been dropped by a pipeline."""
    request: Request | None


class StorePipeline:
    """Writes each page together with those of its events that the earlier pipelines let through.

    A page is ready when all its events are accounted for. If Scrapy finishes its response first, a spider middleware
    has kept some back, and the page is written as incomplete.
    """

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler = crawler
        self._state = crawl_state(crawler)
        self._writer = Writer(store, crawler.settings.get("EVENTSPIDER_SPOOL_DIR"))
        self._pending: dict[str, _PendingPage] = {}
        self._ready: deque[PageRecord] = deque()  # all that the writing thread touches
        self._writing = threading.Lock()
        self._flushing = PeriodicTask(self._flush)
        self._failed = False
        crawler.signals.connect(self._expect_events, page_read)
        crawler.signals.connect(self._expect_events, page_gone)
        crawler.signals.connect(self._item_dropped, signals.item_dropped)
        crawler.signals.connect(self._item_dropped, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, _required_store(crawler))

    def open_spider(self) -> None:
        self._flushing.start()

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Event):
            return item
        if page := self._pending.get(item.source_url or ""):
            page.record.events.append(item)
            self._account_for_event(page)
        else:  # made by a spider's own code, or passed on late
            url = item.source_url or item.url or ""
            now = datetime.now(UTC)
            self._ready.append(PageRecord(url=url, fetched_at=now, crawl=self._state.id, events=[item], complete=False))
        if len(self._ready) >= _MAX_READY_PAGES:
            await self._flush()
        return item

    async def close_spider(self) -> None:
        await self._flushing.stop()
        await self.finish()

    async def finish(self) -> bool:
        """Write all that is left; False if the store has not got it."""
        for page in list(self._pending.values()):
            self._make_ready(page)
        if not self._failed or self._ready:
            await self._write_in_thread(last=True)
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
                self._update_stats(batch)

    def _expect_events(self, record: PageRecord, request: Request | None = None) -> None:
        if earlier := self._pending.get(record.url):
            self._make_ready(earlier)
        if record.events:
            self._pending[record.url] = _PendingPage(replace(record, events=[]), len(record.events), request)
        else:
            self._ready.append(record)

    def _item_dropped(self, item: Any) -> None:
        page = self._pending.get(item.source_url or "") if isinstance(item, Event) else None
        if page and not any(event is item for event in page.record.events):  # not by a later pipeline
            self._account_for_event(page)

    def _account_for_event(self, page: _PendingPage) -> None:
        page.outstanding -= 1
        if not page.outstanding:
            self._make_ready(page)

    def _make_ready(self, page: _PendingPage) -> None:
        del self._pending[page.record.url]
        if page.outstanding:
            page.record.complete = False
        self._ready.append(page.record)

    async def _flush(self) -> None:
        slot = self._crawler.engine.scraper.slot
        assert slot is not None
        for page in list(self._pending.values()):
            # A request stays active until the last item of its response has left the pipelines.
            if page.request and page.request not in slot.active:
                self._make_ready(page)
        await self._write_in_thread(last=False)
        if self._failed:
            deferred_from_coro(self._crawler.engine.close_spider_async(reason="store_failed"))

    async def _write_in_thread(self, last: bool) -> None:
        try:
            await run_in_thread(self.write_ready, last)
        except EventspiderError as error:
            if not self._failed:
                _report_store_error(self._crawler, error)
            self._failed = True

    def _update_stats(self, batch: list[PageRecord]) -> None:
        stats = self._crawler.stats
        stats.inc_value("eventspider/store/pages", sum(record.complete and not record.is_gone for record in batch))
        stats.inc_value("eventspider/store/sightings", sum(len(record.events) for record in batch))
        stats.set_value("eventspider/store/spooled", self._writer.spooled)
        stats.set_value("eventspider/store/rejected", self._writer.rejected)


class ConsolidationPipeline:
    """Consolidates every `EVENTSPIDER_CONSOLIDATE_INTERVAL` seconds and at the end; learns wrappers as pages arrive.

    The teacher is asked just before the last consolidation.
    """

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler = crawler
        self._store = store
        self._interval = crawler.settings.getfloat("EVENTSPIDER_CONSOLIDATE_INTERVAL")
        self._due = time.monotonic() + self._interval
        self._pages: Counter[str] = Counter()
        self._unlearned: Counter[str] = Counter()
        self._taught: dict[str, Wrapper] = {}
        self._tasks = [PeriodicTask(self._learn_growing_sites), PeriodicTask(self._consolidate_if_due)]
        crawler.signals.connect(self._page_read, page_read)
        crawler.signals.connect(self._spider_idle, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, _required_store(crawler))

    async def open_spider(self) -> None:
        self._taught = await StoreClient(self._crawler).query(taught_wrappers, {})
        for task in self._tasks:
            task.start()

    async def close_spider(self) -> None:
        for task in self._tasks:
            await task.stop()
        store_pipeline = self._crawler.get_item_pipeline(StorePipeline)
        if store_pipeline is None or await store_pipeline.finish():
            await StoreClient(self._crawler).query(self._reread_newly_taught, None)
            await run_in_thread(self._ask_teacher)
            try:
                await run_in_thread(self._consolidate, wait=True)
                state = crawl_state(self._crawler)
                state.losses = await run_in_thread(self._store.losses, [state.id])
            except EventspiderError as error:
                _report_store_error(self._crawler, error)
            await run_in_thread(self._learn, self._take_unlearned(list(self._unlearned)))

    def _reread_newly_taught(self, store: Store) -> None:
        reread_newly_taught(store, self._taught, self._pages, reading_options(self._crawler.settings))

    def _ask_teacher(self) -> None:
        """A crawl that is told to stop asks no further question."""
        crawler = self._crawler
        options, config = reading_options(crawler.settings), TeacherConfig.from_settings(crawler.settings)
        try:
            counts = ask_teacher(self._store, list(self._pages), options, config, lambda: crawler.crawling)
        except EventspiderError as error:
            logger.warning("The teacher's questions were broken off: %s", error)
            return
        for name, count in counts.items():
            crawler.stats.set_value(f"eventspider/teacher/{name}", count)

    def _page_read(self, record: PageRecord) -> None:
        self._pages[record.site] += 1
        if record.wrapper is None or record.votes is not None:  # a page that only a wrapper read teaches nothing
            self._unlearned[record.site] += not record.is_unchanged  # old votes can wait for the crawl's end

    def _spider_idle(self) -> None:
        """The last chance to read pages again. With nothing being downloaded, this may block."""
        self._announce(self._learn(self._take_unlearned(list(self._unlearned))))

    async def _learn_growing_sites(self) -> None:
        """Learning reads all of a site's pages, so it is done ever less often."""
        due = [site for site, pages in self._unlearned.items() if pages >= self._pages[site] * _RELEARN_SHARE]
        if due:
            self._announce(await run_in_thread(self._learn, self._take_unlearned(due)))

    def _take_unlearned(self, sites: list[str]) -> list[str]:
        for site in sites:
            del self._unlearned[site]
        return sites

    def _learn(self, sites: list[str]) -> list[Learned]:
        store_pipeline = self._crawler.get_item_pipeline(StorePipeline)
        try:
            if sites and (store_pipeline is None or store_pipeline.write_ready()):
                return learn_wrappers(self._store, sites)
        except EventspiderError as error:
            logger.warning("Wrappers were not learned: %s", error)
        return []

    def _announce(self, results: list[Learned]) -> None:
        for learned in results:
            self._crawler.signals.send_catch_log(wrappers_learned, learned=learned)

    async def _consolidate_if_due(self) -> None:
        if self._interval and (began := time.monotonic()) >= self._due:
            try:
                await run_in_thread(self._consolidate, wait=False)
            except EventspiderError as error:
                logger.warning("Consolidation is put off: %s", error)
            ended = time.monotonic()
            self._due = ended + max(self._interval, _REST_FACTOR * (ended - began))

    def _consolidate(self, wait: bool) -> None:
        if summary := self._store.consolidate(wait=wait):
            self._crawler.stats.inc_value("eventspider/consolidation/runs")
            self._crawler.stats.inc_value("eventspider/consolidation/days", summary.days)


def _required_store(crawler: Crawler) -> Store:
    store = crawl_store(crawler)
    if store is None:
        raise NotConfigured
    return store


def _report_store_error(crawler: Crawler, error: EventspiderError) -> None:
    logger.error("%s", error)
    crawler.stats.set_value("eventspider/store/error", str(error))
