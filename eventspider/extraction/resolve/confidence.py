"""The confidence of a page's candidates once its markup and its text have been compared."""

from __future__ import annotations

from collections import defaultdict
from math import exp

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.resolve.twins import BELIEVED, Twins
from eventspider.text.iso import Moment
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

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
"""Log-odds for a marked event's evidence. Common ones follow a logistic fit over sites; rare ones are set by rule."""

_NO_EVENT_PAGE = 0.2
_MOST_RIVALS, _MOST_TITLES = 50, 100
_UNMARKED_ROW = 0.5
"""What is left of an unmarked row's confidence in a list whose other rows are marked."""


def score(marked: list[EventCandidate], twins: Twins, unmarked: list[EventCandidate], event_page: float) -> None:
    """Set the confidence of the marked candidates, and lower that of the others where markup casts doubt on them."""
    shows_any_day = any(candidate.support.day_shown for candidate in marked)
    rivals = [other for other in unmarked[:_MOST_RIVALS] if other.confidence >= BELIEVED]
    for candidate in marked:
        evidence = _evidence(candidate, twins.get(candidate), rivals, event_page, shows_any_day)
        log_odds = sum(WEIGHTS[name] * value for name, value in evidence.items())
        candidate.confidence = round(1 / (1 + exp(-log_odds)), 3)
    _discount(unmarked, marked, twins)


def _evidence(
    marked: EventCandidate,
    twin: EventCandidate | None,
    rivals: list[EventCandidate],
    event_page: float,
    shows_any_day: bool,
) -> dict[str, float]:
    support = marked.support
    day_shown = support.day_shown or twin is not None
    is_on_other_day = not day_shown and any(support.is_headline or alike(marked.title, one.title) for one in rivals)
    return {
        "bias": 1,
        "title shown": support.title_shown or twin is not None,
        "day shown": day_shown,
        "only other events' days shown": shows_any_day and not day_shown,
        "headline": support.is_headline,
        "in a sidebar": support.is_aside,
        "place": bool(marked.place or (marked.location and marked.location.online)),
        "event page": event_page,
        "page about something else": event_page < _NO_EVENT_PAGE and not (support.is_headline or support.page_is_empty),
        "models agree": twin.confidence if twin else 0,
        "same title": twin is not None and letters(twin.title) == letters(marked.title),
        "models disagree": is_on_other_day,
        "empty page": support.page_is_empty,
        "recipe": support.may_be_recipe,
    }


def _discount(unmarked: list[EventCandidate], marked: list[EventCandidate], twins: Twins) -> None:
    believed_twins = sum(twin.confidence >= BELIEVED for twin in twins.values())
    is_mostly_marked = believed_twins >= max(2, sum(other.confidence >= BELIEVED for other in unmarked))
    main = _own_event(marked)
    titles: dict[Moment, list[str]] = defaultdict(list)
    for candidate in twins:
        titles[candidate.start].append(letters(candidate.title))
    for candidate in unmarked:
        if candidate.method == "taught":
            continue
        own = letters(candidate.title)
        is_repeat = any(own in other or other in own for other in titles[candidate.start][:_MOST_TITLES])
        if is_repeat or (main and not alike(candidate.title, main.title)):
            candidate.confidence = 0
        elif is_mostly_marked:
            candidate.confidence *= _UNMARKED_ROW


def _own_event(marked: list[EventCandidate]) -> EventCandidate | None:
    """The one-day event whose own page this is. A longer one's page may list its parts."""
    if not all(candidate.support.is_headline and candidate.support.day_shown for candidate in marked):
        return None
    main = marked[0]
    return None if main.end and main.end.day > main.start.day else main
