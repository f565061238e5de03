"""The reading of a list that comes closest to its known events."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from itertools import tee

import numpy as np

from eventspider.extraction.candidate import EventCandidate
from eventspider.site.wrappers.columns import Column, Indexes, PageColumns
from eventspider.site.wrappers.induce.lists import Proposal, mention_columns, pairings, text_columns
from eventspider.site.wrappers.induce.readings import RowReading

_OTHER_CUT = 0.8
"""What a row is worth whose title is cut otherwise than the known one."""


class KnownEvents:
    """Events with spans, to compare readings with. Each matrix has a column for each event."""

    def __init__(self, page: PageColumns, events: list[EventCandidate]) -> None:
        self._page, self._events = page, events
        self._starts, self._ends = np.array([event.spans["title"] for event in events], np.int64).reshape(-1, 2).T
        self._blocks = page.blocks_at(self._starts)
        self._days = page.days[[page.mention_at(event.spans["date"]) for event in events]]

    def by_row(self, reading: RowReading) -> list[list[EventCandidate]]:
        """For each row of the reading, the events with its day and, in the same spot, its title."""
        rows: list[list[EventCandidate]] = [[] for _ in range(len(reading.titles))]
        worths = self._title_worths(reading.titles) * self._same_days(reading.dates)
        for row, event in np.argwhere(worths).tolist():
            rows[row].append(self._events[event])
        return rows

    def closest_reading(self, seeds: list[EventCandidate], least_covered: float) -> RowReading | None:
        """The first with the best F1 score, of those that have a seed as a row.

        Two columns are paired only if they hold `least_covered` events, and enough to beat the best so far.
        """
        best, best_score = None, -1.0

        def may_win(at_most: Indexes) -> bool:
            covered = int(np.count_nonzero(at_most))
            return covered >= least_covered and self._f1(at_most, covered) > best_score

        for seed in seeds:
            for title, worths, date, is_same_day in self._column_pairs(seed, may_win):
                for pairs in pairings(self._page, title.column, title.own, date, several=True):
                    score = self._score(worths[pairs.anchors] * is_same_day[pairs.cells])
                    if score > best_score:
                        best, best_score = RowReading(title, pairs, seed.spans["title"], 0), score
                if best_score >= 1:
                    return best
        return best

    def _column_pairs(
        self, seed: EventCandidate, may_win: Callable[[Indexes], bool]
    ) -> Iterator[tuple[Proposal, Indexes, Proposal, Indexes]]:
        """Columns with the seed's title and its date, each with its matrix, if they `may_win`."""
        page = self._page
        proposals = mention_columns(page, page.mention_at(seed.spans["date"]))
        (dates,) = tee(((date, self._same_days(date.column)) for date in proposals), 1)  # made once, on demand
        for title in text_columns(page, seed.spans["title"]):
            worths = self._title_worths(title.column)
            at_most = worths.max(0)
            for date, is_same_day in copy(dates) if may_win(at_most) else ():
                if may_win(at_most * is_same_day.any(0)):
                    yield title, worths, date, is_same_day

    def _title_worths(self, titles: Column) -> Indexes:
        """A cell is an event's title, cut otherwise, if they overlap by half of the longer one."""
        starts, ends = titles.starts[:, None], titles.ends[:, None]
        shared = np.minimum(ends, self._ends) - np.maximum(starts, self._starts)
        overlaps = 2 * shared >= np.maximum(ends - starts, self._ends - self._starts)
        overlaps &= self._page.blocks_at(starts) <= self._blocks
        return overlaps * np.where((starts == self._starts) & (ends == self._ends), 1, _OTHER_CUT)

    def _same_days(self, dates: Column) -> Indexes:
        return self._page.days[dates.mentions][:, None] == self._days

    def _score(self, worths: Indexes) -> float:
        """`worths` has a row for each row of a reading."""
        return self._f1(worths.max(0), int(np.maximum((worths > 0).sum(1), 1).sum()))

    def _f1(self, worths: Indexes, given: int) -> float:
        return float(2 * worths.sum() / (len(self._events) + given))
