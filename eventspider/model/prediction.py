"""What the models make of a page, and the form in which that is kept."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np

from eventspider.items import Kind
from eventspider.model.arrays import Array
from eventspider.model.network import FIELDS, MODES
from eventspider.page.dates import Mention
from eventspider.page.layout import Span
from eventspider.records import Json, id_of


class SpanLogits(NamedTuple):
    """Every span of a page, with the page network's logits for it as [spans, MODES, FIELDS]."""

    starts: Array
    ends: Array
    logits: Array


NO_SPANS = SpanLogits(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, len(MODES), len(FIELDS)), np.float32))


class PredictedEvent(NamedTuple):
    title: Span
    date: Mention
    time: Mention | None
    venue: Span | None
    address: Span | None
    confidence: float


@dataclass(slots=True, eq=False)
class Prediction:
    kind: Kind = "none"
    event_page: float = 0.0
    """The probability that the page is about events."""
    events: list[PredictedEvent] = field(default_factory=list)
    """In page order, and at any confidence."""
    spans: SpanLogits = NO_SPANS


def pack_prediction(prediction: Prediction, mentions: list[Mention], today: date) -> Json:
    """Without its `spans`, which only teaching needs. `mentions` are the page's, as they were read `today`."""
    numbers = {id(mention): number for number, mention in enumerate(mentions)}
    events = [
        {
            "title": list(event.title),
            "date": numbers[id(event.date)],
            "time": event.time and numbers[id(event.time)],
            "venue": event.venue and list(event.venue),
            "address": event.address and list(event.address),
            "confidence": event.confidence,
        }
        for event in prediction.events
    ]
    dates = _dates_digest(mentions, today)
    return {"kind": prediction.kind, "event_page": prediction.event_page, "events": events, "dates": dates}


def unpack_prediction(packed: Json, mentions: list[Mention], today: date) -> Prediction | None:
    """For the same body and models. None if the models would see other dates `today`."""
    if packed["dates"] != _dates_digest(mentions, today):
        return None
    events = [
        PredictedEvent(
            title=Span(*event["title"]),
            date=mentions[event["date"]],
            time=None if event["time"] is None else mentions[event["time"]],
            venue=event["venue"] and Span(*event["venue"]),
            address=event["address"] and Span(*event["address"]),
            confidence=event["confidence"],
        )
        for event in packed["events"]
    ]
    return Prediction(packed["kind"], packed["event_page"], events)


def _dates_digest(mentions: list[Mention], today: date) -> str:
    """Of all that the day of the fetch changes in the models' features."""
    return id_of(
        *(f"{one.span.start} {one.day} {one.end_day} {one.day == today} {not one.running_on}" for one in mentions)
    )
