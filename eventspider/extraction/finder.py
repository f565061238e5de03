"""Running the models on a page."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

import numpy as np

from eventspider.extraction.picks import Pick
from eventspider.items import Kind
from eventspider.model.predict import predict
from eventspider.model.runtime import Array
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node

_ROW_BLOCKS = 60
_PROSE_CHARACTERS = 600


@dataclass(slots=True)
class Found:
    kind: Kind = "none"
    event_page: float = 0.0
    """The probability that the page is about events."""
    picks: list[Pick] = field(default_factory=list)
    """At any confidence."""


def find_events(document: Document, mentions: list[Mention], models: str | None) -> Found:
    found = predict(document, mentions, models)
    layout = document.layout
    scopes = _scopes(
        layout,
        [layout.block_at(s.start) for s in found.titles],
        [layout.block_at(m.span.start) for m in found.dates],
        np.array(found.confidences, np.float32) > 0.1,
        found.kind == "single",
    )
    parts = zip(
        scopes, found.titles, found.dates, found.times, found.venues, found.addresses, found.confidences, strict=True
    )
    return Found(
        found.kind,
        found.event_page,
        [
            Pick(title=t, date=d, time=c, venue=v, address=a, scope=s, confidence=round(p, 3))
            for s, t, d, c, v, a, p in parts
        ],
    )


def _scopes(layout: Layout, titles: list[int], dates: list[int], credible: Array, single: bool) -> list[Node]:
    """For each title, the widest element that holds no other event's title."""
    if single:
        return [_main_content(layout, title, date) for title, date in zip(titles, dates, strict=True)]
    others = np.unique(np.array(titles)[credible]).tolist() if titles else []
    scopes = []
    for title in titles:
        before, after = bisect_left(others, title), bisect_right(others, title)
        low = others[before - 1] if before else -1
        high = others[after] if after < len(others) else len(layout.blocks)
        node = layout.blocks[title].node
        while (
            node.parent
            and low < node.parent.first
            and node.parent.last <= high
            and node.parent.last - node.parent.first <= _ROW_BLOCKS
        ):
            node = node.parent
        scopes.append(node)
    return scopes


def _main_content(layout: Layout, title: int, date: int) -> Node:
    """The nearest element round title and date that is an <article> or <main>, or has some prose in it."""
    node = layout.blocks[title if layout.blocks[title].node.parent else date].node
    while node.parent:
        start, end = layout.span_of(node)
        if node.first <= date < node.last and (node.tag in ("article", "main") or end - start > _PROSE_CHARACTERS):
            break
        node = node.parent
    return node
