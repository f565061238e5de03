"""The add-on's middlewares: one reads each response, the other yields its events."""

from __future__ import annotations

import logging
import re
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.signals import request_dropped

from eventspider import signals
from eventspider.crawling.failures import is_ruled_out
from eventspider.crawling.frontier.link import Link, link_of
from eventspider.crawling.parsing import FetchedData, ParsedResponse
from eventspider.crawling.reading import UNCONDITIONAL, ResponseReader, is_conditional, site_of_request
from eventspider.crawling.state import crawl_state
from eventspider.extraction.sources.feed.entries import FLAWS
from eventspider.formats.wording import left_out_text
from eventspider.items import Event, PageResult
from eventspider.page.bodies import format_of
from eventspider.records import GONE_STATUSES, PageRecord
from eventspider.terminal import harmless

if TYPE_CHECKING:
    from eventspider.site.wrappers.learning import Learned

logger = logging.getLogger(__name__)

FETCHED = "eventspider_fetched"
"""A request's meta key: the `FetchedData` of the page's scripts."""

_SITEMAP = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b")
_SITEMAP_OPENING = 4096

# Beside the request and not in its meta, which spiders copy and schedulers serialise.
_parsed_responses: WeakKeyDictionary[Request, ParsedResponse] = WeakKeyDictionary()


def parsed_response_of(request: Request | None) -> ParsedResponse | None:
    """What was read from the request's response, if it was a page or a feed."""
    return _parsed_responses.get(request) if request else None


class ReadingMiddleware:
    """A downloader middleware that has pages and feeds read in another process, and reports the URLs that are gone."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._reader = ResponseReader(crawler)
        self._state = crawl_state(crawler)
        self._reread: set[str] = set()
        crawler.signals.connect(self._use_wrappers, signals.wrappers_learned)
        crawler.signals.connect(self._dropped, request_dropped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if link_of(request) and request.callback is not NO_CALLBACK:  # other spiders' callbacks need the body
            await self._reader.make_conditional(request)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if request.callback is NO_CALLBACK:
            return response
        link = link_of(request)
        if response.status in GONE_STATUSES:
            self._report_gone(request, still_there=None)
        elif response.status == 304 and is_conditional(request):
            self._report_gone(request, still_there=response.url)
            return await self._not_modified(request, response)
        elif response.status == 200 and link and link.role == "subscription":
            _parsed_responses[request] = await self._read_subscription(request, response, link)
        elif response.status == 200:
            self._report_gone(request, still_there=response.url)
            if _is_readable(response, link):
                _parsed_responses[request] = await self._read_with_fetched(request, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        """A redirect to where the crawl may not go has still left its page."""
        if is_ruled_out(exception):
            self._report_gone(request, still_there=request.url)

    def _dropped(self, request: Request) -> None:
        self._report_gone(request, still_there=request.url)

    def _report_gone(self, request: Request, still_there: str | None) -> None:
        if (link := link_of(request)) and link.role == "data":  # a source is not stored under the URLs of its pages
            return
        for url in {*request.meta.get("redirect_urls", ()), request.url} - {still_there}:
            site = site_of_request(request, url)
            record = PageRecord(url=url, fetched_at=datetime.now(UTC), site=site, crawl=self._state.id, is_gone=True)
            self._crawler.signals.send_catch_log(signals.page_gone, record=record)

    async def _not_modified(self, request: Request, response: Response) -> Request | Response:
        """The spider gets an empty page. If the saved reading has just ceased to hold, the body is needed after all."""
        parsed = await self._reader.reuse(request, response)
        if parsed is None:
            return request.replace(meta=request.meta | {UNCONDITIONAL: True}, dont_filter=True)
        _parsed_responses[request] = parsed
        return response.replace(status=200)

    async def _read_subscription(self, request: Request, response: Response, link: Link) -> ParsedResponse:
        """It is kept under the URL that the user gave, as that may redirect to another every night."""
        if format_of(response.body) == "html":
            return ParsedResponse(PageResult(skipped="a subscription must be a feed, and this is not one"))
        self._report_gone(request, still_there=link.url)
        if response.url != link.url:
            return await self.read(request, response.replace(url=link.url))
        return await self._reader.read_if_changed(request, response)

    async def _read_with_fetched(self, request: Request, response: Response) -> ParsedResponse:
        fetched: list[FetchedData] | None = request.meta.pop(FETCHED, None)
        if fetched is None:
            return await self._reader.read_if_changed(request, response)
        parsed = await self.read(request, response, is_rendered=True)
        for url, body, is_plain in fetched:
            data = await self.read(request, Response(url, body=body), home=parsed.home, role="")
            if data.result.events:
                parsed.fetched.append((url if is_plain else None, data))
        return parsed

    async def read(self, request: Request, response: Response, **details: Any) -> ParsedResponse:
        """`details` are fields of the `ReadTask`."""
        return await self._reader.read(request, response, **details)

    def _use_wrappers(self, learned: Learned) -> None:
        self._reader.use_wrappers(learned.site, learned.wrappers)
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

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        for event in self._announce(response):
            yield event
        async for output in result:
            yield output

    def process_spider_exception(self, response: Response | None, exception: Exception) -> Iterator[Event] | None:
        events = self._announce(response)
        return _then_raise(events, exception) if events else None

    def _announce(self, response: Response | None) -> list[Event]:
        """Tell the other components of the response's page, once. Returns the events that must then be yielded."""
        if response is None:  # the output of an errback, after a failed download
            return []
        parsed = parsed_response_of(response.request)
        if parsed is None or parsed.is_announced:
            return []
        parsed.is_announced = True
        return [event for part in (parsed, *parsed.attached) for event in self._announce_part(part, response)]

    def _announce_part(self, parsed: ParsedResponse, response: Response) -> list[Event]:
        result, stats = parsed.result, self._crawler.stats
        if parsed.record is None:
            logger.warning("%s", harmless(f"Skipped {response.url}: {result.skipped}"))
            stats.inc_value("eventspider/pages/skipped")
            return []
        if result.left_out:
            level = logging.INFO if result.left_out.keys().isdisjoint(FLAWS) else logging.WARNING
            logger.log(level, "%s", harmless(f"{parsed.record.url}: {left_out_text(result)}"))
            stats.inc_value("eventspider/feeds/left_out", sum(result.left_out.values()))
        stats.inc_value(f"eventspider/pages/{result.kind}")
        for event in result.events:
            stats.inc_value(f"eventspider/events/{event.method}")
        self._crawler.signals.send_catch_log(signals.page_read, record=parsed.record, request=response.request)
        return result.events


def _is_readable(response: Response, link: Link | None) -> bool:
    kind = format_of(response.body)
    if kind == "html":
        return isinstance(response, TextResponse if link and link.role == "data" else HtmlResponse)
    return kind != "xml" or not _SITEMAP.search(response.body, 0, _SITEMAP_OPENING)


def _then_raise(events: list[Event], exception: Exception) -> Iterator[Event]:
    yield from events
    raise exception


def _no_output(response: Response) -> None:
    return None
