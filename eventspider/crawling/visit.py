"""One site's share of a crawl."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlsplit

from eventspider.crawling.frontier import Frontier
from eventspider.crawling.leads import PROMISE, Scope
from eventspider.crawling.ledger import Ledger
from eventspider.crawling.link import Lead, Link
from eventspider.crawling.report import Problem, Report
from eventspider.crawling.starts import Start
from eventspider.items import Event, PageResult
from eventspider.page.hints import Hints
from eventspider.text.urls import site_of

_FAILURES_IN_A_ROW = 10
_PART_OF_A_LIST = ("row", "paging", "feed", "embed")


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What each site may take."""

    pages: int
    depth: int
    horizon_days: int


class Visit:
    """Knows nothing of Scrapy, and is pickled when a crawl is paused."""

    def __init__(self, site: str, starts: list[Start], defaults: Hints, budget: Budget) -> None:
        self.site = site
        self.report = Report(crawled_at=datetime.now(UTC).isoformat(timespec="seconds"))
        self._budget = budget
        self._frontier = Frontier(budget.pages)
        self._rereads: list[Link] = []
        self._failures = 0
        self._is_over = False
        self._hints: dict[str, Hints] = {}
        self._common_hints = starts[0].hints if len({start.hints for start in starts}) == 1 else defaults
        self._guessed_https = {start.url for start in starts if start.may_use_http}
        for start in starts:
            if self._hints.setdefault(_folder(start.url), start.hints) != start.hints:  # as with `?venue=1`, `?venue=2`
                self._hints[_folder(start.url)] = defaults
            self._frontier.offer(Link(start.url, "start", PROMISE["start"], site, site, start.hints))

    def scope(self, link: Link) -> Scope:
        today, paths = date.today(), tuple(path for path in self._hints if path != "/")
        return Scope((self.site, link.home), paths, today, today + timedelta(days=self._budget.horizon_days))

    def follow(self, source: Link, leads: Iterable[Lead]) -> None:
        """Queue the links found on the page of `source`. Turning a list's page does not go deeper."""
        for url, role, promise in leads:
            depth = max(source.depth, 1) if role == "paging" or source.role == "sitemap" else source.depth + 1
            if depth <= self._budget.depth and self._frontier.wants(url, promise - depth):
                hints = source.hints if role in _PART_OF_A_LIST else self._hints_for(url)
                self._frontier.offer(Link(url, role, promise - depth, self.site, source.home, hints, depth))

    def fall_back_to_http(self, link: Link, ledger: Ledger) -> bool:
        """Queue a start URL again as http, if the user gave no scheme. The failed try costs none of the budget."""
        if link.role != "start" or link.url not in self._guessed_https:
            return False
        ledger.add(self.site, "spent", -1)
        self._frontier.offer(link._replace(url=link.url.replace("https", "http", 1)))
        return True

    def reread(self, url: str) -> None:
        """Queue a page again, for a new wrapper to read."""
        self._rereads.append(Link(url, "reread", PROMISE["reread"], self.site, site_of(url), self._hints_for(url)))

    def take(self, ledger: Ledger) -> Link | None:
        """The next link to fetch, charged to the site's budget."""
        if self._is_over:
            return None
        link = self._frontier.take() or (self._rereads.pop() if self._rereads else None)
        if link and ledger.add(self.site, "spent", 1) > self._budget.pages:
            self._stop(f"stopped at the budget of {self._budget.pages} pages")
            return None
        return link

    def learn(self, link: Link, url: str, result: PageResult, ledger: Ledger) -> None:
        """Take note of a page that was read, which redirects may have moved to `url`."""
        self._failures = 0
        self._frontier.mark_fetched(url)
        self.report.pages += link.role != "reread"
        upcoming = set(map(_key, filter(self.scope(link).is_upcoming, result.events)))
        others = set(map(_key, result.events)) - upcoming
        new_upcoming, new_others = (ledger.add_new(self.site, "events", list(keys)) for keys in (upcoming, others))
        self.report.events += new_upcoming + new_others
        if link.role in ("paging", "feed"):
            self._frontier.learn(link, new_upcoming > 0)
        else:  # an event's own page says more than the row that announced it
            own_page = result.kind == "single" and ledger.add_new(self.site, "pages", list(upcoming)) > 0
            self._frontier.learn(link, own_page or new_upcoming + new_others > 0)

    def learn_sitemap(self, link: Link, leads: list[Lead]) -> None:
        self._frontier.learn(link, any(lead.role == "likely" for lead in leads))
        self.follow(link, leads)

    def fail(self, link: Link, problem: Problem, reason: str) -> None:
        """Take note of a link that gave no page."""
        self._frontier.learn(link, False)
        if link.role not in ("other", "sitemap"):
            self.report.count(problem)
        if link.role == "start":
            self.report.failure = reason
        if problem in ("blocked", "unreachable") and site_of(link.url) in (self.site, link.home):
            self._failures += 1
            if self._failures == _FAILURES_IN_A_ROW:
                self._stop(f"stopped after {_FAILURES_IN_A_ROW} failures in a row")

    def release(self) -> None:
        """Free the memory of a site that has nothing more to fetch."""
        self._frontier = Frontier(self._budget.pages)

    def _stop(self, reason: str) -> None:
        self.report.cut_short = reason
        self._is_over = True

    def _hints_for(self, url: str) -> Hints:
        """Those of the start URL that the page lies under."""
        path = f"{urlsplit(url).path}/"
        under = max((folder for folder in self._hints if path.startswith(folder)), key=len, default=None)
        return self._hints[under] if under else self._common_hints


def _folder(url: str) -> str:
    return re.sub(r"/(?:index\.\w+)?$", "", urlsplit(url).path) + "/"


def _key(event: Event) -> str:
    return f"{event.start[:10]} {event.title.casefold()}"
