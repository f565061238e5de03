"""Running the models on a page."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

import numpy as np

from eventspider.extraction.arrays import sigmoid
from eventspider.extraction.features import Candidates, describe
from eventspider.extraction.network import EVENT_PAGE, NETWORK_FILE, network_inputs
from eventspider.extraction.picks import Pick
from eventspider.extraction.ranking import STEPS, Drafts, Ranking, Step
from eventspider.extraction.runtime import Array, run
from eventspider.extraction.words import load_words
from eventspider.items import Kind
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node, Span

HOPELESS_PAGE = -4.5
"""The page network's logit below which the steps are not run."""
_EVENT_PAGE, _MULTIPLE = 0.5, 0.0
"""The classifiers' logits from which a page holds events, and several."""
_ROW_BLOCKS = 60
_PROSE_CHARACTERS = 600


@dataclass(slots=True)
class Found:
    kind: Kind = "none"
    event_page: float = 0.0
    """The probability that the page is about events."""
    picks: list[Pick] = field(default_factory=list)
    """At any confidence."""


def score_page(document: Document, mentions: list[Mention], models: str | None) -> Ranking | None:
    """The page as the page network scores it, or None if it names no day."""
    if not any(mention.day for mention in mentions):
        return None
    page = describe(document, mentions, load_words(models))
    logits, (page_logits,) = run(NETWORK_FILE, network_inputs(page), models)
    return Ranking(page, logits, page_logits)


def take_step(ranking: Ranking, step: Step, models: str | None) -> None:
    step.choose(ranking, run(f"{step.name}.onnx", {"x": step.propose(ranking)}, models)[0][:, 0])


def find_events(document: Document, mentions: list[Mention], models: str | None) -> Found:
    ranking = score_page(document, mentions, models)
    if not ranking or not worth_ranking(ranking.page, ranking.page_logits):
        return Found()
    for step in STEPS:
        take_step(ranking, step, models)
    kind, drafts = decide(ranking)
    return Found(kind, float(sigmoid(np.array(ranking.event_page))), _picks(document.layout, ranking, drafts))


def worth_ranking(page: Candidates, page_logits: Array) -> bool:
    return bool(page_logits[EVENT_PAGE] > HOPELESS_PAGE and page.wording.any())


def decide(ranking: Ranking) -> tuple[Kind, Drafts]:
    """The page's kind, and the drafts that go with it."""
    drafts = ranking.drafts
    if ranking.event_page < _EVENT_PAGE:
        return "none", drafts.take(np.arange(0))
    if ranking.multiple < _MULTIPLE:
        return "single", drafts.take(np.array([drafts.confidence.argmax()]))
    if not ranking.scored.listing:
        return "multi", drafts.take(drafts.title == drafts.title[drafts.confidence.argmax()])
    return "multi", drafts


def _picks(layout: Layout, ranking: Ranking, drafts: Drafts) -> list[Pick]:
    page = ranking.page

    def span(piece: int) -> Span | None:
        return Span(int(page.starts[piece]), int(page.ends[piece])) if piece >= 0 else None

    scopes = _scopes(
        layout,
        page.block[drafts.title].tolist(),
        page.block[drafts.date].tolist(),
        drafts.confidence > 0.1,
        ranking.multiple < _MULTIPLE,
    )
    parts = (drafts.title, drafts.date, drafts.time, drafts.venue, drafts.address, drafts.confidence)
    columns = [part.tolist() for part in parts]
    return [
        Pick(
            title=Span(int(page.starts[title]), int(page.ends[title])), date=page.mention(date),
            time=page.mention(time) if time >= 0 else None, venue=span(venue), address=span(address), scope=scope,
            confidence=round(confidence, 3),
        )
        for scope, title, date, time, venue, address, confidence in zip(scopes, *columns, strict=True)
    ]  # fmt: skip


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
