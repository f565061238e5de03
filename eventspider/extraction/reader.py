"""From a page to its result."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from eventspider.extraction.identity import assign_ids
from eventspider.extraction.options import Options
from eventspider.extraction.reconcile import reconcile
from eventspider.items import Kind, PageResult
from eventspider.limits import PageSkipped
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.markup import find_markup

if TYPE_CHECKING:
    from eventspider.extraction.picks import Pick


@dataclass(slots=True)
class Reading:
    """A page's result, with what wrappers are learned from."""

    result: PageResult
    document: Document | None = None
    """None if the page was skipped."""
    picks: list[Pick] = field(default_factory=list)
    """What the models chose."""


def read_html(
    html: str | bytes, url: str | None = None, fetched_at: datetime | None = None, options: Options | None = None
) -> Reading:
    """Parse and read a page. One that cannot be read comes back as skipped."""
    try:
        return read(Document(html, url, fetched_at), options or Options())
    except PageSkipped as reason:
        return Reading(PageResult(skipped=str(reason)))


def read(document: Document, options: Options) -> Reading:
    """Read a page by its markup and the models. Raises `PageSkipped`."""
    marked = find_markup(document)
    mentions = find_dates(document, options.hints) if marked else []
    events = reconcile(document, options.hints, marked, [], mentions, 0.5)
    events = [event for event in events if event.confidence >= options.min_confidence]
    for event in events:
        event.source_url = document.url
    assign_ids(events)
    kind: Kind = "multi" if len(events) > 1 else "single" if events else "none"
    return Reading(PageResult(kind=kind, events=events, title=document.head_title or None), document)
