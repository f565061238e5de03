"""Candidates from the spans that the models choose."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from eventspider.extraction.candidate import NEARBY_CHARACTERS, EventCandidate, Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.model.prediction import PredictedEvent, Prediction
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node

_CREDIBLE = 0.1
"""The confidence from which a title ends its neighbour's row."""
_ROW_BLOCKS = 60
_PROSE_CHARACTERS = 600


def model_candidates(page: ParsedPage) -> list[EventCandidate]:
    """In page order, and at any confidence. They are built once for a page, so callers copy those that they change."""
    return list(page.document.shared(_candidates, page.prediction))


def _candidates(document: Document, prediction: Prediction) -> list[EventCandidate]:
    layout = document.layout
    scoped = zip(prediction.events, _scopes(layout, prediction), strict=True)
    return [_candidate(layout, event, scope, prediction.kind == "single") for event, scope in scoped]


def _candidate(layout: Layout, event: PredictedEvent, scope: Node, is_detail_page: bool) -> EventCandidate:
    title, date, time, venue, address, confidence = event
    place = address or venue
    holder = layout.node_at(title.start)
    excerpt = Excerpt(
        date=date,
        time=time,
        venue=venue and layout.read(venue),
        address=address and layout.read(address),
        nearby=layout.text[place.end : place.end + NEARBY_CHARACTERS] if place else "",
        scope=scope.element,
        title_element=holder.element if holder.parent else None,
        is_detail_page=is_detail_page,
    )
    spans = {"title": title, "date": date.span, "time": time.span if time else None, "venue": venue, "address": address}
    return EventCandidate(
        method="model" if excerpt.is_detail_page else "pattern",
        title=layout.read(title),
        start=excerpt.start,
        confidence=round(confidence, 3),
        spans={name: span for name, span in spans.items() if span},
        excerpt=excerpt,
    )


def _scopes(layout: Layout, prediction: Prediction) -> list[Node]:
    """For each event, the element that holds it alone."""
    titles = [layout.block_at(event.title.start) for event in prediction.events]
    if prediction.kind == "single":
        return [_main_content(layout, titles[0], layout.block_at(prediction.events[0].date.span.start))]
    rated = zip(titles, prediction.events, strict=True)
    credible = sorted({title for title, event in rated if event.confidence > _CREDIBLE})
    return [row_of(layout, title, credible) for title in titles]


def row_of(layout: Layout, title: int, titles: list[int]) -> Node:
    """The widest element round the block `title` that holds none of the other `titles`."""
    before, after = bisect_left(titles, title), bisect_right(titles, title)
    previous = titles[before - 1] if before else -1
    following = titles[after] if after < len(titles) else len(layout.blocks)
    node = layout.blocks[title].node
    while (outer := node.parent) and previous < outer.first and outer.last <= min(following, outer.first + _ROW_BLOCKS):
        node = outer
    return node


def _main_content(layout: Layout, title: int, date: int) -> Node:
    """The nearest element round title and date that is an <article> or <main>, or has some prose in it."""
    node = layout.blocks[title if layout.blocks[title].node.parent else date].node
    while node.parent:
        start, end = layout.span_of(node)
        if node.first <= date < node.last and (node.tag in ("article", "main") or end - start > _PROSE_CHARACTERS):
            break
        node = node.parent
    return node
