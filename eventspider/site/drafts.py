"""An example that the user is still working on, and the readings that follow from it."""

from __future__ import annotations

import datetime as dt
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from eventspider.errors import EventspiderError
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import read
from eventspider.items import Event
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.teaching import NotOnPage, propose_wrappers
from eventspider.site.teaching.locate import check_shown
from eventspider.site.teaching.search import PageSearch
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike


class Preview(NamedTuple):
    example: Example
    wrapper: Wrapper | None
    """None while the page has no example that fits it."""
    events: list[Event]


class Draft:
    """Starts from the page's stored example, if it has one. A change that raises leaves the draft as it was."""

    def __init__(self, page: ParsedPage, example: Example, wrappers: list[Wrapper]) -> None:
        """`wrappers` are those that the page's site has in use."""
        self._page, self._wrappers = page, wrappers
        self._search = PageSearch(page.document.layout, page.facts.mentions)
        self._stored = example
        self._previews: list[Preview] = []
        self._more: Iterator[Preview] = iter(())
        self._is_proposed = False
        """Whether the preview is the likeliest reading, as against one that the user chose now or earlier."""
        self.number = 1
        """Of the reading in the preview."""
        self._unchanged: Preview | None = None

    @property
    def is_changed(self) -> bool:
        """Whether there is anything to save."""
        return self.preview is not self._unchanged

    @property
    def preview(self) -> Preview:
        if not self._previews:
            read_by, events = self._read(self._wrappers)
            own = next((wrapper for wrapper in self._wrappers if wrapper.id == self._stored.id == read_by), None)
            self._unchanged = Preview(self._stored, own, events)
            self._previews = [self._unchanged]
            if (shown := self._still_shown(self._stored)).events:
                self._more = self._readings(shown, propose_wrappers(self._page, shown))
        return self._previews[self.number - 1]

    def add(self, events: Iterable[ExampleEvent]) -> None:
        """Each takes the place of an earlier statement on the same event. Raises `NotOnPage`."""
        example = self._still_shown(self.preview.example if self._previews else self._stored)
        for event in events:
            others = tuple(one for one in example.events if not _is_same(one, event))
            at = next((index for index, one in enumerate(example.events) if _is_same(one, event)), len(others))
            not_events = tuple(one for one in example.not_events if not _is_same(one, event))
            example = replace(example, events=(*others[:at], event, *others[at:]), not_events=not_events)
        self._propose(example)

    def set_no_events(self) -> None:
        self._propose(replace(self._stored, events=(), not_events=()))

    def leave_out(self, numbers: Iterable[int]) -> None:
        """Say that these rows of the preview, counted from 1, are no events.

        Another reading takes the place of a proposed one only if it brings no new row.
        """
        example, wrapper, events = self.preview
        rows = [_row(events, number) for number in sorted(set(numbers))]
        kept = tuple(one for one in example.events if not any(_is_row(one, row) for row in rows))
        example = replace(example, events=kept, not_events=(*example.not_events, *rows))
        shown = self._still_shown(example)
        if wrapper is None or wrapper.kind == "none":
            self._propose(shown)
            return
        if self._is_proposed and shown.events:
            self._propose(shown)
            if _rows(self.preview.events) <= _rows(events):
                return
        chosen = replace(wrapper, excluded=example.not_events)
        self._propose(shown, first=Preview(example, chosen, self._read([chosen])[1]))

    def choose(self, number: int) -> bool:
        """Go to the reading with this number, counted from 1. False if there are fewer."""
        seen = {_key(preview.events) for preview in (self.preview, *self._previews)}
        while len(self._previews) < number:
            found = next((preview for preview in self._more if _key(preview.events) not in seen), None)
            if found is None:
                return False
            seen.add(_key(found.events))
            self._previews.append(found)
        if number != self.number:
            self.number, self._is_proposed = number, False
        return True

    def _propose(self, example: Example, first: Preview | None = None) -> None:
        more = self._readings(example, propose_wrappers(self._page, example))
        preview = first or next(more, None)
        if preview is None:
            raise EventspiderError("no reading of the page gives an event with this example")
        self._previews, self._more, self.number = [preview], more, 1
        self._is_proposed = first is None

    def _readings(self, example: Example, wrappers: Iterator[Wrapper]) -> Iterator[Preview]:
        """Most wrappers give the same rows as an earlier one, which shows without a whole reading."""
        seen = set()
        for wrapper in wrappers:
            found = self._rows_of(wrapper)
            if found not in seen:
                seen.add(found)
                read_by, events = self._read([wrapper])
                if read_by == wrapper.id:
                    yield Preview(example, wrapper, events)

    def _rows_of(self, wrapper: Wrapper) -> Hashable:
        found = wrapper.find(self._page) or ()
        return tuple((one.title, one.start, one.excerpt and one.excerpt.venue) for one in found)

    def _read(self, wrappers: list[Wrapper]) -> tuple[str | None, list[Event]]:
        """The id of the wrapper that read the page, and the events."""
        document = self._page.document
        reading = read(
            RawResponse(document.html, document.url, document.fetched_at), Context(self._page.options, wrappers)
        )
        if reading.result.skipped:
            raise EventspiderError(f"the page cannot be read: {reading.result.skipped}")
        return reading.wrapper, reading.result.events

    def _still_shown(self, example: Example) -> Example:
        """Without the events that have left the page. A row that is no event may return, so those stay."""
        return replace(example, events=tuple(filter(self._is_shown, example.events)))

    def _is_shown(self, event: ExampleEvent) -> bool:
        try:
            check_shown(event, self._search)
        except NotOnPage:
            return False
        return True


def _row(events: list[Event], number: int) -> ExampleEvent:
    if not 1 <= number <= len(events):
        raise EventspiderError(f"there is no row {number}: the reading has {len(events)}")
    event = events[number - 1]
    time = dt.time.fromisoformat(event.start_time) if event.start_time else None
    return ExampleEvent(event.title, event.first_day, time)


def _is_same(one: ExampleEvent, other: ExampleEvent) -> bool:
    return _starts_agree(one, other) and alike(one.title, other.title)


def _is_row(event: ExampleEvent, row: ExampleEvent) -> bool:
    return _starts_agree(event, row) and letters(event.title) == letters(row.title)


def _starts_agree(one: ExampleEvent, other: ExampleEvent) -> bool:
    return one.day == other.day and len({one.time, other.time} - {None}) <= 1


def _rows(events: list[Event]) -> set[tuple[str, str]]:
    return {(event.title, event.start) for event in events}


def _key(events: list[Event]) -> Hashable:
    return frozenset((event.title, event.start, event.place_name) for event in events)
