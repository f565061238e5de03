"""Pairing each marked event with its twin, the same event as read from the text, and merging the two."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from typing import TypeAlias

from eventspider.extraction.candidate import EventCandidate
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

Twins: TypeAlias = dict[EventCandidate, EventCandidate]
"""From a marked candidate to its twin."""
BELIEVED = 0.3
"""The confidence from which the text's reading can outweigh markup."""

_SURE = 0.5
"""The confidence from which a twin's title replaces one that the page does not show."""
_MOST_TRIED = 100
_ADDITION = re.compile(r" ?[-–—|•·@:(]")


def pair_up(marked: list[EventCandidate], found: list[EventCandidate]) -> tuple[Twins, list[EventCandidate]]:
    """The twins, which share their day, and the candidates of `found` that are left. The surest matches go first."""
    by_day: dict[tuple[int, int], list[EventCandidate]] = defaultdict(list)
    for candidate in found:
        by_day[candidate.start.day.month, candidate.start.day.day].append(candidate)
    is_one_event = len({candidate.title for candidate in marked}) == len({candidate.title for candidate in found}) == 1
    tests: list[Callable[[EventCandidate, EventCandidate], bool]] = [
        lambda one, other: one.start.time == other.start.time and letters(one.title) == letters(other.title),
        lambda one, other: one.start.time == other.start.time and alike(one.title, other.title),
        lambda one, other: alike(one.title, other.title),
        lambda one, other: one.start.time == other.start.time and bool(one.url) and one.url == other.url,
        lambda one, other: is_one_event,
    ]
    twins: Twins = {}
    for test in tests:
        for candidate in marked:
            if candidate in twins:
                continue
            rivals = by_day[candidate.start.day.month, candidate.start.day.day]
            fitting = (other for other in rivals[:_MOST_TRIED] if _year_fits(candidate, other))
            if twin := next((other for other in fitting if test(candidate, other)), None):
                twins[candidate] = twin
                rivals.remove(twin)
    paired = set(twins.values())
    return twins, [candidate for candidate in found if candidate not in paired]


def _year_fits(marked: EventCandidate, other: EventCandidate) -> bool:
    """The years may differ only where the page leaves the year open."""
    return marked.support.day_shown or marked.start.day.year == other.start.day.year


def merge_twin(marked: EventCandidate, twin: EventCandidate) -> None:
    """Fill the markup's gaps from the page, and let the page win where it does not show what the markup says."""
    support, is_believed = marked.support, twin.confidence >= BELIEVED
    if not support.title_shown and (twin.confidence >= _SURE or _is_main_part(twin.title, marked.title)):
        marked.title = twin.title
    if twin.place and (not marked.place or (is_believed and not support.place_shown)):
        _take_place(marked, twin)
    if is_believed and not support.time_shown and twin.start.time is not None and twin.start.day == marked.start.day:
        _take_time(marked, twin)
    if twin.start == marked.start:
        marked.end = marked.end or twin.end
        marked.doors = marked.doors or twin.doors
        marked.recurrence = marked.recurrence or twin.recurrence
    marked.fill_gaps(twin)
    marked.spans = twin.spans | marked.spans


def _is_main_part(part: str, title: str) -> bool:
    """Whether `title` is `part` with a subtitle or a line-up added."""
    return title.casefold().startswith(part.casefold()) and bool(_ADDITION.match(title, len(part)))


def _take_place(marked: EventCandidate, twin: EventCandidate) -> None:
    ours, theirs = marked.location, twin.location
    if ours and theirs and ours.name and theirs.name and alike(ours.name, theirs.name):
        ours.name = theirs.name
    elif theirs:
        theirs.online |= bool(ours and ours.online)
        marked.location = theirs
        marked.timezone = twin.timezone or marked.timezone


def _take_time(marked: EventCandidate, twin: EventCandidate) -> None:
    """A time of ending is dropped with the start that it went with; a last day is kept."""
    if twin.start != marked.start and marked.end and marked.end.time is not None:
        marked.end = None
    marked.start, marked.doors = twin.start, twin.doors
