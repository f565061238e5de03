"""A user's own crawl as labelled pages: its markup says what each page holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from w3lib.encoding import html_to_unicode

from eventspider.extraction.options import Options
from eventspider.extraction.reader import read
from eventspider.extraction.reconcile import labels_from_markup
from eventspider.limits import MAX_PAGE_BYTES, PageSkipped
from eventspider.page.calendars import is_feed
from eventspider.page.document import Document
from eventspider.saved import read_pages
from eventspider.training.records import Record, with_defaults


def label_crawl(paths: Iterable[str]) -> Iterator[Record]:
    """A page without markup counts as holding no event only if the bundled models agree."""
    for page in read_pages(paths):
        try:
            if is_feed(page.body) or len(page.body) > MAX_PAGE_BYTES:
                continue
            document = Document(html_to_unicode(page.content_type, page.body)[1], page.url, page.fetched_at)
            events = labels_from_markup(document)
            if not events and read(document, Options()).result.kind != "none":
                continue
        except PageSkipped:
            continue
        yield with_defaults(
            {
                "html": document.html,
                "url": page.address,
                "url_exact": page.url is not None,
                "fetched_at": document.fetched_at.isoformat(),
                "labelled_by": "markup",
                "events": events,
                "complete": len(events) < 2,
            }
        )
