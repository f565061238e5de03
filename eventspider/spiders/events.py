"""The spider that crawls sites nobody has configured."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self
from urllib.parse import urljoin

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response
from scrapy.robotstxt import RobotParser
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.asyncio import run_in_thread
from twisted.python.failure import Failure

from eventspider.crawling.browser.rendering import LACKED_BROWSER, RENDER
from eventspider.crawling.components import install_components
from eventspider.crawling.config import check_job_directory, complete_settings, reading_options
from eventspider.crawling.downloader.addresses import AddressRule
from eventspider.crawling.failures import explain, is_without_https
from eventspider.crawling.frontier.dispatcher import CrawlProgress, Dispatcher
from eventspider.crawling.frontier.link import META_KEY, ROLE_PRIORITY, Link, Outlink, link_of
from eventspider.crawling.frontier.ranking import find_outlinks
from eventspider.crawling.frontier.sections import sections_of
from eventspider.crawling.frontier.site import Budget, SiteCrawl
from eventspider.crawling.frontier.sitemaps import read_sitemap, sitemap_outlink
from eventspider.crawling.logs import clean_logs
from eventspider.crawling.report import Report, last_with_events, summarize, way_of_reading
from eventspider.crawling.sites_file import read_sites, starts_of_row
from eventspider.crawling.sources.reading import DataReader
from eventspider.crawling.sources.scripted import ScriptedPages
from eventspider.crawling.starts import StartUrl, start_from
from eventspider.crawling.state import crawl_state
from eventspider.crawling.store import StoreClient, added_sites
from eventspider.errors import EventspiderError
from eventspider.middlewares import parsed_response_of
from eventspider.page.hints import Hints
from eventspider.records import GONE_STATUSES
from eventspider.storage import Store
from eventspider.text.urls import plain_url, site_of


class EventsSpider(Spider):
    """Takes `url` and `sites`, a file of URLs. The add-on yields the events."""

    name = "events"
    url: str | list[str] | None = None
    sites: str | None = None
    starts: list[StartUrl]
    address_rule: AddressRule
    scripted_pages: ScriptedPages
    summary = ""
    """The lines that end the crawl, once it has closed."""

    _progress: CrawlProgress
    _dispatcher: Dispatcher
    _store: StoreClient
    _data: DataReader
    _budget: Budget
    _sitemaps: dict[str, list[str]]
    """What each site's robots.txt names."""
    _subscribed: set[str]
    """The plain URLs of the subscriptions, which no link is followed to."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        """Raises `EventspiderError` for a bad argument or setting."""
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._prepare()
        return spider

    def _prepare(self) -> None:
        settings = self.crawler.settings
        complete_settings(settings)
        check_job_directory(settings)
        defaults = reading_options(settings).hints
        self.starts = self._read_starts(defaults)
        self._subscribed = {plain_url(start.url) for start in self.starts if start.is_subscription}
        self.address_rule = AddressRule(start.url for start in self.starts)
        self._budget = Budget(
            pages=settings.getint("EVENTSPIDER_MAX_PAGES"),
            depth=settings.getint("EVENTSPIDER_MAX_DEPTH"),
            horizon_days=settings.getint("EVENTSPIDER_HORIZON_DAYS"),
        )
        by_site: defaultdict[str, list[StartUrl]] = defaultdict(list)
        for start in self.starts:
            by_site[start.site].append(start)
        sections = sections_of(self.starts)
        sites = {site: SiteCrawl(site, urls, sections[site], defaults, self._budget) for site, urls in by_site.items()}
        self._progress = CrawlProgress(sites, waiting=list(reversed(sites)))
        self._sitemaps = {}
        install_components(settings)
        if settings.get("EVENTSPIDER_REDIS_URL"):
            from eventspider.crawling.redis.workers import join_crawl

            self._progress.counters = join_crawl(self.crawler, [start.url for start in self.starts])
        self.crawler.signals.connect(self._note_sitemaps, signals.robots_parsed)
        self.crawler.signals.connect(self._dropped, signals.request_dropped)
        self.crawler.signals.connect(self._idle, signals.spider_idle)

    def _read_starts(self, defaults: Hints) -> list[StartUrl]:
        """Only a crawl of URLs alone leaves out the sites that were added in the desk."""
        urls = [self.url] if isinstance(self.url, str) else self.url or []
        starts = [start_from(url, defaults) for url in urls]
        if self.sites:
            starts += read_sites(Path(self.sites), defaults)
        if self.sites or not urls:
            listed = {plain_url(start.url) for start in starts}
            added = (start for row in added_sites(self.crawler.settings) for start in starts_of_row(row, defaults))
            starts += [start for start in added if plain_url(start.url) not in listed]
        if not starts:
            raise EventspiderError("nothing to crawl: give a URL, or a file of them (--sites FILE, or -a sites=FILE)")
        return starts

    @property
    def reports(self) -> dict[str, Report]:
        """What each site has given this process so far, if it came to the site at all."""
        reports = {name: site.report for name, site in self._progress.sites.items()}
        return {site: report for site, report in reports.items() if report.pages or report.problems}

    async def start(self) -> AsyncIterator[Any]:
        clean_logs()
        self._store = StoreClient(self.crawler)
        if rules := {start.site: start.rules for start in self.starts if start.rules is not None}:
            await self._store.query(lambda store: store.set_rules(rules), None)
        # A resumed crawl's report counts from its very start, so it is stored under a new id.
        state = crawl_state(self.crawler)
        state.id = self._progress.counters.crawl
        self._progress = getattr(self, "state", {}).setdefault("progress", self._progress)  # kept under JOBDIR
        state.sites = list(self._progress.sites)
        self._data = DataReader(self.crawler, self._progress)
        self.scripted_pages = ScriptedPages(self.crawler, self._progress, self._data)
        window = self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") + 1  # one more is being read
        self._dispatcher = Dispatcher(self._progress, window, self._request)
        self._dispatcher.start_waiting_sites()
        return
        yield

    async def parse(self, response: Response) -> None:
        link: Link = response.meta[META_KEY]
        site = self._progress.sites[link.site]
        try:
            if link.role == "sitemap":
                outlinks = await run_in_thread(read_sitemap, response.body, response.url, site.scope(link))
                site.record_sitemap(link, outlinks)
                return
            if link.role == "start":
                link = link._replace(home=site_of(response.url))
                await self._read_data(link, response)  # first, as it may make other pages needless
                await self._offer_known_pages(site, link)
                self._offer_sitemaps(site, link, response.url)
            elif link.role != "subscription":
                await self._read_data(link, response)
            self._handle_page(site, link, response)
        finally:
            self._dispatcher.request_finished(link)

    async def failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        link: Link = request.meta[META_KEY]
        site = self._progress.sites[link.site]
        error = failure.value
        try:
            lacks_https = request.url == link.url and is_without_https(error)
            if lacks_https and site.fall_back_to_http(link, self._progress.counters):
                return
            self._handle_failure(site, link, request.url, error)
            if link.role == "start" and isinstance(error, HttpError) and error.response.status in GONE_STATUSES:
                await self._offer_known_pages(site, link)  # to learn whether they are gone too
        finally:
            self._dispatcher.request_finished(link)

    async def closed(self, reason: str) -> None:
        if not hasattr(self, "_dispatcher"):
            return
        losses = crawl_state(self.crawler).losses
        for site, report in self.reports.items():
            report.interrupted = reason != "finished" and site in self._progress.active
            report.loss = str(losses.get(site, ""))
            self._progress.sites[site].forbidden.write_to(report, self._subscribed)
            self.crawler.stats.inc_value("eventspider/pages/covered", report.covered)
        await self._store.query(self._data.save, None)
        self.summary = summarize(self.reports, await self._store.query(self._store_reports, {}))
        self.logger.info(self.summary)

    def eventspider_reread(self, site: str, url: str) -> None:
        """Called by the add-on, so that a page that a new wrapper reads better stays within the site's budget."""
        self._dispatcher.reread(site, url)

    def _store_reports(self, store: Store) -> dict[str, Report | None]:
        """Returns each site's last earlier report with events."""
        outdated = store.outdated_examples()
        for site, report in self.reports.items():
            report.redesigned = [example.url for example in outdated if example.site == site]
            store.add_report(site, crawl_state(self.crawler).id, asdict(report))
        return {site: last_with_events(history[1:]) for site, history in store.reports().items()}

    async def _offer_known_pages(self, site: SiteCrawl, link: Link) -> None:
        """Queue the pages that had events last time, up to half the budget."""
        known: list[str] = await self._store.query(lambda store: _event_pages(store, site), [])
        site.coverage.add_stored(known)
        pages = (await self._data.memory(link.site)).pages_to_read(known)[: self._budget.pages // 2]
        self._follow(site, link, (Outlink(page, "known", ROLE_PRIORITY["known"]) for page in pages))

    def _follow(self, site: SiteCrawl, link: Link, outlinks: Iterable[Outlink]) -> None:
        site.follow(link, (outlink for outlink in outlinks if plain_url(outlink.url) not in self._subscribed))

    def _offer_sitemaps(self, site: SiteCrawl, link: Link, url: str) -> None:
        named = self._sitemaps.pop(link.home, None) or ["/sitemap.xml"]
        if site.has_whole_host:
            site.follow(link, filter(None, (sitemap_outlink(urljoin(url, path)) for path in named)))

    async def _read_data(self, link: Link, response: Response) -> None:
        parsed = parsed_response_of(response.request)
        if parsed is None or parsed.record is None:
            return
        if parsed.is_json:
            await self._data.read_further_pages(link, response.url, parsed)
        await self._data.read_sources(link, response.url, parsed, parsed.sources)
        if parsed.record.complete and self._progress.sites[link.site].follows_links:
            (await self._data.memory(link.site)).note_page(response.url)

    def _handle_failure(self, site: SiteCrawl, link: Link, url: str, error: BaseException | None) -> None:
        problem, reason = explain(error)
        if problem == "skipped":
            self.logger.warning("Skipped %s: %s", url, reason)
            self.crawler.stats.inc_value("eventspider/pages/skipped")
        else:
            self.logger.info("Did not get %s: %s", url, reason)
            self.crawler.stats.inc_value(f"eventspider/failed/{problem}")
        site.record_failure(link, problem, reason)

    def _handle_page(self, site: SiteCrawl, link: Link, response: Response) -> None:
        parsed = parsed_response_of(response.request)
        if parsed is None or parsed.result.skipped:
            reason = parsed.result.skipped if parsed else None
            site.record_failure(link, "skipped", reason or "not a web page or a calendar feed")
            return
        site.record_page(link, response.url, parsed.result, self._progress.counters)
        is_rendered = bool(response.meta.get(RENDER))
        site.report.rendered += is_rendered
        for event in parsed.result.events:
            way = "subscription" if link.role == "subscription" else way_of_reading(event.method)
            site.report.count_sightings(f"{way} in the browser" if is_rendered else way)
        if response.meta.get(LACKED_BROWSER):
            site.report.count("browser")
        if parsed.is_page and link.role != "reread":
            self._follow(site, link, find_outlinks(response.url, parsed, site.scope(link)))

    def _request(self, link: Link) -> None:
        meta = {META_KEY: link, "dont_retry": link.role == "subscription"}
        request = Request(link.url, self.parse, errback=self.failed, meta=meta, dont_filter=link.role == "reread")
        self.crawler.engine.crawl(request)

    def _note_sitemaps(self, robotparser: RobotParser, request: Request) -> None:
        link = link_of(request)
        if link and link.role == "start":
            self._sitemaps[site_of(request.url)] = list(robotparser.sitemaps())

    def _dropped(self, request: Request) -> None:
        link = link_of(request)
        if link is None:
            return
        was_redirected = "redirect_urls" in request.meta
        if was_redirected and link.role == "start":
            reason = f"redirects to {request.url}, which was crawled already"
            self._progress.sites[link.site].record_failure(link, "refused", reason)
        self._dispatcher.request_finished(link, refund=not was_redirected)

    def _idle(self) -> None:
        self._dispatcher.resume_stalled_sites()
        self._data.settle()
        if self._progress.active:  # another worker may take the links just sent, while more are waiting here
            raise DontCloseSpider


def _event_pages(store: Store, site: SiteCrawl) -> list[str]:
    """On a shared host, also those from when the host was one site. The first site takes any that are nobody's."""
    pages = store.event_pages(site.site)
    if site.site != site.host:
        pages += [page for page in store.event_pages(site.host) if site.section.is_first or site.section.holds(page)]
    return pages
