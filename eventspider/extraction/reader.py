"""From a page to its result."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime

from eventspider.extraction.assemble import assemble, finish
from eventspider.extraction.finder import find_events
from eventspider.extraction.options import Options
from eventspider.extraction.picks import Pick
from eventspider.extraction.reconcile import reconcile
from eventspider.items import Event, Kind, PageResult
from eventspider.limits import PageSkipped
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.facts import read_facts
from eventspider.page.markup import find_markup


@dataclass(slots=True)
class Reading:
    """A page's result, with what wrappers are learned from."""

    result: PageResult
    document: Document | None = None
    """None if the page was skipped."""
    picks: list[Pick] = field(default_factory=list)
    """What the models chose, at any confidence."""
    mentions: list[Mention] = field(default_factory=list)
    event_page: float = 0.0
    """The page classifier's probability."""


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
    hints = options.hints
    headline, creation, mentions = read_facts(document, hints, options.models)
    marked = find_markup(document)
    found = find_events(document, mentions, options.models)
    useful = [pick for pick in found.picks if marked or pick.confidence >= options.min_confidence]
    events = [event for pick in useful for event in assemble(document, pick, hints, found.kind == "single")]
    events = reconcile(document, hints, marked, events, mentions, found.event_page)
    created = creation.beside({event.start[:10] for event in events if event.confidence >= options.min_confidence})
    events = finish(events, document, created, options)
    result = PageResult(kind=_kind(events, found.kind), events=events, title=headline, created=created)
    return Reading(result, document, found.picks, mentions, found.event_page)


def _kind(events: list[Event], classified: Kind) -> Kind:
    if len(events) > 1:
        return "multi"
    return "single" if events and (classified == "none" or events[0].method == "markup") else classified
