"""Which site's link is requested when."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from eventspider.crawling.frontier.counters import Counters, LocalCounters
from eventspider.crawling.frontier.link import Link
from eventspider.crawling.frontier.site import SiteCrawl

MAX_ACTIVE_SITES = 250
"""Further sites wait for one of these to end, which bounds the memory that links take."""


@dataclass
class CrawlProgress:
    """All that a paused crawl keeps."""

    sites: dict[str, SiteCrawl]
    waiting: list[str]
    """Sites not yet begun, the next one last."""
    active: set[str] = field(default_factory=set)
    counters: Counters = field(default_factory=LocalCounters)


class Dispatcher:
    """Keeps up to `window` requests of each site in flight.

    So sites share the downloader evenly, a slow one holds up no other, and each link is chosen as late as possible.
    """

    def __init__(self, progress: CrawlProgress, window: int, send: Callable[[Link], None]) -> None:
        self._progress = progress
        self._counters = progress.counters
        self._window = window
        self._send = send
        self._is_sending = False

    def reread(self, site: str, url: str) -> None:
        if site in self._progress.sites:
            self._progress.sites[site].reread(url)
            self._fill_window(site, self._window)

    def request_finished(self, link: Link, *, refund: bool = False) -> None:
        """The link was answered, failed or was dropped: send the site's next ones. A refund restores its budget."""
        self._counters.add(link.site, "in_flight", -1)
        if refund:
            self._counters.add(link.site, "requested", -1)
        if not self._is_sending:  # the scheduler drops a duplicate while it is being sent
            self._fill_window(link.site, self._window)
            self.start_waiting_sites()

    def start_waiting_sites(self) -> None:
        while self._progress.waiting and len(self._progress.active) < MAX_ACTIVE_SITES:
            self._fill_window(self._progress.waiting.pop(), self._window)

    def resume_stalled_sites(self) -> None:
        """For an idle spider: send one more link of each site. A dead worker's requests still count as in flight."""
        for site in list(self._progress.active):
            self._fill_window(site, self._in_flight(site) + 1, is_idle=True)
        self.start_waiting_sites()

    def _in_flight(self, site: str) -> int:
        return self._counters.add(site, "in_flight", 0)

    def _fill_window(self, site: str, window: int, *, is_idle: bool = False) -> None:
        self._progress.active.add(site)
        self._is_sending = True
        try:
            while (in_flight := self._in_flight(site)) < window:
                link = self._progress.sites[site].take(self._counters)
                if link is None:
                    if in_flight <= 0 or is_idle:
                        self._finish_site(site)
                    return
                self._counters.add(site, "in_flight", 1)
                self._send(link)
        finally:
            self._is_sending = False

    def _finish_site(self, site: str) -> None:
        self._progress.active.discard(site)
        self._progress.sites[site].release()
        self._counters.release(site)
