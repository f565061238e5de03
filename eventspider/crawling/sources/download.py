"""Fetching all pages of a source, one after another.

They go through the downloader and its checks but not through the scheduler. So one worker has them all, and they can
be stored as one page: their own addresses and contents shift from night to night.
"""

from __future__ import annotations

import logging
from dataclasses import dataclass, field

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.spidermiddlewares.httperror import HttpError

from eventspider.crawling.failures import explain
from eventspider.crawling.frontier.counters import Counters
from eventspider.crawling.frontier.link import META_KEY, Link
from eventspider.crawling.frontier.ranking import CrawlScope
from eventspider.crawling.frontier.site import SiteCrawl
from eventspider.crawling.parsing import ParsedResponse
from eventspider.crawling.reading import HOME
from eventspider.crawling.report import Problem
from eventspider.crawling.sources.joining import key_of
from eventspider.crawling.sources.paging import NextPage, next_page
from eventspider.crawling.sources.source import Source
from eventspider.items import Event
from eventspider.limits import PageSkipped
from eventspider.middlewares import parsed_response_of
from eventspider.page.home import Home
from eventspider.records import GONE_STATUSES

logger = logging.getLogger(__name__)

MAX_PAGES_PER_SOURCE = 50
_ACCEPT = "application/json,text/calendar,application/xml;q=0.9,*/*;q=0.8"


@dataclass
class Download:
    pages: list[ParsedResponse] = field(default_factory=list)
    is_complete: bool = True
    """False if pages may be missing that another crawl would get."""
    is_gone: bool = False
    failure: tuple[Problem, str] | None = None
    """Why a page that should be there could not be had."""

    @property
    def events(self) -> list[Event]:
        return [event for page in self.pages for event in page.result.events]

    @property
    def is_data(self) -> bool:
        return bool(self.pages) and not any(page.is_page for page in self.pages)


class SourceDownloader:
    def __init__(self, crawler: Crawler, counters: Counters) -> None:
        self._crawler = crawler
        self._counters = counters

    async def download(
        self, site: SiteCrawl, link: Link, source: Source, home: Home | None, first: ParsedResponse | None = None
    ) -> Download:
        """`link` is that of the page which led to the source. `first` is its first page, if that is at hand."""
        scope, download = site.scope(link), Download()
        following: NextPage | None = NextPage(source.address(scope.today, scope.horizon), is_guess=False)
        seen: set[object] = set()
        while following and len(download.pages) < MAX_PAGES_PER_SOURCE:
            if not first and not (self._crawler.crawling and site.charge(self._counters)):
                download.is_complete = False
                break
            try:
                page, first = first or await self._fetch(link._replace(url=following.url, role="data"), home), None
            except Exception as error:
                self._note_failure(download, following, error)
                break
            keys = {page.fragment} if page.fragment else set(map(key_of, page.result.events))
            if download.pages and keys <= seen:
                break
            download.pages.append(page)
            seen |= keys
            if not page.result.events or (page.is_page and not page.fragment):
                break
            following = next_page(following.url, page.paging, source.cursor)
            if following and _has_left_scope(download.events, page.result.events, scope):
                _cut_at_horizon(download, scope)
                break
        return download

    async def _fetch(self, link: Link, home: Home | None) -> ParsedResponse:
        request = Request(link.url, headers={"Accept": _ACCEPT}, meta={META_KEY: link, HOME: home})
        response = await self._crawler.engine.download_async(request)
        if response.status != 200:
            raise HttpError(response)
        parsed = parsed_response_of(response.request)
        if parsed is None or parsed.result.skipped:
            raise PageSkipped(parsed.result.skipped if parsed else "not a feed")
        return parsed

    def _note_failure(self, download: Download, page: NextPage, error: Exception) -> None:
        """Servers say that a page is past the last in many ways: with 400, 404 or an empty body."""
        problem, reason = explain(error)
        status = error.response.status if isinstance(error, HttpError) else 0
        is_absent = status in (*GONE_STATUSES, 400, 204) or problem in ("skipped", "robots")
        if page.is_guess and is_absent:
            return
        logger.info("Did not get %s: %s", page.url, reason)
        self._crawler.stats.inc_value("eventspider/sources/failed")
        download.is_gone = not download.pages and status in GONE_STATUSES
        download.is_complete = bool(download.pages) and problem == "robots"  # no other crawl would get further
        download.failure = problem, reason


def _has_left_scope(events: list[Event], latest: list[Event], scope: CrawlScope) -> bool:
    """Whether the pages run forwards and have passed the horizon, or backwards and have passed today."""
    starts = [event.start for event in events]
    if starts == sorted(starts, reverse=True) and starts[0] > starts[-1]:
        return not scope.is_upcoming(events[-1]) and not scope.is_beyond_horizon(events[-1])
    return all(map(scope.is_beyond_horizon, latest))


def _cut_at_horizon(download: Download, scope: CrawlScope) -> None:
    """Which events beyond it were read depends on where the pages happen to break, so they would come and go."""
    for page in download.pages:
        page.result.events = [event for event in page.result.events if not scope.is_beyond_horizon(event)]
