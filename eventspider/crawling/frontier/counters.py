"""The counts that must hold for a whole crawl, however many workers take part in it."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Collection
from typing import Literal, Protocol

from eventspider.records import crawl_id

Count = Literal["requested", "in_flight"]
"""A site's requests: all so far, and those that wait for an answer."""

_MAX_FINISHED_SITES = 50
"""So many keep what they have seen, for pages that a new wrapper reads again."""


class Counters(Protocol):
    crawl: str
    """The id of this run."""

    def add(self, site: str, count: Count, amount: int) -> int:
        """Change a count and return it."""

    def mark_seen(self, site: str, topic: str, keys: Collection[str]) -> int:
        """Remember the keys and return how many are new."""

    def release(self, site: str) -> None:
        """This worker has nothing more to fetch from the site."""


class LocalCounters:
    """For a crawl by one process."""

    def __init__(self) -> None:
        self.crawl = crawl_id()
        self._counts: Counter[tuple[str, Count]] = Counter()
        self._seen: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._finished: deque[str] = deque()

    def add(self, site: str, count: Count, amount: int) -> int:
        self._counts[site, count] += amount
        return self._counts[site, count]

    def mark_seen(self, site: str, topic: str, keys: Collection[str]) -> int:
        if site in self._finished:
            self._finished.remove(site)
        seen = self._seen[site]
        before = len(seen)
        seen.update((topic, key) for key in keys)
        return len(seen) - before

    def release(self, site: str) -> None:
        if site not in self._finished:
            self._finished.append(site)
        if len(self._finished) > _MAX_FINISHED_SITES:
            self._seen.pop(self._finished.popleft(), None)
