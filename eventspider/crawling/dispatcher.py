"""Which site's link is requested when."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from eventspider.crawling.ledger import Ledger, LocalLedger
from eventspider.crawling.link import Link
from eventspider.crawling.visit import Visit

MAX_ACTIVE_SITES = 250
"""Further sites wait for one of these to end, which bounds the memory that links take."""


@dataclass
class Progress:
    """All that a paused crawl keeps."""

    visits: dict[str, Visit] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    """Sites not yet begun, the next one last."""
    active: set[str] = field(default_factory=set)
    ledger: Ledger = field(default_factory=LocalLedger)


class Dispatcher:
    """Keeps up to `window` requests of each site open.

    So sites share the downloader evenly, a slow one holds up no other, and each link is chosen as late as possible.
    """

    def __init__(self, progress: Progress, window: int, send: Callable[[Link], None]) -> None:
        self._progress = progress
        self._window = window
        self._send = send
        self._is_sending = False

    def reread(self, site: str, url: str) -> None:
        if visit := self._progress.visits.get(site):
            visit.reread(url)
            self._fill(site, self._window)

    def settle(self, link: Link, *, refund: bool = False) -> None:
        """The link was answered, failed or was dropped: send the site's next ones."""
        self._progress.ledger.add(link.site, "open", -1)
        if refund:
            self._progress.ledger.add(link.site, "spent", -1)
        if not self._is_sending:  # the scheduler drops a duplicate while it is being sent
            self._fill(link.site, self._window)
            self.begin_sites()

    def begin_sites(self) -> None:
        while self._progress.waiting and len(self._progress.active) < MAX_ACTIVE_SITES:
            self._fill(self._progress.waiting.pop(), self._window)

    def nudge(self) -> None:
        """With nothing left to do, send one link of each site whatever its count says: a dead worker leaves it high."""
        for site in list(self._progress.active):
            self._fill(site, self._progress.ledger.add(site, "open", 0) + 1, is_idle=True)
        self.begin_sites()

    def _fill(self, site: str, window: int, *, is_idle: bool = False) -> None:
        visit, ledger = self._progress.visits[site], self._progress.ledger
        self._progress.active.add(site)
        self._is_sending = True
        try:
            while (count := ledger.add(site, "open", 0)) < window:
                if link := visit.take(ledger):
                    ledger.add(site, "open", 1)
                    self._send(link)
                    continue
                if count <= 0 or is_idle:
                    self._progress.active.discard(site)
                    visit.release()
                    ledger.release(site)
                return
        finally:
            self._is_sending = False
