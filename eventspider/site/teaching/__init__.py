"""Teaching: from the example events of a page to a wrapper that reads all their like."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.page.layout import Node
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.teaching.cells import CellScores
from eventspider.site.teaching.locate import NotOnPage, check_shown, event_at, locate_event
from eventspider.site.teaching.places import PlaceReadings
from eventspider.site.teaching.ranker import PLACES_MODEL, ROWS_MODEL, rank
from eventspider.site.teaching.row_features import row_features
from eventspider.site.teaching.search import PageSearch
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.induce.fitting import ListFit, events_by_row, fit_list, fit_times
from eventspider.site.wrappers.induce.readings import RowReading, row_readings
from eventspider.site.wrappers.induce.targets import row_targets
from eventspider.site.wrappers.induce.voting import RuleTester
from eventspider.site.wrappers.pins import Pin, text_checksum
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.siblings import models_mistakes
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike
from eventspider.text.urls import url_shape

__all__ = ["NotOnPage", "propose_wrappers"]

CONFIDENCE = {"user": 0.97, "teacher": 0.93}
"""Of taught events. Not calibrated: they rank above other readings, and the user's above the teacher's."""
_MOST_ROW_KINDS = 3
_DOUBTFUL = 0.3
"""The ranker's score below which the models' own reading is preferred, if it has the example right."""


def propose_wrappers(page: ParsedPage, example: Example) -> Iterator[Wrapper]:
    """Wrappers that each read the example's events on its page, the likeliest first. There is at least one.

    Raises `NotOnPage` and `PageSkipped`. Some may give the same events.
    """
    blank = Wrapper(
        site=example.site,
        kind="none",
        urls=url_shape(example.url),
        rules={},
        template=page.template,
        confidence=CONFIDENCE[example.author],
        confirmed=page.document.fetched_at.timestamp(),
        page=example.url,
        author=example.author,
        excluded=example.not_events,
    )
    if not example.events:
        return iter([replace(blank, kind="multi") if example.not_events else blank])
    teaching = _Teaching(page, example, replace(blank, kind="multi"))
    wrappers = [teaching.from_all_events()] if example.is_complete else teaching.from_some_events()
    return (_with_mistakes(wrapper, page) for wrapper in wrappers)


def _with_mistakes(wrapper: Wrapper, page: ParsedPage) -> Wrapper:
    taught = wrapper.find(page) or []
    example = next((candidate for candidate in taught if candidate.is_pinned), None)
    return replace(wrapper, mistakes=models_mistakes(example, taught, page)) if example else wrapper


class _Teaching:
    def __init__(self, page: ParsedPage, example: Example, blank: Wrapper) -> None:
        self._page, self._events, self._blank = page, example.events, blank
        self._columns = PageColumns(page.document.layout, page.facts.mentions)
        self._search = PageSearch(page.document.layout, page.facts.mentions)
        for event in example.events:
            check_shown(event, self._search)
        self._not_events = example.not_events

    @cached_property
    def _scores(self) -> CellScores:
        return CellScores(self._page, self._columns)

    def from_all_events(self) -> Wrapper:
        """The rules that come closest to the events. What they give beyond those is left out."""
        located = [locate_event(event, self._search, self._columns) for event in self._events]
        wrapper = replace(self._blank, pins=self._pins(located))
        if len(located) == 1:
            return self._for_detail_page(wrapper, located[0]) or self._without_surplus(wrapper)
        fits: list[ListFit] = []
        left = located
        while len(left) > 1 and len(fits) < _MOST_ROW_KINDS:
            fit = fit_list(self._columns, left)
            if fit is None or len(fit.covered) < max(2, fit.surplus):
                break
            fits.append(fit)
            left = [event for event in left if event not in fit.covered]
        if fits:
            more_rules = tuple(fit.rules for fit in fits[1:])
            wrapper = replace(wrapper, rules=fits[0].rules, more_rules=more_rules, place=fits[0].place)
        return self._without_surplus(wrapper)

    def _without_surplus(self, wrapper: Wrapper) -> Wrapper:
        return replace(wrapper, pins_suffice=text_checksum(self._page.document.layout.text))

    def from_some_events(self) -> Iterator[Wrapper]:
        """The ranked readings, and among them the models' own with the examples put right."""
        ranked = self._ranked(self._events[0])
        located = [locate_event(event, self._search, self._columns) for event in self._events]
        by_models = replace(self._blank, pins=self._pins(located))
        if not ranked or (ranked[0][0] < _DOUBTFUL and self._models_have(self._events[0])):
            yield by_models
        for _, reading in ranked:
            yield self._wrapper(reading)
        yield by_models

    def _ranked(self, event: ExampleEvent) -> list[tuple[float, RowReading]]:
        """First those that have the most of the other examples, and the fewest of the rows that are no events."""
        readings = row_readings(self._columns, self._search.find(event.title), self._search.days(event.day))
        if not readings:
            return []
        scores = rank(ROWS_MODEL, row_features(self._scores, readings, event.title), self._page.options.models)
        ranked = sorted(zip(scores, readings, strict=True), key=lambda pair: -pair[0])
        if len(self._events) > 1 or self._not_events:
            best = ranked[0][1]
            ranked.sort(key=lambda pair: -self._fit(pair[1], best))
        return ranked

    def _fit(self, reading: RowReading, best: RowReading) -> int:
        """How many of the user's statements a reading honours. None count if it has lost half of the best's rows."""
        if 2 * len(reading.date.cells) < len(best.date.cells) - len(self._not_events):
            return -len(self._not_events) - 1
        has = [self._row_of(reading, event) is not None for event in self._events]
        return sum(has) - sum(self._row_of(reading, event) is not None for event in self._not_events)

    def _row_of(self, reading: RowReading, event: ExampleEvent) -> int | None:
        on_day = np.flatnonzero(np.isin(reading.dates.mentions, self._search.days(event.day))).tolist()
        titles = reading.titles.spans()
        return next((row for row in on_day if alike(self._columns.layout.read(titles[row]), event.title)), None)

    def _wrapper(self, reading: RowReading) -> Wrapper:
        """With rules of their own for the examples that the reading lacks."""
        first = self._event_in(reading, self._events[0])
        rules, asks_models, place = self._rules(reading, self._events[0], first)
        located, readings, more_rules = [first], [reading], []
        for event in self._events[1:]:
            has_it = next((one for one in readings if self._row_of(one, event) is not None), None)
            if has_it is None and len(readings) < _MOST_ROW_KINDS and (ranked := self._ranked(event)):
                readings.append(has_it := ranked[0][1])
                more_rules.append(self._rules(has_it, event, self._event_in(has_it, event))[0])
            located.append(
                self._event_in(has_it, event) if has_it else locate_event(event, self._search, self._columns)
            )
        loose = ("venue",) * asks_models + ("time",) * (self._events[0].time is None)
        wrapper = replace(self._blank, loose=loose, place=place, pins=self._pins(located))
        if len(reading.date.cells) == len(located) == 1 and (detail := self._for_detail_page(wrapper, first)):
            return detail
        return replace(wrapper, rules=rules, more_rules=tuple(more_rules))

    def _event_in(self, reading: RowReading, event: ExampleEvent) -> EventCandidate:
        row = reading.own_row if event is self._events[0] else self._row_of(reading, event)
        row = reading.own_row if row is None else row
        cell = reading.titles.spans()[row]
        in_cell = (span for span in self._search.find(event.title) if cell.start < span.end and span.start < cell.end)
        is_whole_cell = letters(self._columns.layout.read(cell)) == letters(event.title)
        title = cell if is_whole_cell else next(in_cell, cell)
        return event_at(event, title, int(reading.dates.mentions[row]), self._search, self._columns)

    def _rules(
        self, reading: RowReading, event: ExampleEvent, own: EventCandidate
    ) -> tuple[dict[str, Rule], bool, str | None]:
        """The rules; whether the models are asked for places; and the place of the rows that name none."""
        rules = {"title": reading.title.rule, "date": reading.date.rule}
        known = events_by_row(self._columns, reading, [one for one in self._scores.modelled if one.confidence > 0.1])
        if event.time is not None:
            modelled = known[reading.own_row]
            is_right = any(one.start.time == event.time for one in modelled)
            known = known if is_right else [[] for _ in known]  # the models err alike on all rows
            known[reading.own_row] = modelled if is_right else [own]
        if time := fit_times(self._columns, reading, known, are_all_known=False):
            rules["time"] = time
        if not event.place:
            return rules, True, None
        proposer = PlaceReadings(self._scores, reading, event.place)
        options, features = proposer.propose(self._search.find(event.place))
        best = options[int(np.argmax(rank(PLACES_MODEL, features, self._page.options.models)))]
        if best.column:
            rules["venue"] = best.column.rule
        return rules, best.asks_models, event.place if best.has_default else None

    def _for_detail_page(self, wrapper: Wrapper, event: EventCandidate) -> Wrapper | None:
        """Rules that have one match each, so that they serve the template's other pages.

        None if there are no such rules, or if the page is not named after the event: it may be a list with one row.
        """
        layout = self._columns.layout
        titles = self._search.find(event.title)
        headings = [span for span in titles if _is_in(self._columns.node_at(span.start), "h1")]
        if not headings and not any(span.start < layout.body_start for span in titles):
            return None
        if headings:
            event = replace(event, title=layout.read(headings[0]), spans=event.spans | {"title": headings[0]})
        working = RuleTester(self._page, "single").page_rules(row_targets(event), None)
        working["venue"] = [rule for rule in working.get("venue", []) if not _cuts_prose(rule)]
        rules = {name: found[0] for name, found in working.items() if found}
        if not {"title", "date"} <= rules.keys():
            return None
        loose = tuple(name for name in ("time", "venue") if name not in rules)
        place = event.excerpt.venue if event.excerpt and "venue" not in rules else None
        required = tuple(name for name in ("time", "venue") if name in rules)
        return replace(wrapper, kind="single", rules=rules, loose=loose, place=place, required=required)

    def _models_have(self, event: ExampleEvent) -> bool:
        sure = (one for one in self._scores.modelled if one.confidence >= self._page.options.min_confidence)
        return any(one.start.day == event.day and alike(one.title, event.title) for one in sure)

    def _pins(self, located: list[EventCandidate]) -> tuple[Pin, ...]:
        return tuple(Pin.of(event, found.spans, self._page) for event, found in zip(self._events, located, strict=True))


def _is_in(node: Node, tag: str) -> bool:
    return node.tag == tag or next(node.element.iterancestors(tag), None) is not None


def _cuts_prose(rule: Rule) -> bool:
    """Whether it cuts at a word, such as "at". In another page's sentence that gives anything."""
    return any(mark.strip()[-1:].isalpha() for mark in (rule.before, rule.after))
