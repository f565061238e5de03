"""The events that a page's scripts load: got without a browser where that can be done, and else from the browser."""

from __future__ import annotations

from collections.abc import Collection
from datetime import date

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from eventspider.crawling.frontier.dispatcher import CrawlProgress
from eventspider.crawling.frontier.link import META_KEY, Link
from eventspider.crawling.frontier.site import event_key
from eventspider.crawling.parsing import ParsedResponse
from eventspider.crawling.sources.download import SourceDownloader
from eventspider.crawling.sources.joining import DataEvents
from eventspider.crawling.sources.memory import ScriptedPage
from eventspider.crawling.sources.reading import DataReader
from eventspider.crawling.sources.source import Source, lasting_source
from eventspider.middlewares import ReadingMiddleware

_MAX_REQUESTS = 10
"""That are remembered for one page."""


class ScriptedPages:
    """All that it finds is stored as the page's own, so it makes no difference whether a night had a browser."""

    def __init__(self, crawler: Crawler, progress: CrawlProgress, data: DataReader) -> None:
        self._crawler = crawler
        self._sites = progress.sites
        self._data = data
        self._downloader = SourceDownloader(crawler, progress.counters)

    async def remembered(self, site: str, url: str) -> ScriptedPage | None:
        return (await self._data.memory(site)).pages.get(url)

    async def forget_if_plain(self, site: str, url: str, page: ParsedResponse) -> None:
        """The page's HTML may have come to hold all its events."""
        memory = await self._data.memory(site)
        has_scripts = page.waits_for_scripts or page.can_load_more
        if url in memory.pages and not has_scripts and (page.result.events or not memory.pages[url].requests):
            del memory.pages[url]

    async def fill(self, request: Request, response: Response, page: ParsedResponse, may_render: bool) -> bool:
        """Get what the plain page lacks, without a browser. Returns False if that cannot be done."""
        link: Link = request.meta[META_KEY]
        url, site = response.url, self._sites[link.site]
        if not site.follows_links:
            return not page.waits_for_scripts
        known = await self.remembered(link.site, url)
        if known and known.requests:
            is_due = may_render and known.is_due(date.today())
            is_repeated = not is_due and await self._repeat_requests(link, url, page, known)
            return is_repeated and (bool(page.result.events) or not may_render)
        sources = [
            source for source in page.sources if (source.is_widget if page.waits_for_scripts else source.is_whole)
        ]
        if await self._data.read_sources(link, url, page, sources):
            (await self._data.memory(link.site)).pages.pop(url, None)
            return True
        return await self._press_button(request, response, page, has_worked=bool(known))

    async def add_fetched(self, link: Link, url: str, page: ParsedResponse, shown: Collection[str]) -> None:
        """Give a rendered page the events in what it fetched. `shown` are the keys of those in its plain HTML."""
        site, memory = self._sites[link.site], await self._data.memory(link.site)
        fetched = [] if await self._is_taught(link, url, page) else page.fetched
        plain = DataEvents()
        requests: list[Source] = []
        for address, response in fetched:
            source = address and site.follows_links and lasting_source(address, "JSON")
            if source and len(requests) < _MAX_REQUESTS and not all(map(plain.twin_of, response.result.events)):
                download = await self._downloader.download(site, link, source, page.home)
                if download.is_data and download.events and download.is_complete:
                    plain.add(*download.pages)
                    requests.append(source)
        responses = [response for _, response in fetched]
        needed = (event for part in (page, *responses) for event in part.result.events if event_key(event) not in shown)
        is_enough = all(map(plain.twin_of, filter(site.scope(link).is_upcoming, needed)))
        plain.add(*responses)
        if plain.events:
            self._join(link, plain, page)
        if requests and is_enough:
            memory.pages[url] = ScriptedPage(date.today().isoformat(), requests, page.sources, page.home)
        elif shown and len(page.result.events) > len(shown):
            memory.pages[url] = ScriptedPage(date.today().isoformat())
        else:
            memory.pages.pop(url, None)

    async def _repeat_requests(self, link: Link, url: str, page: ParsedResponse, known: ScriptedPage) -> bool:
        if await self._is_taught(link, url, page):
            return False
        data = DataEvents()
        for source in known.requests:
            download = await self._downloader.download(self._sites[link.site], link, source, known.home)
            if not download.is_data or not download.is_complete:
                return False
            data.add(*download.pages)
        if data.events:
            self._join(link, data, page)
            page.sources, page.home = page.sources + known.sources, known.home
        return True

    async def _press_button(self, request: Request, response: Response, page: ParsedResponse, has_worked: bool) -> bool:
        """Fetch what a "Load more" button would."""
        link: Link = request.meta[META_KEY]
        site = self._sites[link.site]
        if not page.more_button or not page.more_button.url:
            return False
        source = Source(url=page.more_button.url, name="JSON")
        download = await self._downloader.download(site, link, source, page.home)
        if not download.pages:
            return False
        shown = len(page.result.events)
        if fragments := [part.fragment for part in download.pages if part.fragment]:
            reader = self._crawler.get_downloader_middleware(ReadingMiddleware)
            assert reader
            longer = await reader.read(request, response, fragments=fragments)
            if not longer.record:
                return False
            page.result, page.record, page.anchors = longer.result, longer.record, longer.anchors
        elif download.is_data:
            self._join(link, DataEvents(download.pages), page)
        else:
            page.next_page = source.url
            return True
        if len(page.result.events) <= shown and not has_worked:
            return False
        assert page.record
        page.record.complete = download.is_complete
        (await self._data.memory(link.site)).pages[response.url] = ScriptedPage(date.today().isoformat())
        return True

    def _join(self, link: Link, data: DataEvents, page: ParsedResponse) -> None:
        site = self._sites[link.site]
        scope = site.scope(link)
        data.join(page)
        page.waits_for_scripts = False
        site.coverage.add_source(list(filter(scope.is_upcoming, data.events)), is_whole=False, today=scope.today)

    async def _is_taught(self, link: Link, url: str, page: ParsedResponse) -> bool:
        """What the user has taught goes before any data."""
        has_example = (await self._data.memory(link.site)).is_taught(url)
        return has_example or any(event.method == "taught" for event in page.result.events)
