"""One site's links that wait to be fetched, best first.

Links of one role and URL shape form a group. A group rises when its pages give new events, and sinks, until it is
given up, when they do not. That ends a crawl of a large news section, or of a calendar that pages for ever.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import inf

from eventspider.crawling.link import Link, Role
from eventspider.crawling.urls import shape_of

_PATIENCE: dict[Role, int] = {"feed": 4, "embed": 6, "paging": 6, "likely": 20, "sitemap": 10, "other": 12}
"""How many pages in a row may give nothing new. Groups in other roles are never given up."""
_EARNED_PATIENCE = 24
_SITE_PATIENCE: dict[Role, int] = {"feed": 12, "embed": 20, "paging": 40, "likely": 100, "other": 50}
"""The same for all groups of a role together, against sites where every URL has a shape of its own."""


@dataclass(slots=True)
class _Group:
    role: Role
    waiting: list[tuple[int, int, Link]] = field(default_factory=list)
    tried: int = 0
    fruitful: int = 0
    barren: int = 0
    """Pages since the last fruitful one."""

    def is_given_up(self) -> bool:
        return self.barren >= _PATIENCE.get(self.role, inf) + min(2 * self.fruitful, _EARNED_PATIENCE)

    def rank(self) -> tuple[float, int]:
        negated_promise, order, _ = self.waiting[0]
        penalty = 3 * self.barren if self.role in _PATIENCE else 0
        return 20 * self.fruitful / (self.tried + 1) - penalty - negated_promise, -order


class Frontier:
    """Holds at most a few times `budget` links, however many it is offered."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._groups: dict[tuple[Role, str], _Group] = {}
        self._promises: dict[str, float] = {}
        """The best promise that each URL was offered with; infinite once it is taken."""
        self._barren: dict[Role, int] = {}
        self._size = 0
        self._order = 0

    def wants(self, url: str, promise: int) -> bool:
        """Whether the URL is new, or more promising than when it was last offered."""
        return promise > self._promises.get(url, -inf)

    def offer(self, link: Link) -> None:
        room = max(self._budget, 500) * {"other": 2, "likely": 4}.get(link.role, 6)
        if self._size >= room or not self.wants(link.url, link.promise):
            return
        group = self._group(link)
        if len(group.waiting) < max(self._budget, 500):
            self._promises[link.url] = link.promise
            self._size += 1
            self._order += 1
            heappush(group.waiting, (-link.promise, self._order, link))

    def take(self) -> Link | None:
        """The best link that is still worth a request."""
        while groups := [group for group in self._groups.values() if group.waiting and self._is_open(group)]:
            link = heappop(max(groups, key=_Group.rank).waiting)[2]
            self._size -= 1
            if self._promises[link.url] == link.promise:
                self.mark_fetched(link.url)
                return link
        return None

    def mark_fetched(self, url: str) -> None:
        self._promises[url] = inf

    def learn(self, link: Link, fruitful: bool) -> None:
        """Record whether the link's page gave anything new."""
        group = self._group(link)
        group.tried += 1
        group.fruitful += fruitful
        group.barren = 0 if fruitful else group.barren + 1
        self._barren[link.role] = 0 if fruitful else self._barren.get(link.role, 0) + 1

    def _is_open(self, group: _Group) -> bool:
        return not group.is_given_up() and self._barren.get(group.role, 0) < _SITE_PATIENCE.get(group.role, inf)

    def _group(self, link: Link) -> _Group:
        key = link.role, shape_of(link.url) if link.role in _PATIENCE else ""
        return self._groups.setdefault(key, _Group(link.role))
