"""Which of a site's pages to ask about: the one on which the most events are likely to be wrong."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from eventspider.items import Event
from eventspider.records import PageRecord
from eventspider.site.teacher.questions import Question


@dataclass
class StoredPage:
    record: PageRecord
    events: list[Event]

    @property
    def method(self) -> str:
        return self.events[0].method if self.events else ""


class PageChoice:
    def __init__(self, questions: Mapping[str, Question], count_days: Callable[[str], int | None]) -> None:
        self._questions = questions
        self._count_days = count_days
        self._taken: set[str] = set()

    def take(self, pages: Sequence[StoredPage]) -> StoredPage | None:
        doubts = [(self._doubt(page), page) for page in pages if page.record.url not in self._taken]
        doubt, page = max(doubts, key=lambda pair: pair[0], default=(0, None))
        if page is None or doubt <= 0:
            return None
        self._taken.add(page.record.url)
        return page

    def _doubt(self, page: StoredPage) -> float:
        return sum(1 - event.confidence for event in page.events if event.method != "taught")
