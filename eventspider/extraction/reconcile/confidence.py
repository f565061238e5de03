"""How likely a marked event is to be wholly right, from what the page and the models say to it."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp

from eventspider.extraction.reconcile.claims import Claim, place_name
from eventspider.extraction.reconcile.twins import BELIEVED
from eventspider.extraction.reconcile.visible import alike, squash
from eventspider.items import Event

WEIGHTS = {
    "bias": -4.4,
    "title shown": 1.1,
    "day shown": 2.2,
    "only other events' days shown": -1.6,
    "headline": 1.0,
    "in a sidebar": -2.5,
    "place": 1.2,
    "event page": 0.8,
    "page about something else": -2.0,
    "models agree": 0.5,
    "same title": 1.2,
    "models disagree": -2.0,
    "empty page": 3.0,
    "recipe": -4.0,
}
"""Log-odds for each piece of `evidence`. Common ones follow a logistic fit over sites; rare ones are set by rule."""

_NO_EVENT_PAGE = 0.2
_MOST_COMPARED = 50


@dataclass(frozen=True, slots=True)
class Context:
    """What holds for all of a page's marked events."""

    is_empty: bool
    event_page: float
    unmarked: list[Event]
    """The models' events that no markup covers."""
    shows_any_day: bool


def rate(claim: Claim, context: Context) -> float:
    """Call this before the claim is merged with its twin."""
    score = sum(WEIGHTS[name] * value for name, value in evidence(claim, context).items())
    return round(1 / (1 + exp(-score)), 3)


def evidence(claim: Claim, context: Context) -> dict[str, float]:
    event, twin, is_empty = claim.event, claim.twin, context.is_empty
    day_shown = claim.day_shown or twin is not None
    return {
        "bias": 1,
        "title shown": bool(claim.title_at or twin),
        "day shown": day_shown,
        "only other events' days shown": context.shows_any_day and not day_shown,
        "headline": claim.is_headline,
        "in a sidebar": claim.is_aside,
        "place": bool(event.location and (place_name(event.location) or event.location.online)),
        "event page": context.event_page,
        "page about something else": context.event_page < _NO_EVENT_PAGE and not (claim.is_headline or is_empty),
        "models agree": twin.confidence if twin else 0,
        "same title": bool(twin and squash(twin.title) == squash(event.title)),
        "models disagree": not day_shown and _has_rival(claim, context),
        "empty page": is_empty,
        "recipe": "FoodEvent" in claim.marked.types and not (claim.marked.location or claim.time_shown),
    }


def _has_rival(claim: Claim, context: Context) -> bool:
    """Whether the models read this event on another day."""
    rivals = (other for other in context.unmarked[:_MOST_COMPARED] if other.confidence >= BELIEVED)
    return any(claim.is_headline or alike(claim.event.title, other.title) for other in rivals)
