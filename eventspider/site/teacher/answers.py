"""From a teacher's answer to an example and its wrapper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.resolve import resolve
from eventspider.items import Event
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.teacher.checking import AnswerChecker
from eventspider.site.teacher.prompt import parse_answer
from eventspider.site.teaching import propose_wrappers
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.similarity import alike

_SURE = 0.8
_MOST_OMITTED = 3
"""An answer is not taken as complete if it omits more sure events than this, and more than it gives."""


class Taught(NamedTuple):
    example: Example
    wrapper: Wrapper
    refused: int
    """How many of the answer's events the page does not show."""


def taught_by(text: str, page: ParsedPage, site: str, listed: Sequence[Event], is_cut: bool) -> Taught | None:
    """None if nothing of the answer counts. `listed` is the page's present reading; `is_cut` goes for its prompt."""
    if (answer := parse_answer(text)) is None:
        return None
    checker = AnswerChecker(page)
    checked = list(map(checker.checked, answer.events))
    events = tuple(dict.fromkeys(filter(None, checked)))
    refused = answer.malformed + checked.count(None)
    is_complete = not (is_cut or refused or answer.has_more or _omits_too_much(events, listed))
    if not events and not is_complete:
        return None
    example = Example(url=page.document.url or "", site=site, author="teacher", events=events, is_complete=is_complete)
    return Taught(example, next(propose_wrappers(page, example)), refused)


def _omits_too_much(events: Sequence[ExampleEvent], listed: Sequence[Event]) -> bool:
    """Small models stop after a few rows. Nor may an empty answer overrule the site's own markup."""
    sure = [event for event in listed if event.confidence >= _SURE]
    if not events:
        return any(event.method == "markup" for event in sure)
    days = {event.day for event in events}
    return sum(event.first_day not in days for event in sure) > max(_MOST_OMITTED, len(events))


def reading_error(listed: Sequence[Event], example: Example) -> float:
    """How far the events are from the example's, from 0 to 1."""
    right = sum(any(_is_read_as(wanted, event) for event in listed) for wanted in example.events)
    total = max(len(example.events), len(listed) if example.is_complete else 0)
    return 1 - right / total if total else 0.0


def rules_error(taught: Taught, page: ParsedPage) -> float:
    """The same for what the wrapper gives without the example's own events, as it will once those have gone."""
    if not taught.example.events:
        return 0.0
    found = replace(taught.wrapper, pins=(), pins_suffice=None).find(page) or []
    return reading_error([candidate.to_event() for candidate in resolve(found, page)], taught.example)


def _is_read_as(wanted: ExampleEvent, event: Event) -> bool:
    if event.first_day != wanted.day or not alike(event.title, wanted.title):
        return False
    if wanted.time is not None and event.start_time != f"{wanted.time:%H:%M}":
        return False
    places = (event.location.name, event.location.address, event.location.city) if event.location else ()
    return not wanted.place or any(alike(place, wanted.place) for place in places if place)
