"""Taught wrappers from one or a few of a page's events, as a user gives them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

import numpy as np

from eventspider.extraction.candidate import EventCandidate
from eventspider.site.examples import ExampleEvent
from eventspider.site.teaching.cells import CellScores
from eventspider.site.teaching.detail import for_detail_page
from eventspider.site.teaching.locate import TaughtPage
from eventspider.site.teaching.places import PlaceReading, PlaceReadings
from eventspider.site.teaching.ranker import ROWS_MODEL, rank
from eventspider.site.teaching.row_features import row_features
from eventspider.site.wrappers.induce.closest import KnownEvents
from eventspider.site.wrappers.induce.fitting import fit_times
from eventspider.site.wrappers.induce.readings import RowReading, row_readings
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import MOST_ROW_KINDS, Wrapper
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

_DOUBTFUL = 0.5
"""The ranker's score below which the models' own reading goes first, if it has the example."""
_SURE = 0.6
"""The mean confidence that the models' own reading needs for that."""
_CREDIBLE = 0.1
"""The confidence from which the models' time for a row is a hint."""
_WHOLE_LISTS = 3
"""How strongly a reading is marked down that takes only some items under a day's heading. Training has too few such."""
_PLACE_READINGS = 2
"""How many ways to give places are offered for the likeliest rows. Other rows get one."""
_BY_MODELS = PlaceReading(None, asks_models=True, has_default=False, places=())


class Generaliser:
    """The first example makes the readings. Further ones choose among them, or add rules for rows of their kind."""

    def __init__(self, taught: TaughtPage, blank: Wrapper) -> None:
        self._taught, self._blank = taught, blank
        self._columns, self._search, self._events = taught.columns, taught.search, taught.events
        self._options = taught.page.options
        self._scores = CellScores(taught.page, taught.columns)

    def wrappers(self) -> Iterator[Wrapper]:
        """The likeliest first. One of them is the models' own reading, with the examples put right."""
        first = self._events[0]
        ranked = self._ranked_rows(first)
        by_models = replace(self._blank, pins=self._taught.pins(list(map(self._taught.locate, self._events))))
        if not ranked or (ranked[0][0] < _DOUBTFUL and self._models_are_sure_of(first)):
            yield by_models
        for number, (_, reading) in enumerate(ranked):
            for places in self._ranked_places(reading, first)[: 1 if number else _PLACE_READINGS]:
                yield self._wrapper(reading, places)
        yield by_models

    def _ranked_rows(self, event: ExampleEvent) -> list[tuple[float, RowReading]]:
        """First those that have the most of the other examples, and the fewest of the rows that are no events."""
        readings = row_readings(self._columns, self._search.find(event.title), self._search.days(event.day))
        if not readings:
            return []
        features = row_features(self._scores, readings, event.title)
        rated = zip(rank(ROWS_MODEL, features, self._options.models), features, strict=True)
        scores = [score * (1 - own["items left out"]) ** _WHOLE_LISTS for score, own in rated]
        ranked = sorted(zip(scores, readings, strict=True), key=lambda pair: -pair[0])
        if len(self._events) > 1 or self._blank.excluded:
            fewest_rows = (len(ranked[0][1].date.cells) - len(self._blank.excluded)) / 2
            ranked.sort(key=lambda pair: (len(pair[1].date.cells) < fewest_rows, self._faults(pair[1])))
        return ranked

    def _faults(self, reading: RowReading) -> int:
        missing = sum(self._row_of(reading, event) is None for event in self._events)
        return missing + sum(self._row_of(reading, event) is not None for event in self._blank.excluded)

    def _ranked_places(self, reading: RowReading, event: ExampleEvent) -> list[PlaceReading]:
        """First those that give the most of the examples their places."""
        if not event.place:
            return [_BY_MODELS]
        options = PlaceReadings(self._taught, self._scores, reading).ranked(reading.own_row, event.place)
        others = (other for other in self._events if other is not event)
        known = {row: one.place for one in others if one.place and (row := self._row_of(reading, one)) is not None}

        def faults(option: PlaceReading) -> int:
            return sum(not alike(option.places[row].written.text or "", place) for row, place in known.items())

        return sorted(options, key=faults)

    def _row_of(self, reading: RowReading, event: ExampleEvent) -> int | None:
        on_day = np.flatnonzero(np.isin(reading.dates.mentions, self._search.days(event.day))).tolist()
        titles = reading.titles.spans()
        return next((row for row in on_day if alike(self._columns.layout.read(titles[row]), event.title)), None)

    def _wrapper(self, reading: RowReading, places: PlaceReading) -> Wrapper:
        first, *others = self._events
        located = [self._event_in(reading, reading.own_row, first)]
        readings, rules = [reading], [self._rules(reading, located[0], places)]
        for event in others:
            rows = ((one, row) for one in readings if (row := self._row_of(one, event)) is not None)
            if found := next(rows, None):
                located.append(self._event_in(*found, event))
            elif len(readings) < MOST_ROW_KINDS and (ranked := self._ranked_rows(event)):
                _, own = ranked[0]
                readings.append(own)
                located.append(self._event_in(own, own.own_row, event))
                rules.append(self._rules(own, located[-1], self._ranked_places(own, event)[0]))
            else:
                located.append(self._taught.locate(event))
        wrapper = replace(self._blank, pins=self._taught.pins(located))
        if len(reading.date.cells) == len(located) == 1 and (
            detail := for_detail_page(self._taught, wrapper, located[0])
        ):
            return detail
        return replace(
            wrapper,
            rules=rules[0],
            more_rules=tuple(rules[1:]),
            loose=("venue",) * places.asks_models + ("time",) * (first.time is None),
            place=first.place if places.has_default else None,
        )

    def _event_in(self, reading: RowReading, row: int, event: ExampleEvent) -> EventCandidate:
        """With the title as it was given, where the row's cell holds more."""
        title = cell = reading.titles.spans()[row]
        if letters(self._columns.layout.read(cell)) != letters(event.title):
            in_cell = (
                span for span in self._search.find(event.title) if cell.start < span.end and span.start < cell.end
            )
            title = next(in_cell, cell)
        return self._taught.event_at(event, title, int(reading.dates.mentions[row]))

    def _rules(self, reading: RowReading, example: EventCandidate, places: PlaceReading) -> dict[str, Rule]:
        rules = {"title": reading.title.rule, "date": reading.date.rule}
        credible = [one for one in self._scores.modelled if one.confidence > _CREDIBLE]
        known = KnownEvents(self._columns, credible).by_row(reading)
        if "time" in example.spans and all(one.start.time != example.start.time for one in known[reading.own_row]):
            known = [[] for _ in known]  # the models err alike on all rows
            known[reading.own_row] = [example]
        if time := fit_times(self._columns, reading, known, are_all_known=False):
            rules["time"] = time
        if places.column:
            rules["venue"] = places.column.rule
        return rules

    def _models_are_sure_of(self, event: ExampleEvent) -> bool:
        listed = [one for one in self._scores.modelled if one.confidence >= self._options.min_confidence]
        has_event = any(one.start.day == event.day and alike(one.title, event.title) for one in listed)
        return has_event and fmean(one.confidence for one in listed) >= _SURE
