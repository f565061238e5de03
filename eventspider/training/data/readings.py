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
from eventspider.page.places import locate
from eventspider.site.teaching.cells import CellScores
from eventspider.site.teaching.places import PlaceReadings
from eventspider.site.teaching.ranker import PLACES_MODEL, ROWS_MODEL, as_table
from eventspider.site.teaching.row_features import row_features
from eventspider.site.teaching.search import PageSearch
from eventspider.site.wrappers.columns import PageColumns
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


@dataclass(frozen=True, slots=True)
class ReadingSample:
    """The readings of one example, for one of the two rankers."""

    model: str
    record: Record
    """Without its HTML."""
    example: int
    """Which of its events was given."""
    features: Table
    quality: Array
    """For each reading, from 0 to 1."""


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
        self._page, self._record = page, record | {"html": ""}
        self._labels = record["events"]
        self._by_day: dict[date | None, list[int]] = defaultdict(list)
        for number, label in enumerate(self._labels):
            self._by_day[date.fromisoformat(label["date"])].append(number)
        self._columns = PageColumns(page.document.layout, page.facts.mentions)
        self._search = PageSearch(page.document.layout, page.facts.mentions)
        self._scores = CellScores(page, self._columns)
        self._clean_title = cache(lambda span: clean_title(page.document.layout.read(span)))
        self._labels_of = cache(self._find_labels)
        self._has_place = cache(self._is_place_of)

    def samples(self, example: int) -> Iterator[ReadingSample]:
        label = self._labels[example]
        day = date.fromisoformat(label["date"])
        readings = row_readings(self._columns, self._search.find(label["title"]), self._search.days(day))
        if not readings:
            return
        matches = [self._match(reading) for reading in readings]
        quality = np.array([self._quality(match) for match in matches])
        features = as_table(row_features(self._scores, readings, label["title"]))
        yield ReadingSample(ROWS_MODEL, self._record, example, features, quality)
        best = int(quality.argmax())
        right = {row: number for row, (number, worth) in matches[best].items() if worth}
        if label["places"] and right:
            place, own = label["places"][0], readings[best].own_row  # the example itself is pinned
            options, described = PlaceReadings(self._scores, readings[best], place).propose(self._search.find(place))
            shares = [
                np.mean([row == own or self._has_place(one.places[row], right[row]) for row in right])
                for one in options
            ]
            yield ReadingSample(PLACES_MODEL, self._record, example, as_table(described), np.array(shares))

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

    def _is_place_of(self, text: str | None, number: int) -> bool:
        names = self._labels[number]["places"]
        location, _ = locate(text, None, "", self._page.document, self._page.hints)
        return not names or place_is_right(asdict(location) if location else {}, names)
