"""The confidence of marked events, once they have been compared with the page's text."""

from __future__ import annotations

from math import exp

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.resolve.twins import BELIEVED, Twins
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

WEIGHTS = {
    "bias": -4.5,
    "title shown": 1.1,
    "day shown": 2.2,
    "only its other days shown": -1.6,
    "row of a confirmed list": 1.0,
    "headline": 0.8,
    "in a sidebar": -4.2,
    "place": 1.4,
    "event page": 0.8,
    "page about something else": -2.0,
    "models agree": 0.9,
    "same title": 1.4,
    "models disagree": -2.0,
    "models choose another day": -1.3,
    "empty page": -0.5,
    "recipe": -4.0,
}
"""Log-odds for a marked event's evidence. Common ones follow a logistic fit over sites; rare ones are set by rule."""
EMBEDDED_CONFIDENCE = 0.8
"""Not calibrated: the scripts of the labelled pages are emptied."""

_NO_EVENT_PAGE = 0.2
_MOST_RIVALS = 50


def score(marked: list[EventCandidate], twins: Twins, unmarked: list[EventCandidate], event_page: float) -> None:
    """Give each marked candidate the chance that its title, day and place are all right."""
    shown_titles = {letters(candidate.title) for candidate in marked if candidate.support.day_shown}
    rivals = [other for other in unmarked[:_MOST_RIVALS] if other.confidence >= BELIEVED]
    for candidate in marked:
        evidence = _evidence(candidate, twins.get(candidate), rivals, event_page, shown_titles)
        log_odds = sum(WEIGHTS[name] * value for name, value in evidence.items())
        candidate.confidence = round(1 / (1 + exp(-log_odds)), 3)
        if _is_trusted_unseen(candidate, evidence):
            candidate.confidence = max(candidate.confidence, EMBEDDED_CONFIDENCE)


def _is_trusted_unseen(marked: EventCandidate, evidence: dict[str, float]) -> bool:
    """Whether scripts may yet show it, and the page at worst says nothing of it."""
    is_contradicted = marked.support.is_headline and evidence.get("models disagree")
    return marked.support.may_await_scripts and not marked.support.is_aside and not is_contradicted


def _evidence(
    marked: EventCandidate,
    twin: EventCandidate | None,
    rivals: list[EventCandidate],
    event_page: float,
    shown_titles: set[str],
) -> dict[str, float]:
    """`shown_titles`: those of the marked events whose day the page shows, as `letters`."""
    support = marked.support
    if support.page_is_empty and twin is None:
        return {"empty page": 1, "place": marked.has_place, "recipe": support.may_be_recipe}
    day_shown = support.day_shown or twin is not None
    has_shown_days = letters(marked.title) in shown_titles
    is_listed = support.title_shown and len(shown_titles) > 1
    own_rivals = [one for one in rivals if twin is None and (support.is_headline or alike(marked.title, one.title))]
    return {
        "bias": 1,
        "title shown": support.title_shown or twin is not None,
        "day shown": day_shown,
        "only its other days shown": not day_shown and has_shown_days,
        "row of a confirmed list": is_listed and not (day_shown or has_shown_days),
        "headline": support.is_headline,
        "in a sidebar": support.is_aside,
        "place": marked.has_place,
        "event page": event_page,
        "page about something else": event_page < _NO_EVENT_PAGE and not support.is_headline,
        "models agree": twin.confidence if twin else 0,
        "same title": twin is not None and letters(twin.title) == letters(marked.title),
        "models disagree": bool(own_rivals) and not day_shown,
        "models choose another day": max((one.confidence for one in own_rivals if one.method == "model"), default=0),
        "recipe": support.may_be_recipe,
    }
