"""Feed exporters for `-O events.csv`, `.ics` and `.html`."""

from __future__ import annotations

from io import BytesIO, StringIO
from typing import Any

from scrapy.exporters import BaseItemExporter, CsvItemExporter

from eventspider.consolidation import merge
from eventspider.formats import write_events
from eventspider.formats.listing import listing
from eventspider.formats.spreadsheet import COLUMNS, as_row
from eventspider.items import Event


class CsvExporter(CsvItemExporter):
    """Streams a flat row for each event. Other items are written as Scrapy writes them."""

    def export_item(self, item: Any) -> None:
        super().export_item(as_row(item) if isinstance(item, Event) else item)

    def finish_exporting(self) -> None:
        if self._headers_not_written:
            self._write_headers_and_set_fields_to_export(dict.fromkeys(COLUMNS))
        super().finish_exporting()


class _ListingExporter(BaseItemExporter):
    """Writes at the close, with duplicates merged and rules expanded. Items other than events are left out."""

    format_name: str

    def __init__(self, file: BytesIO, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._sightings: list[Event] = []

    def export_item(self, item: Any) -> None:
        if isinstance(item, Event):
            self._sightings.append(item)

    def finish_exporting(self) -> None:
        text = StringIO(newline="")
        write_events(listing(merge(self._sightings)), text, self.format_name)
        self._file.write(text.getvalue().encode("utf-8", "replace"))


class IcsExporter(_ListingExporter):
    """An iCalendar file."""

    format_name = "ics"


class HtmlExporter(_ListingExporter):
    """A searchable agenda."""

    format_name = "html"
