"""A user's own crawl as labelled pages: its markup says what each page holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import read
from eventspider.extraction.resolve import without_sidebars
from eventspider.extraction.sources.markup import markup_candidates
from eventspider.extraction.sources.markup.visible import VisiblePage
from eventspider.saved import read_pages
from eventspider.training.data.records import Record, with_defaults


def label_crawl(paths: Iterable[str]) -> Iterator[Record]:
    """A page without markup counts as holding no event only if the bundled models agree."""
    for saved in read_pages(paths):
        reading = read(RawResponse(saved.body, saved.url, saved.fetched_at, saved.content_type), Context())
        if reading.page is None:
            continue
        events = labels_from_markup(reading.page)
        if events or reading.result.kind == "none":
            record = {
                "html": reading.page.document.html,
                "url": saved.address,
                "url_exact": saved.url is not None,
                "fetched_at": reading.page.document.fetched_at.isoformat(),
                "labelled_by": "markup",
                "events": events,
                "complete": len(events) < 2,
            }
            yield with_defaults(record)


def labels_from_markup(page: ParsedPage) -> list[Record]:
    """The marked events whose title and day the page shows. They may be only part of a list."""
    visible = VisiblePage(page.document, page.facts.mentions)
    marked = without_sidebars(markup_candidates(page, visible), page.document.url)
    shown = [candidate for candidate in marked if candidate.support.title_shown and candidate.support.day_shown]
    shown.sort(key=lambda candidate: candidate.spans["title"])
    return [_label(candidate, page, visible) for candidate in shown]


def _label(marked: EventCandidate, page: ParsedPage, visible: VisiblePage) -> Record:
    layout, start, end, place = page.document.layout, marked.start, marked.end, marked.location
    names = filter(None, (place.name, place.address) if place else ())
    return {
        "title": layout.read(marked.spans["title"]),
        "date": start.day.isoformat(),
        "time": f"{start.time:%H:%M}" if start.time and marked.support.time_shown else None,
        "end_date": end.day.isoformat() if end and end.day > start.day else None,
        "cancelled": marked.status != "scheduled",
        "places": [layout.read(spans[0]) for name in names if (spans := visible.find(name))],
        "city": place.city if place else None,
    }
