"""The add-on's middlewares: one reads each response, the other yields its events."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.signals import engine_started, engine_stopped, request_dropped
from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock

from eventspider import signals
from eventspider.crawling.config import reading_options
from eventspider.crawling.failures import is_ruled_out
from eventspider.crawling.frontier.link import link_of
from eventspider.crawling.parsing import ParsedResponse, parse_response
from eventspider.crawling.state import crawl_state
from eventspider.crawling.store import StoreClient
from eventspider.errors import EventspiderError
from eventspider.extraction.sources.feed.entries import FLAWS
from eventspider.formats.wording import left_out_text
from eventspider.items import Event, PageResult
from eventspider.limits import PageSkipped, read_seconds
from eventspider.page.calendars import is_feed
from eventspider.records import GONE_STATUSES, Json, PageRecord
from eventspider.site.recording import ReadTask
from eventspider.terminal import harmless
from eventspider.text.urls import site_of
from eventspider.worker import Worker

if TYPE_CHECKING:
    from eventspider.site.wrappers.learning import Learned

logger = logging.getLogger(__name__)

# Beside the request and not in its meta, which spiders copy and schedulers serialise.
_parsed_responses: WeakKeyDictionary[Request, ParsedResponse] = WeakKeyDictionary()


def parsed_response_of(request: Request | None) -> ParsedResponse | None:
    """What was read from the request's response, if it was a page or a feed."""
    return _parsed_responses.get(request) if request else None


class ReadingMiddleware:
    """A downloader middleware that has pages and feeds read in another process, and reports the URLs that are gone."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._options = reading_options(crawler.settings)
        self._worker = Worker(parse_response, read_seconds(crawler.settings["EVENTSPIDER_READ_TIMEOUT"]))
        self._worker_lock = DeferredLock()
        self._store = StoreClient(crawler)
        self._state = crawl_state(crawler)
        self._wrappers: dict[str, list[Json]] = {}
        self._reread: set[str] = set()
        crawler.signals.connect(self._use_wrappers, signals.wrappers_learned)
        crawler.signals.connect(self._dropped, request_dropped)
        crawler.signals.connect(self._worker.start, engine_started)
        crawler.signals.connect(self._worker.close, engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        if request.callback is NO_CALLBACK:
            return response
        if response.status in GONE_STATUSES:
            self._report_gone(request, still_there=None)
        elif response.status == 200:
            self._report_gone(request, still_there=response.url)
            if isinstance(response, HtmlResponse) or is_feed(response.body):
                _parsed_responses[request] = await self._read(request, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        """A redirect to where the crawl may not go has still left its page."""
        if is_ruled_out(exception):
            self._report_gone(request, still_there=request.url)

    def _dropped(self, request: Request) -> None:
        self._report_gone(request, still_there=request.url)

    def _report_gone(self, request: Request, still_there: str | None) -> None:
        for url in {*request.meta.get("redirect_urls", ()), request.url} - {still_there}:
            site = _site(request, url)
            record = PageRecord(url=url, fetched_at=datetime.now(UTC), site=site, crawl=self._state.id, is_gone=True)
            self._crawler.signals.send_catch_log(signals.page_gone, record=record)

    async def _read(self, request: Request, response: Response) -> ParsedResponse:
        site = _site(request, response.url)
        await maybe_deferred_to_future(self._worker_lock.acquire())
        try:
            if site not in self._wrappers:
                stored: list[Json] = await self._store.query(lambda store: list(store.wrappers(site).values()), [])
                self._wrappers.setdefault(site, stored)
            return await run_in_thread(lambda: self._worker.call(self._task(request, response, site)))
        except (PageSkipped, EventspiderError) as reason:
            return ParsedResponse(PageResult(skipped=str(reason)))
        finally:
            self._worker_lock.release()

    def _task(self, request: Request, response: Response, site: str) -> ReadTask:
        link = link_of(request)
        return ReadTask(
            body=response.body if is_feed(response.body) else response.text,
            content_type=(response.headers.get("Content-Type") or b"").decode("latin-1"),
            url=response.url,
            fetched_at=datetime.now(UTC),
            options=replace(self._options, hints=link.hints) if link else self._options,
            site=site,
            crawl=self._state.id,
            wrappers=self._wrappers[site],
        )

    def _use_wrappers(self, learned: Learned) -> None:
        self._wrappers[learned.site] = learned.wrappers
        for url in learned.reread:
            if url in self._reread:
                continue
            self._reread.add(url)
            if reread := getattr(self._crawler.spider, "eventspider_reread", None):
                reread(learned.site, url)
            else:  # with a callback of ours, or the spider would yield its own items twice
                self._crawler.engine.crawl(Request(url, _no_output, dont_filter=True))


class EventsMiddleware:
    """A spider middleware that yields a response's events ahead of the spider's own output, or of its error."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        for event in self._announce(response):
            yield event
        async for output in result:
            yield output

    def process_spider_exception(self, response: Response, exception: Exception) -> Iterator[Event] | None:
        events = self._announce(response)
        return _then_raise(events, exception) if events else None

    def _announce(self, response: Response) -> list[Event]:
        """Tell the other components of the response's page, once. Returns the events that must then be yielded."""
        parsed = parsed_response_of(response.request)
        if parsed is None or parsed.is_announced:
            return []
        parsed.is_announced = True
        result, stats = parsed.result, self._crawler.stats
        if parsed.record is None:
            logger.warning("%s", harmless(f"Skipped {response.url}: {result.skipped}"))
            stats.inc_value("eventspider/pages/skipped")
            return []
        if result.left_out:
            level = logging.INFO if result.left_out.keys().isdisjoint(FLAWS) else logging.WARNING
            logger.log(level, "%s", harmless(f"{response.url}: {left_out_text(result)}"))
            stats.inc_value("eventspider/feeds/left_out", sum(result.left_out.values()))
        stats.inc_value(f"eventspider/pages/{result.kind}")
        for event in result.events:
            stats.inc_value(f"eventspider/events/{event.method}")
        self._crawler.signals.send_catch_log(signals.page_read, record=parsed.record, request=response.request)
        return result.events


def _then_raise(events: list[Event], exception: Exception) -> Iterator[Event]:
    yield from events
    raise exception


def _no_output(response: Response) -> None:
    return None


def _site(request: Request, url: str) -> str:
    link = link_of(request)
    return link.site if link else site_of(url)
