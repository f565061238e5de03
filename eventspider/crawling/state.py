"""What a crawl's components know together about the crawl as a whole."""

from __future__ import annotations

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler

from eventspider.records import PageRecord, crawl_id
from eventspider.signals import page_read
from eventspider.storage import Loss

_FATAL_STATS = ("eventspider/store/error", "eventspider/redis/error")
_states: WeakKeyDictionary[Crawler, CrawlState] = WeakKeyDictionary()


@dataclass(eq=False)
class CrawlState:
    keeps_translations: bool
    """Only a crawl with output files can need them, to merge its events."""
    id: str = field(default_factory=crawl_id)
    sites: list[str] = field(default_factory=list)
    """Those that the events spider was given; none for any other spider."""
    sites_read: set[str] = field(default_factory=set)
    translations: dict[str, list[str]] = field(default_factory=dict)
    """By page URL."""
    losses: dict[str, Loss] = field(default_factory=dict)
    """By site, once the crawl has been consolidated."""

    def note_page(self, record: PageRecord) -> None:
        self.sites_read.add(record.site)
        if self.keeps_translations and record.events and record.translations:
            self.translations[record.url] = record.translations


def crawl_state(crawler: Crawler) -> CrawlState:
    if crawler not in _states:
        _states[crawler] = CrawlState(keeps_translations=bool(crawler.settings.getdict("FEEDS")))
        crawler.signals.connect(_states[crawler].note_page, page_read)
    return _states[crawler]


def fatal_error(crawler: Crawler) -> str | None:
    """The message, if the store or Redis failed."""
    return next(filter(None, map(crawler.stats.get_value, _FATAL_STATS)), None)


def has_failed(crawler: Crawler) -> bool:
    """Whether the crawl met a fatal error, or each of its sites was down or had a bad night."""
    state = crawl_state(crawler)
    held = {site for site, loss in state.losses.items() if loss.page is None}
    return bool(fatal_error(crawler)) or not state.sites_read - held
