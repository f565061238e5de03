"""Running the models on a page. This is all that extraction sees of them, besides the category."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from eventspider.items import Kind
from eventspider.model.arrays import sigmoid
from eventspider.model.features import Candidates, describe
from eventspider.model.network import DATE, EVENT_PAGE, NETWORK_FILE, PLACE, TIME, TITLE, network_inputs
from eventspider.model.ranking import STEPS, Drafts, Ranking, Step
from eventspider.model.runtime import Array, run
from eventspider.model.words import load_words
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Span

HOPELESS_PAGE = -4.5
"""The page network's logit below which the steps are not run."""
_EVENT_PAGE, _MULTIPLE = 0.5, 0.0
"""The classifiers' logits from which a page holds events, and several."""


@dataclass(slots=True)
class Prediction:
    """What the models make of a page. Each list has an entry for each event, in page order and at any confidence."""

    kind: Kind = "none"
    event_page: float = 0.0
    """The probability that the page is about events."""
    titles: list[Span] = field(default_factory=list)
    dates: list[Mention] = field(default_factory=list)
    times: list[Mention | None] = field(default_factory=list)
    venues: list[Span | None] = field(default_factory=list)
    addresses: list[Span | None] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list)


def predict(document: Document, mentions: list[Mention], models: str | None) -> Prediction:
    ranking = score_page(document, mentions, models)
    if not ranking or not worth_ranking(ranking.page, ranking.page_logits):
        return Prediction()
    for step in STEPS:
        take_step(ranking, step, models)
    kind, drafts = decide(ranking)
    page = ranking.page
    return Prediction(
        kind=kind,
        event_page=float(sigmoid(np.array(ranking.event_page))),
        titles=[_span(page, piece) for piece in drafts.title.tolist()],
        dates=[page.mention(piece) for piece in drafts.date.tolist()],
        times=[page.mention(piece) if piece >= 0 else None for piece in drafts.time.tolist()],
        venues=[_span(page, piece) if piece >= 0 else None for piece in drafts.venue.tolist()],
        addresses=[_span(page, piece) if piece >= 0 else None for piece in drafts.address.tolist()],
        confidences=drafts.confidence.tolist(),
    )


def rank_spans(document: Document, mentions: list[Mention], models: str | None) -> dict[str, list[tuple[Span, float]]]:
    """For title, date, time and place: the spans that could be one, with the page network's chances, best first."""
    if not (ranking := score_page(document, mentions, models)):
        return {}
    take_step(ranking, STEPS[0], models)
    page, scored = ranking.page, ranking.scored
    fields = {
        "title": (TITLE, page.wording),
        "date": (DATE, page.days > 0),
        "time": (TIME, page.minutes >= 0),
        "place": (PLACE, page.wording),
    }
    return {
        name: [(_span(page, piece), float(scored.chances[piece, at])) for piece in scored.likely(at, 0, 0, allowed)]
        for name, (at, allowed) in fields.items()
    }


def _span(page: Candidates, piece: int) -> Span:
    return Span(int(page.starts[piece]), int(page.ends[piece]))


def score_page(document: Document, mentions: list[Mention], models: str | None) -> Ranking | None:
    """The page as the page network scores it, or None if it names no day."""
    if not any(mention.day for mention in mentions):
        return None
    page = describe(document, mentions, load_words(models))
    logits, (page_logits,) = run(NETWORK_FILE, network_inputs(page), models)
    return Ranking(page, logits, page_logits)


def take_step(ranking: Ranking, step: Step, models: str | None) -> None:
    step.choose(ranking, run(f"{step.name}.onnx", {"x": step.propose(ranking)}, models)[0][:, 0])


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
