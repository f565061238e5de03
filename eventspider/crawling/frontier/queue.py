"""One site's links that wait to be fetched, best first.

Links of one role and URL shape form a group. A page that gives new events is a hit, and any other a miss. Hits move a
group up, and misses move it down until it is given up. That ends a crawl of a large news section, or of a calendar
that pages for ever.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import inf

from eventspider.crawling.frontier.link import Link, Role
from eventspider.crawling.frontier.urls import group_shape

_MAX_GROUP_MISSES: dict[Role, int] = {"feed": 4, "embed": 6, "paging": 6, "likely": 20, "sitemap": 10, "other": 12}
"""In a row. The links of any other role form one group, which is never given up."""
_MAX_ROLE_MISSES: dict[Role, int] = {"feed": 12, "embed": 20, "paging": 40, "likely": 100, "other": 50}
"""The same for all groups of a role together, against sites where every URL has a shape of its own."""
_EXTRA_MISSES_PER_HIT = 2
_MAX_EXTRA_MISSES = 24
_HIT_RATE_BONUS = 20
_MISS_PENALTY = 3

_MIN_GROUP_CAPACITY = 500
_CAPACITY_IN_GROUPS: dict[Role, int] = {"other": 2, "likely": 4}
"""As the frontier fills, it stops taking these roles first."""
_FULL_CAPACITY_IN_GROUPS = 6


@dataclass(slots=True)
class _Group:
    role: Role
    heap: list[tuple[int, int, Link]] = field(default_factory=list)
    """Each link's negated priority, its order of arrival, and the link."""
    fetched: int = 0
    hits: int = 0
    misses_in_a_row: int = 0

    def is_given_up(self) -> bool:
        extra = min(_EXTRA_MISSES_PER_HIT * self.hits, _MAX_EXTRA_MISSES)
        return self.misses_in_a_row >= _MAX_GROUP_MISSES.get(self.role, inf) + extra

    def rank(self) -> tuple[float, int]:
        """The priority of its best link, adjusted by its results. The earlier link wins a tie."""
        _, arrival, link = self.heap[0]
        bonus = _HIT_RATE_BONUS * self.hits / (self.fetched + 1)
        penalty = _MISS_PENALTY * self.misses_in_a_row if self.role in _MAX_GROUP_MISSES else 0
        return bonus - penalty + link.priority, -arrival


class Frontier:
    """Holds at most a few times `budget` links, however many it is offered."""

    def __init__(self, budget: int) -> None:
        self._group_capacity = max(budget, _MIN_GROUP_CAPACITY)
        self._groups: dict[tuple[Role, tuple[str, ...]], _Group] = {}
        self._priorities: dict[str, float] = {}
        """The best priority that each URL was offered with; infinite once it is taken."""
        self._misses_in_a_row: Counter[Role] = Counter()
        self._size = 0
        self._arrivals = 0

    def wants(self, url: str, priority: int) -> bool:
        """Whether the URL is new, or has a higher priority than when it was last offered."""
        return priority > self._priorities.get(url, -inf)

    def offer(self, link: Link) -> None:
        capacity = self._group_capacity * _CAPACITY_IN_GROUPS.get(link.role, _FULL_CAPACITY_IN_GROUPS)
        if self._size >= capacity or not self.wants(link.url, link.priority):
            return
        group = self._group(link)
        if len(group.heap) < self._group_capacity:
            self._priorities[link.url] = link.priority
            self._size += 1
            self._arrivals += 1
            heappush(group.heap, (-link.priority, self._arrivals, link))

    def take(self) -> Link | None:
        """The best link that is still worth a request."""
        while groups := [group for group in self._groups.values() if group.heap and self._is_open(group)]:
            best = max(groups, key=_Group.rank)
            _, _, link = heappop(best.heap)
            self._size -= 1
            if self._priorities[link.url] == link.priority:  # or else it was offered again, or fetched
                self.mark_fetched(link.url)
                return link
        return None

    def mark_fetched(self, url: str) -> None:
        self._priorities[url] = inf

    def record(self, link: Link, is_hit: bool) -> None:
        """Record whether the link's page gave anything new."""
        group = self._group(link)
        group.fetched += 1
        if is_hit:
            group.hits += 1
            group.misses_in_a_row = 0
            self._misses_in_a_row[link.role] = 0
        else:
            group.misses_in_a_row += 1
            self._misses_in_a_row[link.role] += 1

    def _is_open(self, group: _Group) -> bool:
        return not group.is_given_up() and self._misses_in_a_row[group.role] < _MAX_ROLE_MISSES.get(group.role, inf)

    def _group(self, link: Link) -> _Group:
        shape = group_shape(link.url) if link.role in _MAX_GROUP_MISSES else ()
        return self._groups.setdefault((link.role, shape), _Group(link.role))
