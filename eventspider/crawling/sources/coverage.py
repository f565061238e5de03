"""Which of a site's pages would add nothing to what its sources have said."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, timedelta

from eventspider.crawling.frontier.link import Link
from eventspider.crawling.frontier.urls import group_shape
from eventspider.items import Event
from eventspider.text.similarity import alike
from eventspider.text.urls import plain_url

_DETAILS = ("start_time", "place_name", "description")
_SAMPLED_PAGES = 2
"""So many pages must add nothing before the others like them are taken to add nothing too."""
_CHECKED_DAYS = timedelta(days=7)
"""The page of an event this near is always read: some platforms show a cancellation only there."""


class Coverage:
    """A page that the store has events from is never skipped, so none of them is lost or goes stale by it."""

    def __init__(self) -> None:
        self.is_whole = False
        """Whether a source has listed the site's whole calendar."""
        self._never_skipped: set[str] = set()
        self._titles: defaultdict[date, set[str]] = defaultdict(set)
        """Of the sources' events, by their first day."""
        self._gaps: dict[str, set[str]] = {}
        """By the URL of an event's own page, the details that the source lacks."""
        self._futile: Counter[object] = Counter()
        """For a detail, the own pages that lacked it too. For a URL shape, the other pages that had no new event."""
        self._useful: set[object] = set()
        """The details and URL shapes of which a page has added something."""
        self._stored_shapes: Counter[object] = Counter()

    def add_stored(self, urls: Collection[str]) -> None:
        self._never_skipped.update(map(plain_url, urls))
        self._stored_shapes = Counter(map(group_shape, urls))

    def add_source(self, upcoming: list[Event], is_whole: bool, today: date) -> None:
        self.is_whole |= is_whole and bool(upcoming)
        for event in upcoming:
            self._titles[event.first_day].add(event.title)
            if event.url and event.first_day <= today + _CHECKED_DAYS:
                self._never_skipped.add(plain_url(event.url))
            if event.url:
                gaps = {detail for detail in _DETAILS if not getattr(event, detail)}
                self._gaps.setdefault(plain_url(event.url), set()).update(gaps)

    def add_page(self, url: str, upcoming: list[Event]) -> None:
        """Of a page that has events, though perhaps only past ones."""
        if (gaps := self._gaps.get(plain_url(url))) is not None:
            for detail in gaps:
                self._note(detail, is_useful=any(getattr(event, detail) for event in upcoming))
        elif self.is_whole:
            self._note(group_shape(url), is_useful=not all(map(self._has, upcoming)))

    def adds_nothing(self, link: Link) -> bool:
        url = plain_url(link.url)
        if link.role not in ("row", "paging", "likely", "other") or url in self._never_skipped:
            return False
        if url in self._gaps:
            return all(map(self._is_futile, self._gaps[url]))
        shape = group_shape(link.url)
        if link.role == "paging" and self._stored_shapes[shape] >= _SAMPLED_PAGES:
            return self._is_futile(shape, 1)  # the stored pages are fetched side by side, and the last may come first
        return link.role != "row" and self._is_futile(shape)

    def _has(self, event: Event) -> bool:
        return any(alike(title, event.title) for title in self._titles.get(event.first_day, ()))

    def _note(self, topic: object, is_useful: bool) -> None:
        if is_useful:
            self._useful.add(topic)
        else:
            self._futile[topic] += 1

    def _is_futile(self, topic: object, samples: int = _SAMPLED_PAGES) -> bool:
        return topic not in self._useful and self._futile[topic] >= samples
