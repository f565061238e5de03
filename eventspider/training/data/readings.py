"""Labelled pages as samples for the teaching rankers: each reading of an example, with how right it is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from random import Random

import numpy as np

from eventspider.extraction.details import clean_title
from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.limits import PageSkipped
from eventspider.model.arrays import Array
from eventspider.model.table import Table
from eventspider.page.document import Document
from eventspider.page.layout import Span
from eventspider.site.teaching.cells import CellScores
from eventspider.site.teaching.locate import TaughtPage
from eventspider.site.teaching.places import PlaceReadings
from eventspider.site.teaching.ranker import PLACES_MODEL, ROWS_MODEL, as_table
from eventspider.site.teaching.row_features import row_features
from eventspider.site.wrappers.induce.readings import RowReading, row_readings
from eventspider.training.data.records import Record, fetch_time, strip_markup
from eventspider.training.evaluate.matching import title_match
from eventspider.training.evaluate.measure import place_is_right

_PAGES_PER_SITE = {("multi", True): 4, ("multi", False): 2, ("single", True): 1}
"""By the page's kind, and whether all its events are labelled."""
_LOOSE_TITLE = 0.9
"""What a title is worth that counts as right but is not the label's very text."""
_STOPS_EARLY = 0.5
"""What a reading is worth that ends with the labelled head of a list that goes on."""
_PLACE_EXAMPLES, _PLACE_ROWS = 4, 14
"""How many rows of a page serve as the example for places, and how many are judged for each."""
_CROWDING = 0.7
"""The power of their number by which the places from one kind of source weigh less."""


@dataclass(frozen=True, slots=True)
class ReadingSample:
    """The readings of one example's rows, or the places that its rows could get."""

    model: str
    record: Record
    """Without its HTML."""
    example: int
    """Which of its events was given."""
    features: Table
    quality: Array
    """For each reading, from 0 to 1."""
    weights: Array


def pages_to_teach(records: Iterable[Record]) -> Iterator[Record]:
    """A few of each site's pages with events. Markup labels only a part of a list, so it does not serve."""
    taken: Counter[tuple[str, str, bool]] = Counter()
    for record in records:
        if record["events"] and record["labelled_by"] not in (None, "markup"):
            kind = (record["kind"], record["complete"])
            taken[record["site"], *kind] += 1
            if taken[record["site"], *kind] <= _PAGES_PER_SITE.get(kind, 0):
                yield record


def reading_samples(record: Record, models: str | None) -> list[ReadingSample]:
    """With the page's first event as the example, and with one other. `models` should not have seen the site."""
    try:
        document = Document(strip_markup(record["html"]), record["url"], fetch_time(record))
        page = _LabelledList(ParsedPage(document, Options(models=models)), record)
    except PageSkipped:
        return []
    examples = {0, Random(record["url"]).randrange(len(record["events"]))}
    return [sample for example in sorted(examples) for sample in page.samples(example)]


class _LabelledList:
    def __init__(self, page: ParsedPage, record: Record) -> None:
        self._record, self._labels = record | {"html": ""}, record["events"]
        self._by_day: dict[date | None, list[int]] = defaultdict(list)
        for number, label in enumerate(self._labels):
            self._by_day[date.fromisoformat(label["date"])].append(number)
        self._taught = TaughtPage(page, ())
        self._columns, self._search = self._taught.columns, self._taught.search
        self._scores = CellScores(page, self._columns)
        self._clean_title = cache(lambda span: clean_title(page.document.layout.read(span)))
        self._labels_of = cache(self._find_labels)
        self._has_place = cache(self._is_place_of)
        self._gave_places = False

    def samples(self, example: int) -> Iterator[ReadingSample]:
        label = self._labels[example]
        day = date.fromisoformat(label["date"])
        readings = row_readings(self._columns, self._search.find(label["title"]), self._search.days(day))
        if not readings:
            return
        matches = [self._match(reading) for reading in readings]
        quality = np.array([self._quality(match) for match in matches])
        features = as_table(row_features(self._scores, readings, label["title"]))
        yield ReadingSample(ROWS_MODEL, self._record, example, features, quality, np.ones(len(quality)))
        if not self._gave_places:
            self._gave_places, best = True, int(quality.argmax())
            yield from self._place_samples(readings[best], matches[best])

    def _place_samples(self, reading: RowReading, matches: dict[int, tuple[int, float]]) -> Iterator[ReadingSample]:
        """With the first row that has a place as the example, and with a few others."""
        numbers = {row: number for row, (number, worth) in matches.items() if worth and self._labels[number]["places"]}
        if not numbers:
            return
        random, (first, *others) = Random(self._record["url"]), sorted(numbers, key=numbers.__getitem__)
        places = PlaceReadings(self._taught, self._scores, reading)
        for own in (first, *random.sample(others, min(len(others), _PLACE_EXAMPLES - 1))):
            rows = {own, *random.sample(list(numbers), min(len(numbers), _PLACE_ROWS))}
            described = places.features(own, self._labels[numbers[own]]["places"][0], rows)
            is_right = [self._has_place(*one.written[:2], numbers[one.row]) for one in described]
            alike = Counter(one.source.kind for one in described)
            weights = [alike[one.source.kind] ** -_CROWDING for one in described]
            features = as_table(list(described.values()))
            yield ReadingSample(
                PLACES_MODEL, self._record, numbers[own], features, np.array(is_right, float), np.array(weights)
            )

    def _match(self, reading: RowReading) -> dict[int, tuple[int, float]]:
        """For the row of each distinct event, its label's number and its worth: 0 if it has no label."""
        matches, seen, taken = {}, set(), set()
        for row, cells in enumerate(zip(reading.titles.spans(), reading.dates.mentions.tolist(), strict=True)):
            event, labels = self._labels_of(*cells)
            if event and event not in seen:
                seen.add(event)
                matches[row] = next((label for label in labels if label[0] not in taken), (-1, 0.0))
                taken.add(matches[row][0])
        return matches

    def _find_labels(self, title: Span, index: int) -> tuple[tuple[object, ...], list[tuple[int, float]]]:
        """What tells a row's event from others, if it is one; and the labels that it fits, the closest first."""
        cleaned, mention = self._clean_title(title), self._columns.mentions[index]
        if cleaned is None:
            return (), []
        closeness = {
            number: title_match(cleaned[0], self._labels[number]["title"]) for number in self._by_day[mention.day]
        }
        fitting = sorted((number for number in closeness if closeness[number]), key=lambda number: -closeness[number])
        labels = [(number, 1.0 if closeness[number] == 1 else _LOOSE_TITLE) for number in fitting]
        return (cleaned[0], mention.day, mention.time), labels

    def _quality(self, matches: dict[int, tuple[int, float]]) -> float:
        """The lower of precision and recall. Past the labelled head of a list, rows are not judged."""
        worths = [worth for _, worth in matches.values()]
        if self._record["complete"]:
            return sum(worths) / max(len(worths), len(self._labels))
        judged = max((count for count, worth in enumerate(worths, 1) if worth), default=len(worths))
        return sum(worths) / max(judged, len(self._labels)) * (1 if len(worths) > judged else _STOPS_EARLY)

    def _is_place_of(self, venue: str | None, address: str | None, number: int) -> bool:
        return place_is_right(asdict(self._taught.location(venue, address)), self._labels[number]["places"])
