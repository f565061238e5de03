"""From a teacher's answer to an example and its wrapper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.resolve import resolve
from eventspider.items import MARKED_METHODS, Event
from eventspider.records import PageCopy
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.recording import parse_copy
from eventspider.site.teacher.checking import AnswerChecker
from eventspider.site.teacher.prompt import Answer
from eventspider.site.teaching import propose_wrappers
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.similarity import alike

_SURE = 0.8
_MOST_OMITTED = 3
"""An answer is not taken as complete if it omits more sure events than this, and more than it gives."""


class AnswerTask(NamedTuple):
    """All that a process is sent for one answer."""

    answer: Answer
    copy: PageCopy
    options: Options
    listed: list[Event]
    """The page's present reading."""
    is_cut: bool
    """Whether the teacher saw only the start of the page."""


class Taught(NamedTuple):
    example: Example
    wrapper: Wrapper
    refused: int
    """How many of the answer's events the page does not show."""
    error: float
    rules_error: float
    """As in a `Question`."""


def taught_by(task: AnswerTask) -> Taught | None:
    """None if nothing of the answer counts."""
    answer, page = task.answer, parse_copy(task.copy, task.options)
    checked = list(map(AnswerChecker(page).checked, answer.events))
    events = tuple(dict.fromkeys(filter(None, checked)))
    refused = answer.malformed + checked.count(None)
    is_complete = not (task.is_cut or refused or answer.has_more or _omits_too_much(events, task.listed))
    if not events and not is_complete:
        return None
    example = Example(url=task.copy.url, site=task.copy.site, author="teacher", events=events, is_complete=is_complete)
    wrapper = _wrapper(page, example)
    return Taught(example, wrapper, refused, _error(task.listed, example), _rules_error(wrapper, example, page))


def _wrapper(page: ParsedPage, example: Example) -> Wrapper:
    """Ranking is slow with many events, so a partial answer is fitted as a whole one is, or ranked by its first."""
    if not example.is_complete and len(example.events) == 1:
        return next(propose_wrappers(page, example))
    fitted = next(propose_wrappers(page, replace(example, is_complete=True)))
    if example.is_complete:
        return fitted
    if fitted.rules:
        return replace(fitted, pins_suffice=None, excluded=())
    return replace(next(propose_wrappers(page, replace(example, events=example.events[:1]))), pins=fitted.pins)


def _omits_too_much(events: Sequence[ExampleEvent], listed: Sequence[Event]) -> bool:
    """Small models stop after a few rows. Nor may an empty answer overrule the site's own markup."""
    sure = [event for event in listed if event.confidence >= _SURE]
    if not events:
        return any(event.method in MARKED_METHODS for event in sure)
    days = {event.day for event in events}
    return sum(event.first_day not in days for event in sure) > max(_MOST_OMITTED, len(events))


def _error(listed: Sequence[Event], example: Example) -> float:
    """How far the events are from the example's, from 0 to 1."""
    right = sum(any(_is_read_as(wanted, event) for event in listed) for wanted in example.events)
    total = max(len(example.events), len(listed) if example.is_complete else 0)
    return 1 - right / total if total else 0.0


def _rules_error(wrapper: Wrapper, example: Example, page: ParsedPage) -> float:
    """The same for what the wrapper gives without the example's own events, as it will once those have gone."""
    found = replace(wrapper, pins=(), pins_suffice=None).find(page) or []
    return _error([candidate.to_event() for candidate in resolve(found, page)], example)


def _is_read_as(wanted: ExampleEvent, event: Event) -> bool:
    if event.first_day != wanted.day or not alike(event.title, wanted.title):
        return False
    if wanted.time is not None and event.start_time != f"{wanted.time:%H:%M}":
        return False
    places = (event.location.name, event.location.address, event.location.city) if event.location else ()
    return not wanted.place or any(alike(place, wanted.place) for place in places if place)
