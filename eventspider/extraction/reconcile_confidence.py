"""How likely a marked event is to be wholly right, from what the page and the models say to it."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp

from eventspider.extraction.reconcile_claims import Claim, place_name
from eventspider.extraction.reconcile_page import alike
from eventspider.extraction.reconcile_twins import BELIEVED
from eventspider.items import Event
from eventspider.page.document import Document

WEIGHTS = {
    "bias": -4.0,
    "title shown": 1.0,
    "day shown": 1.5,
    "time shown": 0.5,
    "headline": 0.5,
    "place": 1.0,
    "place shown": 0.5,
    "event page": 1.5,
    "models agree": 1.0,
    "models disagree": -2.0,
    "empty page": 3.0,
    "recipe": -4.0,
}
"""Log-odds for each piece of `evidence`."""

_EMPTY_PAGE_CHARACTERS = 60
_MOST_COMPARED = 50


@dataclass(frozen=True, slots=True)
class Context:
    """What holds for all of a page's marked events."""

    document: Document
    event_page: float
    unmarked: list[Event]
    """The models' events that no markup covers."""


def rate(claim: Claim, context: Context) -> float:
    """Call this before the claim is merged with its twin."""
    score = sum(WEIGHTS[name] * value for name, value in evidence(claim, context).items())
    return round(1 / (1 + exp(-score)), 3)


def evidence(claim: Claim, context: Context) -> dict[str, float]:
    event, twin, layout = claim.event, claim.twin, context.document.layout
    has_place = bool(place_name(event.location) or (twin and place_name(twin.location)))
    rivals = (other for other in context.unmarked[:_MOST_COMPARED] if other.confidence >= BELIEVED)
    return {
        "bias": 1,
        "title shown": bool(claim.title_at or twin),
        "day shown": bool(claim.day_shown or twin),
        "time shown": claim.time_shown,
        "headline": claim.is_headline,
        "place": has_place or bool(event.location and event.location.online),
        "place shown": claim.place_shown,
        "event page": context.event_page,
        "models agree": twin.confidence if twin else 0,
        "models disagree": not (twin or claim.day_shown)
        and any(claim.is_headline or alike(event.title, other.title) for other in rivals),
        "empty page": len(layout.text) - layout.body_start < _EMPTY_PAGE_CHARACTERS,
        "recipe": "FoodEvent" in claim.marked.types and not (claim.marked.location or claim.time_shown),
    }
