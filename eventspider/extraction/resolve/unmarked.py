"""What a page's markup says about the events that were read from its text and are not marked."""

from __future__ import annotations

from collections import defaultdict
from typing import TypeAlias

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.resolve.twins import BELIEVED, Twins
from eventspider.text.iso import Moment
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

Column: TypeAlias = tuple[object, ...]
"""The tags from a title up to the root."""

_MOST_TITLES = 100
_UNMARKED_ROW, _STRAY_ROW = 0.75, 0.3
"""What is left of a row's confidence on a mostly marked page: within the marked list, and apart from it."""
_UNMARKED_PER_TWIN = 2
"""With more unmarked rows than this for each marked one, the markup covers only part of the page's events."""


def discount(unmarked: list[EventCandidate], marked: list[EventCandidate], twins: Twins) -> None:
    """Lower the confidence of the unmarked candidates on which markup casts doubt. `marked` have theirs already."""
    doubted = [candidate for candidate in unmarked if candidate.method != "taught"]
    if _is_mostly_marked(doubted, twins):
        columns = _marked_columns(doubted, marked, twins)
        for candidate in doubted:
            share = _UNMARKED_ROW if _column(candidate) in columns else _STRAY_ROW
            candidate.confidence = round(candidate.confidence * share, 3)
    main = _own_event(marked)
    titles: dict[Moment, list[str]] = defaultdict(list)
    for candidate in twins:
        titles[candidate.start].append(letters(candidate.title))
    for candidate in marked:
        for moment in _endings(candidate):
            titles[moment].append(letters(candidate.title))
    for candidate in doubted:
        own = letters(candidate.title)
        is_repeat = any(own in other or other in own for other in titles[candidate.start][:_MOST_TITLES])
        if is_repeat or (main and not alike(candidate.title, main.title)):
            candidate.confidence = 0
    if len(marked) == 1 and marked[0].support.is_headline and not twins:
        _choose_day(marked[0], doubted)


def _endings(marked: EventCandidate) -> list[Moment]:
    """A row that shows a later day of ending may be misread as a second event, on that day or at that time."""
    end = marked.end
    if end is None or end.day == marked.start.day or not marked.support.title_shown:
        return []
    return [end, Moment(end.day)]


def _is_mostly_marked(unmarked: list[EventCandidate], twins: Twins) -> bool:
    """A marked sidebar says nothing about the content beside it."""
    believed = sum(twin.confidence >= BELIEVED and not marked.support.is_aside for marked, twin in twins.items())
    return believed > 1 and sum(other.confidence >= BELIEVED for other in unmarked) <= _UNMARKED_PER_TWIN * believed


def _marked_columns(unmarked: list[EventCandidate], marked: list[EventCandidate], twins: Twins) -> set[Column]:
    """The columns that hold a marked title. News and teasers stand in others."""
    titles = {letters(candidate.title) for candidate in marked}
    repeats = [candidate for candidate in unmarked if letters(candidate.title) in titles]
    return {_column(candidate) for candidate in (*twins.values(), *repeats)}


def _column(candidate: EventCandidate) -> Column:
    title = candidate.excerpt.title_element if candidate.excerpt else None
    return () if title is None else tuple(element.tag for element in (title, *title.iterancestors()))


def _own_event(marked: list[EventCandidate]) -> EventCandidate | None:
    """The one-day event whose own page this is. A longer one's page may list its parts."""
    if not all(candidate.support.is_headline and candidate.support.day_shown for candidate in marked):
        return None
    main = marked[0]
    return None if main.end and main.end.day > main.start.day else main


def _choose_day(marked: EventCandidate, unmarked: list[EventCandidate]) -> None:
    """Where markup and the models both take the page for one event's, but on different days, keep the likelier."""
    rivals = [other for other in unmarked if other.method == "model" and alike(other.title, marked.title)]
    is_beaten = any(rival.confidence > marked.confidence for rival in rivals)
    for loser in [marked] if is_beaten else rivals:
        loser.confidence = 0
