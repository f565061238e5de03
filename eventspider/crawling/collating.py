"""Putting a page together again from its events, which travel through Scrapy's pipelines one by one."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from eventspider.crawling.state import CrawlState
from eventspider.items import Event
from eventspider.records import PageRecord


@dataclass
class _Page:
    record: PageRecord
    expected: int
    since: float = field(default_factory=time.monotonic)


class Collator:
    """A page is ready once each of its events has arrived or been dropped. Only `take` may run in another thread."""

    def __init__(self, state: CrawlState) -> None:
        self._state = state
        self._waiting: dict[str, _Page] = {}
        self._ready: deque[PageRecord] = deque()

    @property
    def pages_ready(self) -> int:
        return len(self._ready)

    def expect(self, record: PageRecord) -> None:
        """The page was read, and its events will follow."""
        if record.url in self._waiting:
            self._release(self._waiting[record.url])
        page = self._waiting[record.url] = _Page(replace(record, events=[]), len(record.events))
        self._release_if_whole(page)

    def add(self, event: Event) -> None:
        if page := self._waiting.get(event.source_url or ""):
            page.record.events.append(event)
            self._release_if_whole(page)
        else:  # late, or made by a spider's own code
            url = event.source_url or event.url or ""
            self._ready.append(
                PageRecord(url=url, fetched_at=datetime.now(UTC), crawl=self._state.id, events=[event], complete=False)
            )

    def drop(self, event: Event) -> None:
        page = self._waiting.get(event.source_url or "")
        if page and not any(arrived is event for arrived in page.record.events):
            page.expected -= 1
            self._release_if_whole(page)

    def release_older_than(self, seconds: float) -> None:
        """Stop waiting for these pages' other events."""
        now = time.monotonic()
        for page in [page for page in self._waiting.values() if now - page.since >= seconds]:
            self._release(page)

    def take(self) -> list[PageRecord]:
        return [self._ready.popleft() for _ in range(len(self._ready))]

    def _release_if_whole(self, page: _Page) -> None:
        if len(page.record.events) >= page.expected:
            self._release(page)

    def _release(self, page: _Page) -> None:
        record = self._waiting.pop(page.record.url).record
        record.complete &= len(record.events) >= page.expected
        self._ready.append(record)
