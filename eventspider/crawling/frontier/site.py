"""The crawl of one site: its frontier, its budget and its report."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlsplit

from eventspider.crawling.frontier.counters import Counters
from eventspider.crawling.frontier.link import ROLE_PRIORITY, Link, Outlink
from eventspider.crawling.frontier.queue import Frontier
from eventspider.crawling.frontier.ranking import CrawlScope
from eventspider.crawling.report import Problem, Report
from eventspider.crawling.starts import StartUrl
from eventspider.items import Event, PageResult
from eventspider.page.hints import Hints
from eventspider.text.urls import site_of

_MAX_FAILURES_IN_A_ROW = 10
_PART_OF_A_LIST = ("row", "paging", "feed", "embed")


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What each site may take."""

    pages: int
    depth: int
    horizon_days: int


class SiteCrawl:
    """Knows nothing of Scrapy, and is pickled when a crawl is paused."""

    def __init__(self, site: str, starts: list[StartUrl], defaults: Hints, budget: Budget) -> None:
        self.site = site
        self.report = Report(crawled_at=datetime.now(UTC).isoformat(timespec="seconds"))
        self._budget = budget
        self._frontier = Frontier(budget.pages)
        self._rereads: list[Link] = []
        self._failures_in_a_row = 0
        self._is_stopped = False
        self._hints_by_folder: dict[str, Hints] = {}
        self._common_hints = starts[0].hints if len({start.hints for start in starts}) == 1 else defaults
        self._guessed_https = {start.url for start in starts if start.may_use_http}
        for start in starts:
            folder = _folder(start.url)
            if self._hints_by_folder.setdefault(folder, start.hints) != start.hints:  # as with `?venue=1`, `?venue=2`
                self._hints_by_folder[folder] = defaults
            self._frontier.offer(Link(start.url, "start", ROLE_PRIORITY["start"], site, site, start.hints))

    def scope(self, link: Link) -> CrawlScope:
        today = date.today()
        horizon = today + timedelta(days=self._budget.horizon_days)
        paths = tuple(folder for folder in self._hints_by_folder if folder != "/")
        return CrawlScope((self.site, link.home), paths, today, horizon)

    def follow(self, source: Link, outlinks: Iterable[Outlink]) -> None:
        """Queue the links found on the page of `source`. Turning a list's page does not go deeper."""
        for url, role, priority in outlinks:
            depth = max(source.depth, 1) if role == "paging" or source.role == "sitemap" else source.depth + 1
            if depth <= self._budget.depth and self._frontier.wants(url, priority - depth):
                hints = source.hints if role in _PART_OF_A_LIST else self._hints_for(url)
                self._frontier.offer(Link(url, role, priority - depth, self.site, source.home, hints, depth))

    def fall_back_to_http(self, link: Link, counters: Counters) -> bool:
        """Queue a start URL again as http, if the user gave no scheme. The failed try costs none of the budget."""
        if link.role != "start" or link.url not in self._guessed_https:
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
        link = self._frontier.take() or (self._rereads.pop() if self._rereads else None)
        if link and counters.add(self.site, "requested", 1) > self._budget.pages:
            self._stop(f"stopped at the budget of {self._budget.pages} pages")
            return None
        return link

    def record_page(self, link: Link, url: str, result: PageResult, counters: Counters) -> None:
        """Record a page that was read, which redirects may have moved to `url`."""
        self._failures_in_a_row = 0
        self._frontier.mark_fetched(url)
        if link.role != "reread":
            self.report.pages += 1
        scope = self.scope(link)
        upcoming = {_key(event) for event in result.events if scope.is_upcoming(event)}
        others = {_key(event) for event in result.events} - upcoming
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
        if link.role == "start":
            self.report.failure = reason
        if problem in ("blocked", "unreachable") and site_of(link.url) in (self.site, link.home):
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _MAX_FAILURES_IN_A_ROW:
                self._stop(f"stopped after {_MAX_FAILURES_IN_A_ROW} failures in a row")

    def release(self) -> None:
        """Free the memory of a site that has nothing more to fetch."""
        self._frontier = Frontier(self._budget.pages)

    def _stop(self, reason: str) -> None:
        self.report.cut_short = reason
        self._is_stopped = True

    def _hints_for(self, url: str) -> Hints:
        """Those of the start URL that the page lies under."""
        path = f"{urlsplit(url).path}/"
        under = max((folder for folder in self._hints_by_folder if path.startswith(folder)), key=len, default=None)
        return self._hints_by_folder[under] if under else self._common_hints


def _folder(url: str) -> str:
    return re.sub(r"/(?:index\.\w+)?$", "", urlsplit(url).path) + "/"


def _key(event: Event) -> str:
    return f"{event.start[:10]} {event.title.casefold()}"
