"""Running the models on a page. This is all that extraction sees of them, besides the category."""

from __future__ import annotations

import numpy as np

from eventspider.items import Kind
from eventspider.model.arrays import Array, sigmoid
from eventspider.model.bundle import run_model
from eventspider.model.features import PageFeatures, describe
from eventspider.model.network import DATE, EVENT_PAGE, FIELDS, PAGE_MODEL, PLACE, TIME, TITLE, network_inputs
from eventspider.model.prediction import NO_SPANS, PredictedEvent, Prediction, SpanLogits
from eventspider.model.ranking import STEPS, Drafts, Ranking, Step
from eventspider.model.table import Table
from eventspider.model.windows import Window, dated_windows, head_end, is_long
from eventspider.model.wording import load_wording
from eventspider.model.words import load_words
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Span

HOPELESS_PAGE = -4.5
"""The page network's logit below which the steps are not run."""
_EVENT_PAGE, _MULTIPLE = 0.5, 0.0
"""The classifiers' logits from which a page holds events, and several."""


def predict(document: Document, mentions: list[Mention], models: str | None) -> Prediction:
    if not is_long(document.layout):
        return _predict(score_page(document, mentions, models), models)
    windows = dated_windows(document.layout, mentions)
    return _merged([_predict_window(document, window, models) for window in windows])


def _predict_window(document: Document, window: Window, models: str | None) -> Prediction:
    """What lies in the window's core, with spans in the page's text.

    An event lies where its title does; or, as one title may stand over all the page's dates, where its date does.
    """
    found = _predict(score_page(document, window.mentions, models, window.layout), models)
    starts, ends, logits = found.spans
    shifts = window.shifts(starts)
    inside = (window.core.start <= starts + shifts) & (starts + shifts < window.core.end)
    kept = Prediction(found.kind, found.event_page)
    kept.spans = SpanLogits((starts + shifts)[inside], (ends + shifts)[inside], logits[inside])
    opening = head_end(document.layout)
    for title, date, time, venue, address, confidence in found.events:
        title, date = window.on_page(title), window.original(date)
        if window.core.start <= (date.span if title.start < opening else title).start < window.core.end:
            venue, address = venue and window.on_page(venue), address and window.on_page(address)
            kept.events.append(PredictedEvent(title, date, time and window.original(time), venue, address, confidence))
    return kept


def _merged(windows: list[Prediction]) -> Prediction:
    """A list if any window is one. Otherwise the page has one event, that of the surest window."""
    merged = Prediction(event_page=max((window.event_page for window in windows), default=0.0))
    merged.spans = SpanLogits(*map(np.concatenate, zip(NO_SPANS, *(window.spans for window in windows), strict=True)))
    events = [event for window in windows for event in window.events]
    if any(window.kind == "multi" and window.events for window in windows):
        merged.kind = "multi"
    elif events:
        merged.kind, events = "single", [max(events, key=lambda event: event.confidence)]
    merged.events = sorted(events, key=lambda event: event.title.start)
    return merged


def _predict(ranking: Ranking | None, models: str | None) -> Prediction:
    if not ranking:
        return Prediction()
    spans = SpanLogits(ranking.page.starts, ranking.page.ends, ranking.logits)
    if not worth_ranking(ranking.page, ranking.page_logits):
        return Prediction(spans=spans)
    for step in STEPS:
        take_step(ranking, step, models)
        if step.name == "event_page" and ranking.event_page < _EVENT_PAGE:
            break
    kind, drafts = decide(ranking)
    return Prediction(kind, float(sigmoid(np.array(ranking.event_page))), _events(ranking.page, drafts), spans)


def _events(page: PageFeatures, drafts: Drafts) -> list[PredictedEvent]:
    columns = (drafts.title, drafts.date, drafts.time, drafts.venue, drafts.address, drafts.confidence)
    return [
        PredictedEvent(
            title=_span(page, title),
            date=page.mention(date),
            time=page.mention(time) if time >= 0 else None,
            venue=_span(page, venue) if venue >= 0 else None,
            address=_span(page, address) if address >= 0 else None,
            confidence=confidence,
        )
        for title, date, time, venue, address, confidence in zip(*(column.tolist() for column in columns), strict=True)
    ]


def rank_spans(document: Document, mentions: list[Mention], models: str | None) -> dict[str, list[tuple[Span, float]]]:
    """For title, date, time and place: the spans that could be one, with the network's probabilities, best first."""
    if not (ranking := score_page(document, mentions, models)):
        return {}
    page, scores = ranking.page, ranking.scores
    allowed = {TITLE: page.is_text, DATE: page.days > 0, TIME: page.minutes >= 0, PLACE: page.is_text}
    return {
        name: [(_span(page, span), float(scores.probabilities[span, at])) for span in scores.shortlist(at, allowed[at])]
        for at, name in enumerate(FIELDS)
    }


def _span(page: PageFeatures, span: int) -> Span:
    return Span(int(page.starts[span]), int(page.ends[span]))


def score_page(
    document: Document, mentions: list[Mention], models: str | None, layout: Layout | None = None
) -> Ranking | None:
    """The page, or the part that `layout` holds, as the page network scores it, or None if it names no day."""
    if not any(mention.day for mention in mentions):
        return None
    page = describe(document, mentions, load_words(models), layout)
    logits, (page_logits,) = run_model(PAGE_MODEL, network_inputs(page), models)
    return Ranking(page, logits, page_logits, load_wording(models))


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
