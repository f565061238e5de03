"""The add-on's middlewares: one reads each response, the other yields its events."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.signals import engine_stopped
from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredSemaphore

from eventspider import signals
from eventspider.crawling.config import reading_options
from eventspider.crawling.link import link_of
from eventspider.crawling.memory import Memory
from eventspider.crawling.urls import site_of
from eventspider.extraction.feeds import is_feed, read_feed
from eventspider.extraction.wrappers import Outcome, WrapperReader
from eventspider.items import PageResult
from eventspider.records import PageRecord

if TYPE_CHECKING:
    from eventspider.consolidation.induction import Learned

logger = logging.getLogger(__name__)

# Beside the request and not in its meta, which spiders copy and schedulers pickle.
_outcomes: WeakKeyDictionary[Request, Outcome] = WeakKeyDictionary()


def outcome_of(request: Request | None) -> Outcome | None:
    """What was read from the request's response, if it was a page or a feed."""
    return _outcomes.get(request) if request else None


class ReadingMiddleware:
    """A downloader middleware that reads pages and feeds in a thread, so that downloads go on meanwhile."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._options = reading_options(crawler.settings)
        self._reader = WrapperReader()
        self._turn = DeferredSemaphore(1)  # more threads would only take turns at the interpreter lock
        # Always the same one, because each thread keeps the memory that its largest page took.
        self._thread = ThreadPoolExecutor(1, "eventspider-reader")
        self._memory = Memory(crawler)
        self._sites_met: set[str] = set()
        self._reread: set[str] = set()
        crawler.signals.connect(self._use_wrappers, signals.wrappers_learned)
        crawler.signals.connect(self._thread.shutdown, engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        if response.status == 200 and request.callback is not NO_CALLBACK and _is_readable(response):
            await maybe_deferred_to_future(self._turn.acquire())
            try:
                await self._recall_wrappers(_site(request, response))
                reading = self._thread.submit(self._read, request, response)
                _outcomes[request] = await run_in_thread(reading.result)
            except Exception as error:
                logger.exception("Could not read %s", response.url)
                _outcomes[request] = Outcome(PageResult(skipped=f"reading failed: {error!r}"))
            finally:
                self._turn.release()
        return response

    async def _recall_wrappers(self, site: str) -> None:
        if site not in self._sites_met:
            self._sites_met.add(site)
            self._reader.use(site, await self._memory.ask(lambda store: list(store.wrappers(site).values()), []))

    def _use_wrappers(self, learned: Learned) -> None:
        self._reader.use(learned.site, learned.wrappers)
        for url in learned.reread:
            if url not in self._reread:
                self._reread.add(url)
                if reread := getattr(self._crawler.spider, "eventspider_reread", None):
                    reread(learned.site, url)
                else:  # with a callback of ours, or the spider would yield its own items twice
                    self._crawler.engine.crawl(Request(url, _no_output, dont_filter=True))

    def _read(self, request: Request, response: Response) -> Outcome:
        link = link_of(request)
        options = replace(self._options, hints=link.hints) if link else self._options
        if is_feed(response.body):
            return Outcome(read_feed(response.body, response.url, datetime.now(UTC), options))
        site = _site(request, response)
        return self._reader.read_html(response.text, response.url, datetime.now(UTC), options, site)


class EventsMiddleware:
    """A spider middleware that yields a response's events ahead of the spider's own output."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        request = response.request
        if request and (outcome := outcome_of(request)):
            self._announce(request, response, outcome)
            for event in outcome.result.events:
                yield event
        async for output in result:
            yield output

    def _announce(self, request: Request, response: Response, outcome: Outcome) -> None:
        result, stats = outcome.result, self._crawler.stats
        if result.skipped:
            logger.warning("Skipped %s: %s", response.url, result.skipped)
            stats.inc_value("eventspider/pages/skipped")
            return
        stats.inc_value(f"eventspider/pages/{result.kind}")
        for event in result.events:
            stats.inc_value(f"eventspider/events/{event.method}")
        record = PageRecord(
            url=response.url,
            fetched_at=datetime.now(UTC),
            site=_site(request, response),
            kind=result.kind,
            events=result.events,
            template=outcome.template,
            votes=outcome.votes,
            wrapper=outcome.wrapper,
        )
        self._crawler.signals.send_catch_log(signals.page_read, record=record)


def _no_output(response: Response) -> None:
    return None


def _is_readable(response: Response) -> bool:
    return isinstance(response, HtmlResponse) or is_feed(response.body)


def _site(request: Request, response: Response) -> str:
    link = link_of(request)
    return link.site if link else site_of(response.url)
