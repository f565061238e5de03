"""Where each of a page's events has its place from, which consolidation needs when pages name different ones."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cache

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.read import Reading
from eventspider.items import MARKED_METHODS
from eventspider.page.layout import Element, line_of
from eventspider.records import PlaceOrigin
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

_TextOf = Callable[[Element], str]


def place_origins(reading: Reading, given: Container[str | None]) -> dict[str, PlaceOrigin]:
    """By event id, those that are not `stated`. `given` are the places in the example that the page was read with."""
    text_of = cache(_letters_in)
    assumed = {one.written_place or "" for one in reading.found if not _is_in_text(one, text_of)}
    origins: dict[tuple[str, str, str | None], PlaceOrigin] = {}
    for one in reading.resolved:
        key = one.title, one.start.iso(one.timezone), one.place
        if not one.place or (one.is_pinned and one.written_place in given):
            continue
        is_from_twin = one.method in MARKED_METHODS and any(alike(one.place, written) for written in assumed)
        if is_from_twin or not _is_in_text(one, text_of):
            origins[key] = "assumed"
        elif _is_taught_row(one) and one.spans.keys().isdisjoint(("venue", "address")):
            origins[key] = "filled"
    keys = ((event.id, (event.title, event.start, event.place_name)) for event in reading.result.events)
    return {event_id: origins[key] for event_id, key in keys if key in origins}


def _is_in_text(candidate: EventCandidate, text_of: _TextOf) -> bool:
    """Whether its own row or main text names its place. Markup has no such text, and counts as doing so."""
    if candidate.excerpt is None:
        return True
    written = candidate.written_place
    return written is not None and letters(written) in text_of(candidate.excerpt.scope)


def _is_taught_row(candidate: EventCandidate) -> bool:
    return candidate.method == "taught" and candidate.excerpt is not None and not candidate.excerpt.is_detail_page


def _letters_in(element: Element) -> str:
    return letters(line_of(element))
