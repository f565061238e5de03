"""Rules for a list whose events are known, from the models or from a teacher."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

from eventspider.extraction.candidate import EventCandidate
from eventspider.page.dates import Mention
from eventspider.site.wrappers.columns import Column, PageColumns
from eventspider.site.wrappers.induce.closest import KnownEvents
from eventspider.site.wrappers.induce.lists import Pairs, mention_columns, row_pairings, text_columns
from eventspider.site.wrappers.induce.readings import RowReading
from eventspider.site.wrappers.rules import Rule

T = TypeVar("T")

_SHOWTIMES_APART = 60
"""In minutes, at least."""
_UNKNOWN_TIME = 0.3
"""What a time is worth in a row for which none is known."""


class ListFit(NamedTuple):
    rules: dict[str, Rule]
    place: str | None
    """The place of the rows that have no cell for one."""
    covered: set[EventCandidate]
    """The known events whose title and day the rules give."""
    surplus: int
    """How many other rows they give."""


def fit_list(page: PageColumns, known: list[EventCandidate], least_covered: float = 0) -> ListFit | None:
    """The rules that come closest to the `known` events, which must have spans.

    None if no rule gives any. Columns that hold fewer than `least_covered` of them are not tried.
    """
    events = KnownEvents(page, known)
    if not (reading := events.closest_reading(_ends_and_middle(known), least_covered)):
        return None
    rows = events.by_row(reading)
    rules = {"title": reading.title.rule, "date": reading.date.rule}
    if time := fit_times(page, reading, rows):
        rules["time"] = time
    venue, place = _fit_places(page, reading.anchors, rows)
    if venue:
        rules["venue"] = venue
    return ListFit(rules, place, {event for row in rows for event in row}, sum(not row for row in rows))


def fit_times(
    page: PageColumns, reading: RowReading, rows: list[list[EventCandidate]], are_all_known: bool = True
) -> Rule | None:
    """The column that gives the most rows their known times, if it does better than the dates' own times.

    Unless all are known, further times count in a column's favour if they look like showtimes.
    """
    wanted = [{event.start.time for event in row if event.start.time is not None} for row in rows]
    own = [page.mentions[index].time for index in reading.dates.mentions.tolist()]

    def worth(pairs: Pairs | None) -> float:
        given: list[list[Mention]] = [[] for _ in rows]
        if pairs:
            indexes = pairs.proposal.column.mentions[pairs.cells].tolist()
            for row, index in zip(pairs.anchors.tolist(), indexes, strict=True):
                given[row].append(page.mentions[index])
        further = _UNKNOWN_TIME if not are_all_known and _are_showtimes(given) else -1
        times = [{one.time for one in found} or {time} - {None} for found, time in zip(given, own, strict=True)]
        return sum(_times_worth(found, known, further) for found, known in zip(times, wanted, strict=True))

    anchors = reading.anchors
    timed = [(row, event) for row, events in enumerate(rows) for event in events if "time" in event.spans]
    seeds = [(row, event) for row, event in timed if not are_all_known or event.start.time != own[row]]
    options = [
        pairs
        for row, event in _ends_and_middle(seeds)
        for proposal in mention_columns(page, page.mention_at(event.spans["time"]), of_times=True)
        for pairs in row_pairings(page, anchors, row, proposal, several=True)
    ]
    best = max([None, *options], key=worth)
    return best.rule if best else None


def _are_showtimes(rows: list[list[Mention]]) -> bool:
    """Doors and a start, or a start and an end, come in twos. Showtimes are more, and rise in long steps."""
    if any(one.role not in (None, "event") or one.end_time for row in rows for one in row):
        return False
    minutes = [[60 * one.time.hour + one.time.minute for one in row if one.time] for row in rows]
    steps = [later - earlier for row in minutes for earlier, later in pairwise(row)]
    return max(map(len, minutes)) > 2 and min(steps) >= _SHOWTIMES_APART


def _times_worth(given: set[dt.time | None], wanted: set[dt.time], further: float) -> float:
    """`further` is the worth of each time beyond the known ones."""
    if not wanted and len(given) == 1:
        return _UNKNOWN_TIME
    if wanted and given and not given & wanted:
        return -len(given)
    return len(given & wanted) + further * len(given - wanted)


def _fit_places(page: PageColumns, anchors: Column, rows: list[list[EventCandidate]]) -> tuple[Rule | None, str | None]:
    """The column, and the place for the other rows, that give the most rows their known place."""
    wanted = {row: events[0].written_place for row, events in enumerate(rows) if events}

    def outcome(pairs: Pairs | None) -> tuple[int, str | None]:
        cells = (
            zip(pairs.anchors.tolist(), pairs.proposal.column.take(pairs.cells).spans(), strict=True) if pairs else ()
        )
        given = {row: page.layout.read(span) for row, span in cells}
        right = sum(given[row] == place for row, place in wanted.items() if row in given)
        others = Counter(place for row, place in wanted.items() if row not in given)
        place, count = others.most_common(1)[0] if others else (None, 0)
        return right + count, place

    seeds = [(row, span) for row in wanted if (span := rows[row][0].place_span)]
    options = (
        pairs
        for row, span in _ends_and_middle(seeds)
        for proposal in text_columns(page, span)
        for pairs in row_pairings(page, anchors, row, proposal, several=False)
    )
    best, best_count = None, -1
    for pairs in chain(options, [None]):
        if (count := outcome(pairs)[0]) > best_count:
            best, best_count = pairs, count
        if best_count == len(wanted):
            break
    return best.rule if best else None, outcome(best)[1]


def _ends_and_middle(seeds: list[T]) -> list[T]:
    return list(dict.fromkeys((seeds[len(seeds) // 2], seeds[0], seeds[-1]))) if seeds else []
