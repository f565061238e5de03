"""Running the models on a page. This is all that extraction sees of them, besides the category."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from eventspider.items import Kind
from eventspider.model.arrays import Array, sigmoid
from eventspider.model.bundle import run_model
from eventspider.model.features import PageFeatures, describe
from eventspider.model.network import DATE, EVENT_PAGE, FIELDS, PAGE_MODEL, PLACE, TIME, TITLE, network_inputs
from eventspider.model.ranking import STEPS, Drafts, Ranking, Step
from eventspider.model.table import Table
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
        titles=[_span(page, span) for span in drafts.title.tolist()],
        dates=[page.mention(span) for span in drafts.date.tolist()],
        times=[page.mention(span) if span >= 0 else None for span in drafts.time.tolist()],
        venues=[_span(page, span) if span >= 0 else None for span in drafts.venue.tolist()],
        addresses=[_span(page, span) if span >= 0 else None for span in drafts.address.tolist()],
        confidences=drafts.confidence.tolist(),
    )


def rank_spans(document: Document, mentions: list[Mention], models: str | None) -> dict[str, list[tuple[Span, float]]]:
    """For title, date, time and place: the spans that could be one, with the network's probabilities, best first."""
    if not (ranking := score_page(document, mentions, models)):
        return {}
    take_step(ranking, STEPS[0], models)
    page, scores = ranking.page, ranking.scores
    allowed = {TITLE: page.is_text, DATE: page.days > 0, TIME: page.minutes >= 0, PLACE: page.is_text}
    return {
        name: [(_span(page, span), float(scores.probabilities[span, at])) for span in scores.shortlist(at, allowed[at])]
        for at, name in enumerate(FIELDS)
    }


def span_chances(document: Document, mentions: list[Mention], models: str | None) -> tuple[list[Span], Array]:
    """Every span, and the page network's probabilities for it as [spans, modes, FIELDS]."""
    if not (ranking := score_page(document, mentions, models)):
        return [], np.zeros((0, 2, len(FIELDS)))
    return list(map(Span, ranking.page.starts.tolist(), ranking.page.ends.tolist())), sigmoid(ranking.logits)


def _span(page: PageFeatures, span: int) -> Span:
    return Span(int(page.starts[span]), int(page.ends[span]))


def score_page(document: Document, mentions: list[Mention], models: str | None) -> Ranking | None:
    """The page as the page network scores it, or None if it names no day."""
    if not any(mention.day for mention in mentions):
        return None
    page = describe(document, mentions, load_words(models))
    logits, (page_logits,) = run_model(PAGE_MODEL, network_inputs(page), models)
    return Ranking(page, logits, page_logits)


def take_step(ranking: Ranking, step: Step, models: str | None) -> None:
    step.choose(ranking, score_options(step, step.propose(ranking), models))


def score_options(step: Step, features: Table, models: str | None = None) -> Array:
    """The logit that the step's model gives each row."""
    (logits,) = run_model(step.name, {"x": features}, models)
    return logits.ravel()


def worth_ranking(page: PageFeatures, page_logits: Array) -> bool:
    return bool(page_logits[EVENT_PAGE] > HOPELESS_PAGE and page.is_text.any())


def decide(ranking: Ranking) -> tuple[Kind, Drafts]:
    """The page's kind, and the drafts that go with it."""
    drafts = ranking.drafts
    if ranking.event_page < _EVENT_PAGE:
        return "none", drafts.take(np.arange(0))
    if ranking.multiple < _MULTIPLE:
        return "single", drafts.take(np.array([drafts.confidence.argmax()]))
    if not ranking.scores.is_list:
        return "multi", drafts.take(drafts.title == drafts.title[drafts.confidence.argmax()])
    return "multi", drafts
