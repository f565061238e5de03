"""Reading the data behind a crawl's pages."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime

from scrapy.crawler import Crawler

from eventspider import signals
from eventspider.crawling.frontier.dispatcher import CrawlProgress
from eventspider.crawling.frontier.link import ROLE_PRIORITY, Link, Outlink
from eventspider.crawling.frontier.ranking import row_outlinks
from eventspider.crawling.frontier.site import SiteCrawl
from eventspider.crawling.frontier.urls import looks_like_feed
from eventspider.crawling.parsing import ParsedResponse
from eventspider.crawling.sources.download import Download, SourceDownloader
from eventspider.crawling.sources.joining import as_one_page
from eventspider.crawling.sources.memory import SiteMemory
from eventspider.crawling.sources.source import Source
from eventspider.crawling.store import StoreClient
from eventspider.records import PageRecord
from eventspider.storage import Store
from eventspider.text.urls import site_of


class DataReader:
    """A page's sources are stored as pages of their own. What its scripts load counts as part of the page."""

    def __init__(self, crawler: Crawler, progress: CrawlProgress) -> None:
        self._crawler = crawler
        self._progress = progress
        self._downloader = SourceDownloader(crawler, progress.counters)
        self._store = StoreClient(crawler)
        self._memories: dict[str, SiteMemory] = {}
        self._settled: set[str] = set()
        crawler.signals.connect(self._page_gone, signals.page_gone)

    async def memory(self, site: str) -> SiteMemory:
        if site not in self._memories:
            memory = await self._store.query(lambda store: SiteMemory.load(store, site), SiteMemory())
            self._memories.setdefault(site, memory)
        return self._memories[site]

    def settle(self) -> None:
        """Tell the store of the sources that the finished sites have lost. One that is in doubt reads as empty."""
        for site in self._memories.keys() - self._progress.active - self._settled:
            self._settled.add(site)
            has_events = bool(self._progress.sites[site].report.events)
            for url, is_certain in self._memories[site].settle(has_events).items():
                self._report_empty(site, url, is_gone=is_certain)

    def save(self, store: Store) -> None:
        for site, memory in self._memories.items():
            memory.save(store, site)

    # Sources

    async def read_sources(self, link: Link, url: str, page: ParsedResponse, sources: list[Source]) -> bool:
        """Attach to the page those that this crawl has not read yet. Returns whether any of them has events."""
        site, memory = self._progress.sites[link.site], await self.memory(link.site)
        has_events = False
        for source in sources:
            if not site.may_read(link, url, source):
                continue
            if source.needs_subscription:
                site.forbidden.add_feed(source.url, source.name)
            elif source.is_index:
                site.follow(link, [Outlink(source.url, "feed", ROLE_PRIORITY["feed"])])
            else:
                memory.note_source(source.url, url)
                if self._progress.counters.mark_seen(link.site, "sources", [source.url]):
                    await self._read_source(site, link, page, source)
                has_events |= source.url in site.sources_with_events
        return has_events

    async def read_further_pages(self, link: Link, url: str, first: ParsedResponse) -> None:
        """Give a JSON response that the crawl came to as to any page the events of its further pages."""
        site = self._progress.sites[link.site]
        if site.follows_links:
            download = await self._downloader.download(site, link, Source(url=url, name="JSON"), None, first)
            as_one_page(download.pages, url, download.is_complete)

    async def _read_source(self, site: SiteCrawl, link: Link, page: ParsedResponse, source: Source) -> None:
        memory, home = await self.memory(link.site), page.home
        if not (source.is_platform or source.is_widget or source.url in memory.sources or site.try_feed()):
            return
        if source.is_linked:
            link = link._replace(hints=replace(link.hints, venue=None, address=None))
            home = home and replace(home, name=None, address=None)
        site.mark_fetched(source.url)
        download = await self._downloader.download(site, link, source, home)
        if download.failure or (download.pages and not download.is_data):
            self._note_failure(site, memory, source, download)
        if not download.is_data:
            return
        parsed = as_one_page(download.pages, source.url, download.is_complete)
        memory.note_answer(source.url, has_events=bool(parsed.result.events))
        if not parsed.result.events:
            self._report_empty(link.site, source.url, is_gone=False)
            return
        page.attached.append(parsed)
        site.record_source(link, source, parsed.result, len(download.pages), self._progress.counters)
        scope = site.scope(link)
        hosts = (*scope.hosts, site_of(source.url)) if source.is_linked else scope.hosts
        site.follow(link, row_outlinks(parsed.result.events, hosts, scope))

    def _note_failure(self, site: SiteCrawl, memory: SiteMemory, source: Source, download: Download) -> None:
        """Many sources are only guessed at, so one that has never answered is nothing to report."""
        problem, reason = download.failure or ("error", "it answers with a web page")
        if problem == "robots" and looks_like_feed(source.url):
            site.forbidden.add_feed(source.url, source.name)
        if download.is_gone:
            self._report_empty(site.site, source.url, is_gone=True)
        elif download.is_data or source.url in memory.sources:
            memory.note_failure(source.url)
            site.report.unread[source.url] = reason

    def _report_empty(self, site: str, url: str, is_gone: bool) -> None:
        crawl = self._progress.counters.crawl
        record = PageRecord(url=url, fetched_at=datetime.now(UTC), site=site, crawl=crawl, is_gone=is_gone)
        self._crawler.signals.send_catch_log(signals.page_gone, record=record)

    def _page_gone(self, record: PageRecord) -> None:
        if memory := self._memories.get(record.site):
            memory.note_page(record.url)
