"""The ways to give each row its place, from the example's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from eventspider.extraction.sources.wrapper import is_in_row, modelled_twins
from eventspider.model.network import PLACE
from eventspider.page.layout import Span
from eventspider.site.teaching.cells import CellScores
from eventspider.site.teaching.locate import TaughtPage
from eventspider.site.teaching.place_features import PlaceDescriber, PlaceSource, RowPlace, Written
from eventspider.site.teaching.ranker import PLACES_MODEL, Features, rank
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.induce.lists import Pairs, row_pairings, text_columns
from eventspider.site.wrappers.induce.readings import RowReading, distance
from eventspider.site.wrappers.rows import titled_rows

_MOST_OCCURRENCES = 3
_MOST_COLUMNS = 16
_MOST_ROWS = 40
"""How many rows round the example are judged."""
_LONGEST_LEAD = 10
"""How many characters may be left before the place in its cell."""
_OWN_PLACE_BONUS = 0.05
"""Where the example's place and the one that a row names are about as likely, the row's own says more."""
_CHOICES = ((False, True), (True, True), (True, False))
"""Of `asks_models` and `has_default`."""


@dataclass(frozen=True, slots=True)
class PlaceReading:
    """Each row takes the first that it has of: its cell in a column; the models' place; the example's place."""

    column: Pairs | None
    asks_models: bool
    has_default: bool
    """With a default, the models' place counts only where it stands in the row."""
    places: tuple[RowPlace, ...]
    """What each row then gets."""


class PlaceReadings:
    """For one reading of a list's rows."""

    def __init__(self, taught: TaughtPage, scores: CellScores, reading: RowReading) -> None:
        self._taught, self._scores, self._anchors = taught, scores, reading.anchors
        self._rows = rows = titled_rows(scores.columns, reading.titles, reading.dates)
        twins = modelled_twins(rows, scores.modelled)
        self._in_row = [row in twins and is_in_row(twins[row], row, scores.layout) for row in rows]
        self._modelled = PlaceSource("models", {at: Written.of(twins.get(row)) for at, row in enumerate(rows)})

    def ranked(self, own: int, place: str) -> list[PlaceReading]:
        """The distinct readings, by how many rows they are expected to get right. The row `own` is at `place`."""
        sources = self._sources(own, place)
        judged = self._judged(own)
        features = self._describe(sources, own, place, judged)
        chances = dict(
            zip(features, rank(PLACES_MODEL, list(features.values()), self._taught.page.options.models), strict=True)
        )
        default, _, *columns = sources
        equals: dict[tuple[str | None, ...], list[tuple[float, PlaceReading]]] = defaultdict(list)
        for column in (None, *columns):
            for asks_models, has_default in _CHOICES:
                reading = self._reading(column, asks_models, default if has_default else None)
                score = fmean(chances[reading.places[row]] + self._bonus(reading.places[row]) for row in judged)
                equals[tuple(one.written.text for one in reading.places)].append((score, reading))
        groups = sorted(equals.values(), key=lambda group: -max(score for score, _ in group))
        return [max((reading for _, reading in group), key=_generality) for group in groups]

    def features(self, own: int, place: str, rows: set[int]) -> dict[RowPlace, Features]:
        """Of each place that a reading could give to one of `rows`, for training."""
        return self._describe(self._sources(own, place), own, place, [row for row in self._judged(own) if row in rows])

    def _bonus(self, place: RowPlace) -> float:
        return _OWN_PLACE_BONUS if place.source is self._modelled and self._in_row[place.row] else 0

    def _judged(self, own: int) -> list[int]:
        first = max(min(own - _MOST_ROWS // 2, len(self._rows) - _MOST_ROWS), 0)
        return list(range(len(self._rows))[first : first + _MOST_ROWS])

    def _describe(self, sources: list[PlaceSource], own: int, place: str, rows: list[int]) -> dict[RowPlace, Features]:
        near = {row: self._rows[row] for row in self._judged(own)}
        in_row = {row for row in near if self._in_row[row]}
        describer = PlaceDescriber(self._taught, self._scores, self._anchors, near, in_row, sources, own, place)
        return {
            RowPlace(source, row): describer.describe(source, row)
            for source in sources
            for row in rows
            if row in source.places
        }

    def _sources(self, own: int, place: str) -> list[PlaceSource]:
        """The example's place, the models' places, and the likeliest of the distinct columns."""
        scores, occurrences = self._scores, self._taught.search.find(place)
        likeliest = max(occurrences, key=lambda span: scores.chance(PLACE, span), default=None)
        default = PlaceSource("example", dict.fromkeys(range(len(self._rows)), Written(place, None, likeliest)))
        columns: dict[tuple[object, ...], PlaceSource] = {}
        for pairs in self._columns(own, occurrences):
            cells = zip(pairs.anchors.tolist(), pairs.proposal.column.take(pairs.cells).spans(), strict=True)
            places = {row: Written(scores.layout.read(span), None, span) for row, span in cells}
            key = (pairs.cells_used, *((row, written.venue) for row, written in places.items()))
            columns.setdefault(key, PlaceSource("column", places, pairs))

        def worth(column: PlaceSource) -> float:
            spans = (column.places[row].span for row in self._judged(own) if row in column.places)
            return sum(scores.text(PLACE, span)[0] + scores.chance(PLACE, span) for span in spans if span)

        return [default, self._modelled, *sorted(columns.values(), key=worth, reverse=True)[:_MOST_COLUMNS]]

    def _columns(self, own: int, occurrences: list[Span]) -> Iterator[Pairs]:
        """In a list, a column with one cell would only repeat the example's place."""
        page, anchor = self._scores.columns, int(self._anchors.starts[own])
        for span in sorted(occurrences, key=lambda span: distance(page, anchor, span.start))[:_MOST_OCCURRENCES]:
            options = [
                pairs
                for proposal in text_columns(page, span)
                if proposal.own_span != self._rows[own].spans["title"]
                and span.start - proposal.own_span.start <= _LONGEST_LEAD
                for pairs in row_pairings(page, self._anchors, own, proposal, several=False)
            ]
            exact = _without_loose_cuts(options, span, page)
            yield from (pairs for pairs in exact if pairs.cells_used > 1 or len(self._rows) == 1)

    def _reading(self, column: PlaceSource | None, asks_models: bool, default: PlaceSource | None) -> PlaceReading:
        def source_of(row: int) -> PlaceSource:
            if column and row in column.places:
                return column
            return self._modelled if default is None or (asks_models and self._in_row[row]) else default

        places = tuple(RowPlace(source_of(row), row) for row in range(len(self._rows)))
        return PlaceReading(column.pairs if column else None, asks_models, default is not None, places)


def _without_loose_cuts(options: list[Pairs], place: Span, page: PageColumns) -> list[Pairs]:
    """Where the place has an element to itself, a column that adds other text must serve more rows than that one's."""
    if page.layout.span_of(page.layout.node_at(place.start)) != place:
        return options
    rows = max((len(pairs.anchors) for pairs in options if pairs.proposal.own_span == place), default=0)
    return [pairs for pairs in options if pairs.proposal.own_span == place or len(pairs.anchors) > rows]


def _generality(reading: PlaceReading) -> tuple[bool, bool, bool]:
    """Of readings that agree tonight, the one to keep is the one that will notice a later row held elsewhere."""
    has_own_cells = reading.column is not None and reading.column.cells_used == len(reading.places)
    return has_own_cells, reading.has_default, reading.asks_models != has_own_cells
