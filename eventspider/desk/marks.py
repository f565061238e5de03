"""What is marked in the copy of a page: the texts that its events were read from, and those that can be clicked."""

from __future__ import annotations

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from eventspider.extraction.parsed import ParsedPage
from eventspider.formats.page_copy import Mark
from eventspider.items import Event
from eventspider.page.layout import Layout, Span
from eventspider.site.examples import ExampleEvent
from eventspider.site.teaching.search import PageSearch
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.induce.readings import distance, nearest_pairs
from eventspider.text.normalize import words


def as_shown(event: Event) -> ExampleEvent:
    """The values that a page may show of the event."""
    time = dt.time.fromisoformat(event.start_time) if event.start_time else None
    town = event.location.city if event.location else None
    return ExampleEvent(event.title, event.first_day, time, event.place_name or town)


def event_marks(page: ParsedPage, events: Iterable[ExampleEvent]) -> list[Mark]:
    """Where the page shows each event's title, date, time and place. They are searched for, as markup has no spans."""
    layout, mentions = page.document.layout, page.facts.mentions
    search, columns = PageSearch(layout, mentions), PageColumns(layout, mentions)
    names: dict[Span, set[str]] = defaultdict(set)
    for event in events:
        for name, span in _spans(event, search, columns):
            names[span].add(name)
    return [Mark(span, {"class": " ".join(sorted(own))}) for span, own in names.items()]


def clickable_marks(page: ParsedPage) -> list[Mark]:
    """Every date and time, with what it was read as, and then every text."""
    marks = []
    for mention in page.facts.mentions:
        day = {"data-day": mention.day.isoformat()} if mention.day else {}
        time = {"data-time": mention.time.isoformat("minutes")} if mention.time is not None else {}
        marks.append(Mark(mention.span, day | time))
    blocks = page.document.layout.blocks
    return marks + [Mark(Span(block.start, block.end), {"data-block": str(at)}) for at, block in enumerate(blocks)]


def _spans(event: ExampleEvent, search: PageSearch, page: PageColumns) -> Iterator[tuple[str, Span]]:
    """The title and date that stand nearest to each other, and the time and place that are nearest to those."""
    titles, dates = _occurrences(event.title, search, page.layout), search.days(event.day)
    timed = [at for at in dates if event.time is not None and page.mentions[at].time == event.time]
    found = {"title": titles[-1:], "date": [page.mentions[at].span for at in (timed or dates)[:1]]}
    for title, date in nearest_pairs(page, titles, timed or dates):
        found = {"title": [title], "date": [page.mentions[date].span]}
        break
    anchors = [span for spans in found.values() for span in spans]
    found["time"] = [page.mentions[at].span for at in search.times(event.time)] if event.time is not None else []
    found["place"] = _occurrences(event.place, search, page.layout) if event.place else []
    for name, spans in found.items():
        if spans:
            yield name, min(spans, key=partial(_distance_from, page, anchors))


def _occurrences(text: str, search: PageSearch, layout: Layout) -> list[Span]:
    """Those in the page's body with the very text, or else with its words, or else any with its letters."""
    found = search.find(text)
    shown = {span: layout.read(span) for span in found if span.start >= layout.body_start}
    verbatim = [span for span in shown if shown[span] == text]
    return verbatim or [span for span in shown if words(shown[span]) == words(text)] or found


def _distance_from(page: PageColumns, anchors: list[Span], span: Span) -> float:
    return sum(distance(page, anchor.start, span.start) for anchor in anchors)
