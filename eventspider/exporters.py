"""Feed exporters for `-O events.jsonl`, `.csv`, `.ics` and `.html`."""

from __future__ import annotations

from datetime import date
from io import BytesIO, StringIO
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, CsvItemExporter, JsonLinesItemExporter

from eventspider.consolidation import merge
from eventspider.crawling.state import crawl_state, fatal_error
from eventspider.crawling.store import crawl_store
from eventspider.formats import write_events
from eventspider.formats.listing import crawl_listing
from eventspider.formats.spreadsheet import COLUMNS, as_row
from eventspider.items import Event
from eventspider.recurrence.occurrences import spelled_out
from eventspider.storage import Query, Store


class JsonLinesExporter(JsonLinesItemExporter):
    """Streams each sighting. Other items are written as Scrapy writes them."""

    def export_item(self, item: Any) -> None:
        for one in _without_exceptions(item):
            super().export_item(one.to_dict() if isinstance(one, Event) else one)


class CsvExporter(CsvItemExporter):
    """Streams a flat row for each sighting. Other items are written as Scrapy writes them."""

    def export_item(self, item: Any) -> None:
        for one in _without_exceptions(item):
            super().export_item(as_row(one) if isinstance(one, Event) else one)

    def finish_exporting(self) -> None:
        if self._headers_not_written:
            self._write_headers_and_set_fields_to_export(dict.fromkeys(COLUMNS))
        super().finish_exporting()


class _ListingExporter(BaseItemExporter):
    """Writes at the close, with duplicates merged and rules expanded. Items other than events are left out.

    The events spider's file comes from its store, so that it has the user's fixes and outlasts a site's bad night.
    """

    format_name: str

    def __init__(self, file: BytesIO, crawler: Crawler | None = None, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._crawler = crawler
        self._sightings: list[Event] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **options: Any) -> Self:
        return cls(file, crawler, **options)

    def export_item(self, item: Any) -> None:
        if isinstance(item, Event):
            self._sightings.append(item)

    def finish_exporting(self) -> None:
        text = StringIO(newline="")
        store = self._store()
        write_events(self._listing(store), text, self.format_name, store)
        self._file.write(text.getvalue().encode("utf-8", "replace"))

    def _store(self) -> Store | None:
        """The crawl's store, if the file comes from it."""
        crawler = self._crawler
        if crawler is None or not crawl_state(crawler).sites or fatal_error(crawler) or _selects_items(crawler):
            return None
        return crawl_store(crawler)

    def _listing(self, store: Store | None) -> list[Event]:
        if self._crawler is None:
            return crawl_listing(merge(self._sightings))
        state = crawl_state(self._crawler)
        if store:
            hidden = store.events(Query(start=date.today(), listed=False, hidden=True))
            return crawl_listing(store.events_of_crawl(state.id, state.sites), hidden)
        return crawl_listing(merge(self._sightings, state.translations))


class IcsExporter(_ListingExporter):
    """An iCalendar file."""

    format_name = "ics"


class HtmlExporter(_ListingExporter):
    """A searchable agenda."""

    format_name = "html"


def _without_exceptions(item: Any) -> list[Any]:
    return spelled_out(item, date.today()) if isinstance(item, Event) else [item]


def _selects_items(crawler: Crawler) -> bool:
    """Whether a feed is meant to have only some of the events."""
    feeds = crawler.settings.getdict("FEEDS").values()
    has_option = any(feed.get("item_filter") or feed.get("batch_item_count") for feed in feeds)
    return has_option or bool(crawler.settings.getint("FEED_EXPORT_BATCH_ITEM_COUNT"))
