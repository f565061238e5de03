"""The lists of titles and dates that one example could stand for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import log, log1p

from eventspider.page.layout import Span
from eventspider.site.wrappers.columns import Column, PageColumns
from eventspider.site.wrappers.induce.lists import Pairs, Proposal, mention_columns, pairings, text_columns
from eventspider.site.wrappers.rows import anchors_of

_MOST_TITLES = 4
_MOST_DATES = 3
"""How many occurrences of the example's title are tried, and how many of its day for each."""
_MOST_ROWS = 40_000
"""No further occurrence is tried once the readings have this many rows in all, which bounds the time."""
_ROWS_PER_READING = 40
"""What a reading costs apart from its rows."""


@dataclass(frozen=True)
class RowReading:
    """A column of titles, paired with a column of dates."""

    title: Proposal
    date: Pairs
    title_span: Span
    """The occurrence of the example's title that it was made from."""
    occurrence: int
    """That occurrence's rank, with its date's, by nearness to each other."""

    @cached_property
    def own_row(self) -> int:
        """The example's."""
        return int(((self.date.anchors == self.title.own) & (self.date.cells == self.date.proposal.own)).argmax())

    @property
    def anchors(self) -> Column:
        return anchors_of(self.titles, self.dates, self.date.rule)

    @cached_property
    def titles(self) -> Column:
        return self.title.column.take(self.date.anchors)

    @cached_property
    def dates(self) -> Column:
        return self.date.proposal.column.take(self.date.cells)


def row_readings(page: PageColumns, titles: list[Span], dates: list[int]) -> list[RowReading]:
    """The distinct readings in which one of the spans `titles` goes with one of the mentions `dates`."""
    found: dict[bytes, RowReading] = {}
    title_columns: dict[Span, list[Proposal]] = {}
    date_columns: dict[int, list[Proposal]] = {}
    for rank, (span, index) in enumerate(nearest_pairs(page, titles, dates)):
        if rank and sum(len(reading.date.cells) + _ROWS_PER_READING for reading in found.values()) > _MOST_ROWS:
            break
        if span not in title_columns:
            title_columns[span] = list(text_columns(page, span))
        if index not in date_columns:
            date_columns[index] = list(mention_columns(page, index))
        for title, date in product(title_columns[span], date_columns[index]):
            for pairs in pairings(page, title.column, title.own, date, several=True):
                reading = RowReading(title, pairs, span, rank)
                cells = (
                    title.column.starts[pairs.anchors],
                    title.column.ends[pairs.anchors],
                    date.column.starts[pairs.cells],
                )
                key = b"".join(part.tobytes() for part in cells)
                found.setdefault(key, reading)
    return list(found.values())


def distance(page: PageColumns, one: int, other: int) -> float:
    """How far apart two offsets are, in the tree and in the text."""
    node, here, there = page.layout.node_at(one), page.layout.block_at(one), page.layout.block_at(other)
    while node.parent and not node.first <= there < node.last:
        node = node.parent
    return log(node.last - node.first) + 0.5 * log1p(abs(here - there)) + 0.01 * log1p(abs(one - other))


def nearest_pairs(page: PageColumns, titles: list[Span], dates: list[int]) -> Iterator[tuple[Span, int]]:
    """The pairs that stand nearest to each other, the nearest first. A title in running text counts as farther."""
    starts = {index: page.mentions[index].span.start for index in dates}
    pairs = []
    for span in titles:
        if span.start >= page.layout.body_start:
            block = page.layout.blocks[page.layout.block_at(span.start)]
            surplus = 0.5 * log(max(len(block.text) / (span.end - span.start), 1))
            near = sorted(dates, key=lambda index: abs(starts[index] - span.start))[: 3 * _MOST_DATES]
            ranked = sorted((distance(page, span.start, starts[index]) + surplus, span, index) for index in near)
            pairs.append(ranked[:_MOST_DATES])
    for _, span, index in sorted(pair for ranked in sorted(pairs)[:_MOST_TITLES] for pair in ranked):
        yield span, index
