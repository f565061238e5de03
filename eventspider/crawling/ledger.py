"""The counts that must hold for a whole crawl, however many workers take part in it."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from typing import Literal, Protocol

from eventspider.records import crawl_id

Count = Literal["spent", "open"]
"""A site's requests: all so far, and those that wait for an answer."""

_RESTING_SITES = 50


class Ledger(Protocol):
    crawl: str
    """The id of this run."""

    def add(self, site: str, count: Count, amount: int) -> int:
        """Change a count and return it."""

    def add_new(self, site: str, topic: str, keys: list[str]) -> int:
        """Remember the keys and return how many are new."""

    def release(self, site: str) -> None:
        """This worker has nothing more to fetch from the site."""


class LocalLedger:
    """For a crawl by one process."""

    def __init__(self) -> None:
        self.crawl = crawl_id()
        self._counts: Counter[tuple[str, Count]] = Counter()
        self._keys: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._resting: deque[str] = deque()

    def add(self, site: str, count: Count, amount: int) -> int:
        self._counts[site, count] += amount
        return self._counts[site, count]

    def add_new(self, site: str, topic: str, keys: list[str]) -> int:
        if site in self._resting:
            self._resting.remove(site)
        seen = self._keys[site]
        before = len(seen)
        seen.update((topic, key) for key in keys)
        return len(seen) - before

    def release(self, site: str) -> None:
        if site not in self._resting:
            self._resting.append(site)  # its keys are kept a while, for pages that a new wrapper reads again
        if len(self._resting) > _RESTING_SITES:
            self._keys.pop(self._resting.popleft(), None)
