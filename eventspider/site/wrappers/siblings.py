"""A taught wrapper on the other pages of its template.

Rules from one page can be wrong on the next. So there they only correct the kinds of mistake that the models made on
the taught page, and the models keep the fields that they had right.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TypeAlias

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.model import model_candidates
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike
from eventspider.text.titles import page_title_parts

Mistakes: TypeAlias = dict[str, str]
"""The fields that the models had wrong, and the mistakes below. For "venue", the value is the place that they gave."""

REJECTED = "rejected"
"""They saw no events on the page."""
MISSED = "missed"
"""They did not find the example."""
SURPLUS = "surplus"
"""They were sure of events that are none."""
UNNAMED = "unnamed"
"""The page does not name the example's place."""

_NO_EVENT_PAGE = 0.15
_SURE = 0.6
_KEPT = 0.8
"""The share of the models' sure events that rules must give too."""


def models_mistakes(example: EventCandidate, taught: list[EventCandidate], page: ParsedPage) -> Mistakes:
    """On the taught page, whose events are now `taught`."""
    mistakes = _wrong_fields(example, taught, page)
    if not _shows(page, _place(example)):
        mistakes[UNNAMED] = ""
    return mistakes


def _wrong_fields(example: EventCandidate, taught: list[EventCandidate], page: ParsedPage) -> Mistakes:
    modelled = _modelled(page)
    twin = max(modelled, key=lambda one: _likeness(one, example), default=None)
    if twin is None or (len(taught) > 1 and _likeness(twin, example)[0] < 2):
        return dict.fromkeys((MISSED, REJECTED) if page.prediction.kind == "none" else (MISSED,), "")
    is_wrong = {
        "title": letters(twin.title) != letters(example.title),
        "date": twin.start.day != example.start.day,
        "time": example.start.time not in (None, twin.start.time),
        SURPLUS: not _keeps_sure_events(taught, modelled),
    }
    mistakes = {name: "" for name, wrong in is_wrong.items() if wrong}
    if (place := _place(example)) and letters(place) != letters(_place(twin)):
        mistakes["venue"] = _place(twin)
    return mistakes


def keeps_place(place: str, mistakes: Mistakes, page: ParsedPage) -> bool:
    """Whether the example's place serves this page's events that name none.

    Not if the models found it by themselves, nor if the taught page named it and this one does not.
    """
    return not mistakes.keys().isdisjoint(("venue", MISSED)) and (UNNAMED in mistakes or _shows(page, place))


def list_on_sibling(found: list[EventCandidate], mistakes: Mistakes, page: ParsedPage) -> list[EventCandidate]:
    """What the rules `found`, or nothing if the page is better left to the models."""
    loses_events = mistakes.keys().isdisjoint((MISSED, SURPLUS)) and not _keeps_sure_events(found, _modelled(page))
    return [] if loses_events or _has_no_events(page, mistakes) else found


def detail_on_sibling(
    found: EventCandidate, mistakes: Mistakes, place: str | None, page: ParsedPage
) -> list[EventCandidate]:
    """The models' event, on each of its dates, with the fields that they get wrong taken from the rules.

    `place` is the example's, if no rule finds it. It replaces only the very place that the models gave there.
    So does the site's own name, which a rule would find on every page.
    """
    if _has_no_events(page, mistakes):
        return []
    modelled = _modelled(page)
    best = max(modelled, key=lambda one: _likeness(one, found), default=None)
    if best is None or MISSED in mistakes:
        return [found]
    twins = (
        [best] if {"date", "time", SURPLUS} & mistakes.keys() else [one for one in modelled if one.title == best.title]
    )
    if _is_site_name(_place(found), page):
        place = found.written_place
    return [_corrected(twin, found, mistakes, place) for twin in twins]


def _corrected(twin: EventCandidate, found: EventCandidate, mistakes: Mistakes, place: str | None) -> EventCandidate:
    ours, theirs = found.excerpt, twin.excerpt
    assert ours and theirs
    excerpt = replace(ours)
    if "date" not in mistakes:
        excerpt.date = theirs.date
    if not {"date", "time"} & mistakes.keys():
        excerpt.time = theirs.time
    if "venue" not in mistakes or (place and _place(twin) not in ("", mistakes["venue"])):
        excerpt.venue, excerpt.address, excerpt.nearby = theirs.venue, theirs.address, theirs.nearby
    elif place:
        excerpt.venue, excerpt.address = place, None
    title = found.title if "title" in mistakes else twin.title
    return replace(found, title=title, start=excerpt.start, excerpt=excerpt)


def _shows(page: ParsedPage, text: str) -> bool:
    return letters(text) in letters(page.document.layout.text)


def _is_site_name(text: str, page: ParsedPage) -> bool:
    document = page.document
    names = (document.meta.get("og:site_name", ""), *page_title_parts(document.head_title)[1:])
    return bool(text) and letters(text) in map(letters, names)


def _has_no_events(page: ParsedPage, mistakes: Mistakes) -> bool:
    """As a news post in the same template."""
    return REJECTED not in mistakes and page.prediction.event_page < _NO_EVENT_PAGE


def _modelled(page: ParsedPage) -> list[EventCandidate]:
    return [one for one in model_candidates(page) if one.confidence >= page.options.min_confidence]


def _likeness(one: EventCandidate, other: EventCandidate) -> tuple[int, bool, float]:
    """A day in another year counts, as the models may only have guessed the year."""
    is_same_day = (one.start.day.month, one.start.day.day) == (other.start.day.month, other.start.day.day)
    shared = is_same_day + alike(one.title, other.title)
    return shared, one.start.time == other.start.time, one.confidence


def _keeps_sure_events(found: list[EventCandidate], modelled: list[EventCandidate]) -> bool:
    sure = [one for one in modelled if one.confidence >= _SURE]
    days = {one.start.day for one in found}
    return min(len(found), sum(one.start.day in days for one in sure)) >= _KEPT * len(sure)


def _place(candidate: EventCandidate) -> str:
    return candidate.written_place or ""
