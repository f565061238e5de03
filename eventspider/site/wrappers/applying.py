"""Reading a page by a wrapper, without the networks if its rules find everything."""

from __future__ import annotations

from collections.abc import Callable

from eventspider.extraction.assemble import build_events, finish
from eventspider.extraction.options import Options
from eventspider.extraction.picks import Pick
from eventspider.extraction.reconcile import reconcile_excerpt
from eventspider.items import Event, PageResult
from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.page.hints import Hints
from eventspider.page.markup import find_markup
from eventspider.site.wrappers.matching import Entry, Match, match
from eventspider.site.wrappers.wrapper import Wrapper


def apply(wrapper: Wrapper, document: Document, options: Options, picks: Callable[[], list[Pick]]) -> PageResult | None:
    """None if the page does not fit or its markup disagrees. `picks` runs the models, to fill a gap."""
    hints = options.hints
    if (found := match(wrapper, document, hints)) is None:
        return None
    if found.has_gaps:
        found.fill(picks())
    events = [event for entry in found.entries for event in _events(entry, found, hints)]
    if events and (marked := find_markup(document)):
        events = reconcile_excerpt(document, hints, marked, events, *found.excerpt())
    if not (events := finish(events, document, found.created, options)):
        return None
    kind = "multi" if len(events) > 1 else wrapper.kind
    return PageResult(kind=kind, events=events, title=find_headline(document), created=found.created)


def _events(entry: Entry, found: Match, hints: Hints) -> list[Event]:
    events = build_events(
        found.document, hints, title=entry.title.line, date=entry.date, time=entry.time,
        venue=entry.venue, address=entry.address, nearby=entry.nearby, scope=entry.scope,
        title_element=None if entry.title.in_head else entry.title.element, single=found.wrapper.kind == "single",
    )  # fmt: skip
    for event in events:
        event.method, event.confidence = "wrapper", entry.confidence
    return events
