"""The crawl of one site: its frontier, its budget and its report."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlsplit

from eventspider.crawling.frontier.counters import Counters
from eventspider.crawling.frontier.forbidden import ForbiddenCalendars
from eventspider.crawling.frontier.link import ROLE_PRIORITY, Link, Outlink, Role
from eventspider.crawling.frontier.queue import Frontier
from eventspider.crawling.frontier.ranking import CrawlScope
from eventspider.crawling.frontier.sections import Section
from eventspider.crawling.report import Problem, Report
from eventspider.crawling.sources.coverage import Coverage
from eventspider.crawling.sources.source import Source
from eventspider.crawling.starts import StartUrl
from eventspider.items import Event, PageResult
from eventspider.page.hints import Hints
from eventspider.text.urls import site_of

_MAX_FAILURES_IN_A_ROW = 10
_MAX_FUTILE_FEEDS = 6
_GIVEN = ("start", "subscription")
_PART_OF_A_LIST = ("row", "paging", "feed", "embed")


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What each site may take."""

    pages: int
    depth: int
    horizon_days: int


class SiteCrawl:
    """Knows nothing of Scrapy, and is pickled when a crawl is paused."""

    def __init__(self, site: str, starts: list[StartUrl], section: Section, defaults: Hints, budget: Budget) -> None:
        self.site = site
        self.host = site_of(f"//{site}")
        """Differs from `site` where several share a host."""
        self.section = section
        self.report = Report(crawled_at=datetime.now(UTC).isoformat(timespec="seconds"))
        self.coverage = Coverage()
        self.sources_with_events: set[str] = set()
        self.follows_links = budget.depth > 0
        self.forbidden = ForbiddenCalendars(self.host)
        self._budget = budget
        self._frontier = Frontier(budget.pages)
        self._rereads: list[Link] = []
        self._futile_feeds = 0
        self._failures_in_a_row = 0
        self._is_stopped = False
        self._hints_by_folder: dict[str, Hints] = {}
        crawled = [start for start in starts if not start.is_subscription]
        self._common_hints = crawled[0].hints if len({start.hints for start in crawled}) == 1 else defaults
        self._guessed_https = {start.url for start in starts if start.may_use_http}
        for start in crawled:
            folder = _folder(start.url)
            if self._hints_by_folder.setdefault(folder, start.hints) != start.hints:  # as with `?venue=1`, `?venue=2`
                self._hints_by_folder[folder] = defaults
        for start in starts:
            role: Role = "subscription" if start.is_subscription else "start"
            self._frontier.offer(Link(start.url, role, ROLE_PRIORITY[role], site, self.host, start.hints))

    def scope(self, link: Link) -> CrawlScope:
        today = date.today()
        horizon = today + timedelta(days=self._budget.horizon_days)
        paths = tuple(folder for folder in self._hints_by_folder if folder != "/")
        return CrawlScope((self.host, link.home), paths, today, horizon)

    def follow(self, source: Link, outlinks: Iterable[Outlink]) -> None:
        """Queue the links found on the page of `source`. Turning a list's page does not go deeper."""
        for url, role, priority in outlinks:
            depth = max(source.depth, 1) if role == "paging" or source.role == "sitemap" else source.depth + 1
            is_wanted = depth <= self._budget.depth and self._frontier.wants(url, priority - depth)
            if is_wanted and self._is_in_section(url, role):
                hints = source.hints if role in _PART_OF_A_LIST else self._hints_for(url)
                self._frontier.offer(Link(url, role, priority - depth, self.site, source.home, hints, depth))

    def fall_back_to_http(self, link: Link, counters: Counters) -> bool:
        """Queue a start URL again as http, if the user gave no scheme. The failed try costs none of the budget."""
        if link.role not in _GIVEN or link.url not in self._guessed_https:
            return False
        counters.add(self.site, "requested", -1)
        self._frontier.offer(link._replace(url=link.url.replace("https", "http", 1)))
        return True

    def reread(self, url: str) -> None:
        """Queue a page again, for a new wrapper to read."""
        self._rereads.append(
            Link(url, "reread", ROLE_PRIORITY["reread"], self.site, site_of(url), self._hints_for(url))
        )

    def take(self, counters: Counters) -> Link | None:
        """The next link to fetch, charged to the site's budget."""
        if self._is_stopped:
            return None
        while (link := self._frontier.take()) and self.coverage.adds_nothing(link):
            self.report.covered += 1
        link = link or (self._rereads.pop() if self._rereads else None)
        return link if link and self.charge(counters) else None

    def charge(self, counters: Counters) -> bool:
        """Count a request. Returns False, and stops the site, if that is one more than its budget."""
        if counters.add(self.site, "requested", 1) <= self._budget.pages:
            return True
        self._stop(f"stopped at the budget of {self._budget.pages} pages")
        return False

    @property
    def has_whole_host(self) -> bool:
        return not self.section.is_shared or self.host in self.section.own

    def may_read(self, link: Link, url: str, source: Source) -> bool:
        """Whether a source that the page at `url` leads to is the site's, and not its platform's or a stranger's."""
        if not self.follows_links:
            return False
        if link.role != "start" and site_of(url) not in (self.host, link.home):
            return link.role in ("embed", "known") and source.is_widget
        return self.has_whole_host or not source.is_of_host

    def try_feed(self) -> bool:
        """Whether to try one more advertised feed. Some sites have one for each tag and venue."""
        self._futile_feeds += 1
        return self._futile_feeds <= _MAX_FUTILE_FEEDS and not self.coverage.is_whole

    def mark_fetched(self, url: str) -> None:
        self._frontier.mark_fetched(url)

    def record_source(self, link: Link, source: Source, result: PageResult, pages: int, counters: Counters) -> None:
        """Record a source that gave events. `link` is that of the page which led to it."""
        self.sources_with_events.add(source.url)
        self.report.pages += pages
        if new_events := counters.mark_seen(self.site, "events", set(map(event_key, result.events))):
            self.report.events += new_events
            self._futile_feeds = 0
        self.report.count_sightings(source.name, len(result.events))
        scope = self.scope(link)
        exact = [event for event in result.events if event.method != "rss" and scope.is_upcoming(event)]
        self.coverage.add_source(exact, source.is_whole, scope.today)

    def record_page(self, link: Link, url: str, result: PageResult, counters: Counters) -> None:
        """Record a page that was read, which redirects may have moved to `url`."""
        self._failures_in_a_row = 0
        self._frontier.mark_fetched(url)
        if link.role != "reread":
            self.report.pages += 1
        upcoming_events = list(filter(self.scope(link).is_upcoming, result.events))
        if result.events:
            self.coverage.add_page(url, upcoming_events)
        upcoming = set(map(event_key, upcoming_events))
        others = set(map(event_key, result.events)) - upcoming
        new_upcoming = counters.mark_seen(self.site, "events", upcoming)
        new_events = new_upcoming + counters.mark_seen(self.site, "events", others)
        self.report.events += new_events
        if link.role in ("paging", "feed"):
            self._frontier.record(link, is_hit=new_upcoming > 0)
        else:  # an event's own page says more than the row that announced it
            is_new_own_page = result.kind == "single" and counters.mark_seen(self.site, "pages", upcoming) > 0
            self._frontier.record(link, is_hit=is_new_own_page or new_events > 0)

    def record_sitemap(self, link: Link, outlinks: list[Outlink]) -> None:
        self._frontier.record(link, is_hit=any(outlink.role == "likely" for outlink in outlinks))
        self.follow(link, outlinks)

    def record_failure(self, link: Link, problem: Problem, reason: str) -> None:
        """Record a link that gave no page."""
        self._frontier.record(link, is_hit=False)
        if link.role not in ("other", "sitemap"):
            self.report.count(problem)
        if link.role in _GIVEN:
            self.report.failure = reason
        if link.role == "subscription":
            self.report.unread[link.url] = reason
        if problem == "robots":
            self.forbidden.add_link(link)
        if problem in ("blocked", "unreachable") and site_of(link.url) in (self.host, link.home):
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _MAX_FAILURES_IN_A_ROW:
                self._stop(f"stopped after {_MAX_FAILURES_IN_A_ROW} failures in a row")

    def release(self) -> None:
        """Free the memory of a site that has nothing more to fetch."""
        self._frontier = Frontier(self._budget.pages)
        self.coverage = Coverage()

    def _stop(self, reason: str) -> None:
        self.report.cut_short = reason
        self._is_stopped = True

    def _is_in_section(self, url: str, role: Role) -> bool:
        """On a shared host, a site has the pages under its start URLs, and what its own lists lead to."""
        if role in ("likely", "other") and self.section.is_shared:
            return self.section.holds(url)
        return not self.section.is_foreign(url)

    def _hints_for(self, url: str) -> Hints:
        """Those of the start URL that the page lies under."""
        path = f"{urlsplit(url).path}/"
        under = max((folder for folder in self._hints_by_folder if path.startswith(folder)), key=len, default=None)
        return self._hints_by_folder[under] if under else self._common_hints


def _folder(url: str) -> str:
    return re.sub(r"/(?:index\.\w+)?$", "", urlsplit(url).path) + "/"


def event_key(event: Event) -> str:
    """Events are counted by their title and day."""
    return f"{event.start[:10]} {event.title.casefold()}"
