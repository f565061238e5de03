"""Pairing each marked event with its twin, the same event as read from the text, and merging the two."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from typing import TypeAlias

from eventspider.extraction.candidate import EventCandidate
from eventspider.page.document import Document
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

Twins: TypeAlias = dict[EventCandidate, EventCandidate]
"""From a marked candidate to its twin."""
BELIEVED = 0.3
"""The confidence from which the text's reading can outweigh markup."""

_SURE = 0.5
"""The confidence from which a twin's title replaces one that the page does not show."""
_MOST_TRIED = 100
_LONGEST_MONTH = 12
_SUBTITLE = re.compile(r" ?[-–—|•·@:(]")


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


def merge_twin(marked: EventCandidate, twin: EventCandidate, document: Document) -> None:
    """Fill the markup's gaps from the page, and let the page win where it does not show what the markup says."""
    is_believed = twin.confidence >= BELIEVED
    if _has_better_title(twin, marked):
        marked.title = twin.title
    is_better = is_believed and bool(twin.place) and _has_better_place(twin, marked, document)
    if is_believed and marked.method == "link" and marked.has_place:
        _complete_link(marked, twin, is_better)
    elif is_better or (twin.place and not marked.has_place):
        _take_place(marked, twin)
    has_time = twin.start.time is not None and twin.start.day == marked.start.day
    if is_believed and has_time and not (marked.support.time_is_marked or marked.support.time_is_exact):
        _take_time(marked, twin)
    if twin.start == marked.start:
        marked.end = marked.end or twin.end
        marked.doors = marked.doors or twin.doors
        marked.recurrence = marked.recurrence or twin.recurrence
    marked.fill_gaps(twin)
    marked.spans = twin.spans | marked.spans


def _has_better_title(twin: EventCandidate, marked: EventCandidate) -> bool:
    """Whether the marked title only adds the day to the twin's, or is not the one that the page shows."""
    support = marked.support
    is_start = marked.title.casefold().startswith(twin.title.casefold())
    addition = marked.title[len(twin.title) :] if is_start else ""
    if re.match(rf"\W\D{{0,{_LONGEST_MONTH}}}0?{marked.start.day.day}(?!\d)", addition) and twin.confidence >= BELIEVED:
        return True
    if support.title_shown or (support.is_headline and not alike(marked.title, twin.title)):
        return False
    return twin.confidence >= _SURE or bool(_SUBTITLE.match(addition))


def _has_better_place(twin: EventCandidate, marked: EventCandidate, document: Document) -> bool:
    """Whether the event's own text names a place, while the marked one is not shown or is only the site's seat."""
    support = marked.support
    if support.place_is_exact and not alike(twin.place or "", marked.place or ""):
        return False
    if support.place_shown and not (support.place_is_sites and _has_other_street(twin, marked)):
        return False
    span = twin.place_span
    if span is None or twin.excerpt is None:
        return letters(twin.place or "") != letters(document.meta.get("og:site_name", ""))
    element = document.layout.node_at(span.start).element
    return span.start >= document.layout.body_start and twin.excerpt.scope in (element, *element.iterancestors())


def _has_other_street(twin: EventCandidate, marked: EventCandidate) -> bool:
    """Without a street of its own, the twin's place may be a room of the marked one."""
    if not (twin.excerpt and twin.excerpt.address and twin.location and marked.location):
        return False
    ours, theirs = marked.location.address, twin.location.address
    return bool(ours and theirs and not alike(ours, theirs))


def _take_place(marked: EventCandidate, twin: EventCandidate) -> None:
    ours, theirs = marked.location, twin.location
    if ours and theirs and ours.name and theirs.name and alike(ours.name, theirs.name):
        ours.name = theirs.name
    elif theirs:
        theirs.online |= bool(ours and ours.online)
        marked.location = theirs
        marked.timezone = twin.timezone or marked.timezone


def _complete_link(linked: EventCandidate, twin: EventCandidate, is_better: bool) -> None:
    """A link gives its place as one line, often the address alone. The page's text is better at names."""
    ours, theirs = linked.location, twin.location
    if not (ours and theirs and twin.place):
        return
    is_elsewhere = bool(ours.address and theirs.address and not alike(ours.address, theirs.address))
    if not ours.address or (is_elsewhere and is_better):
        _take_place(linked, twin)
    elif not is_elsewhere and (theirs.address or is_better or linked.support.place_is_sites):
        ours.name = (theirs.name if is_better else None) or ours.name or theirs.name


def _take_time(marked: EventCandidate, twin: EventCandidate) -> None:
    """A time of ending is dropped with the start that it went with; a last day is kept."""
    if twin.start != marked.start and marked.end and marked.end.time is not None:
        marked.end = None
    marked.start, marked.doors = twin.start, twin.doors
