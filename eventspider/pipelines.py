"""Item pipelines: one stores sightings, the other consolidates them and learns wrappers. Both work in threads."""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import deferred_from_coro

from eventspider.crawling.background import Background
from eventspider.crawling.collating import Collator
from eventspider.crawling.memory import crawl_store
from eventspider.crawling.state import crawl_state
from eventspider.errors import EventspiderError
from eventspider.items import Event
from eventspider.records import PageRecord
from eventspider.signals import page_gone, page_read, wrappers_learned
from eventspider.site.wrappers.learning import Learned, learn_wrappers
from eventspider.storage import Store, Writer

logger = logging.getLogger(__name__)

_ITEM_WAIT_SECONDS = 30.0
_MOST_QUEUED_PAGES = 1_000
_REST_FACTOR = 9  # however large the store, consolidating takes at most a tenth of a crawl


class StorePipeline:
    """Writes each page together with those of its events that the earlier pipelines let through."""

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler = crawler
        self._writer = Writer(store, crawler.settings.get("EVENTSPIDER_SPOOL_DIR"))
        self._pages = Collator(crawl_state(crawler))
        self._writing = threading.Lock()
        self._background = Background(self._flush)
        self._failed = False
        crawler.signals.connect(self._pages.expect, page_read)
        crawler.signals.connect(self._pages.expect, page_gone)
        crawler.signals.connect(self._item_dropped, signals.item_dropped)
        crawler.signals.connect(self._item_dropped, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, _required_store(crawler))

    def open_spider(self) -> None:
        self._background.start()

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Event):
            self._pages.add(item)
            if self._pages.pages_ready >= _MOST_QUEUED_PAGES:
                await self._flush()
        return item

    async def close_spider(self) -> None:
        await self._background.stop()
        await self.finish()

    async def finish(self) -> bool:
        """Write all that is left; False if the store has not got it."""
        self._pages.release_older_than(0)
        if not self._failed or self._pages.pages_ready:
            await self._write_in_thread(last=True)
        return not self._failed

    def write_ready(self, last: bool = False) -> bool:
        """Store the pages that are ready, blocking; False if they went to the spool."""
        with self._writing:
            batch = self._pages.take()
            try:
                self._writer.write(batch)
                if last:
                    self._writer.close()
                return self._writer.trouble is None
            finally:
                stats = self._crawler.stats
                stats.inc_value(
                    "eventspider/store/pages", sum(record.complete and not record.is_gone for record in batch)
                )
                stats.inc_value("eventspider/store/sightings", sum(len(record.events) for record in batch))
                stats.set_value("eventspider/store/spooled", self._writer.spooled)
                stats.set_value("eventspider/store/rejected", self._writer.rejected)

    async def _flush(self) -> None:
        self._pages.release_older_than(_ITEM_WAIT_SECONDS)
        await self._write_in_thread(last=False)
        if self._failed:
            deferred_from_coro(self._crawler.engine.close_spider_async(reason="store_failed"))

    async def _write_in_thread(self, last: bool) -> None:
        try:
            await run_in_thread(self.write_ready, last)
        except EventspiderError as error:
            if not self._failed:
                _report(self._crawler, error)
            self._failed = True

    def _item_dropped(self, item: Any) -> None:
        if isinstance(item, Event):
            self._pages.drop(item)


class ConsolidationPipeline:
    """Consolidates every `EVENTSPIDER_CONSOLIDATE_INTERVAL` seconds and at the end; learns wrappers as pages arrive."""

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler, self._store = crawler, store
        self._interval = crawler.settings.getfloat("EVENTSPIDER_CONSOLIDATE_INTERVAL")
        self._due = time.monotonic() + self._interval
        self._pages: Counter[str] = Counter()
        self._unlearned: Counter[str] = Counter()
        self._background = [Background(self._learn_growing_sites), Background(self._consolidate_if_due)]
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
                state = crawl_state(self._crawler)
                state.losses = await run_in_thread(self._store.losses, [state.id])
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


def _report(crawler: Crawler, error: EventspiderError) -> None:
    logger.error("%s", error)
    crawler.stats.set_value("eventspider/store/error", str(error))
