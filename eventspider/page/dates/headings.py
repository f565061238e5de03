"""Days that take their month from elsewhere: a heading above the rows, a month grid, an attribute."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import pairwise

from eventspider.page.dates.days import Stamp
from eventspider.page.dates.evidence import Marked, valid_day
from eventspider.page.dates.tokens import Tokens
from eventspider.page.layout import Layout, Node

_DAY_CLASS = re.compile("day|date|tag|jour|dia|fecha", re.IGNORECASE)
_GRID_CELLS = 20
_NAVIGATION_TOKENS = 40
"""Month names this close together are "previous" and "next" links round one heading."""


def fill_from_attributes(stamps: list[Stamp], marks: list[Marked], tokens: Tokens) -> None:
    """Complete each visible day from an attribute round it that gives the same day."""
    starts = [tokens.start(stamp.last - 1) for stamp in stamps]
    for mark in reversed(marks):
        first = bisect_left(starts, mark.span.start)
        for stamp in stamps[first : min(bisect_left(starts, mark.span.end), first + 8)]:
            if stamp.year is None and stamp.day == mark.day.day and stamp.month in (None, mark.day.month):
                stamp.month, stamp.year, stamp.from_attribute = mark.day.month, mark.day.year, True


def inherit_months(stamps: list[Stamp], tokens: Tokens, layout: Layout | None) -> None:
    """Give lone days the month of the heading or date above them, and dates the year of their month's heading."""
    heading: Stamp | None = None
    previous: Stamp | None = None
    lone: list[Stamp] = []
    for index, stamp in enumerate(stamps):
        if stamp.form == "heading" and stamp.month:
            is_link = heading and heading.year and not lone and stamp.first - heading.last < _NAVIGATION_TOKENS
            if not (is_link and not stamp.year and previous is heading):
                _fill(lone, heading, tokens, layout)
                heading, previous, lone = stamp, stamp, []
        elif stamp.day and stamp.month is None:
            if not _complete_range(stamp, stamps[index - 1], tokens):
                lone.append(stamp)
                if stamp.weekday is not None and heading is None:
                    _follow(stamp, previous)
        elif stamp.day:
            previous = stamp
            if (
                stamp.year is None
                and heading
                and heading.month == stamp.month
                and _fits(stamp, heading.year, stamp.month)
            ):
                stamp.year, stamp.inherited = heading.year, heading.year is not None
    _fill(lone, heading, tokens, layout)


def _complete_range(stamp: Stamp, before: Stamp, tokens: Tokens) -> bool:
    """In "3月5日(金)~7日(日)" the second day has the first's month."""
    if (
        before.month
        and before.day
        and 0 < stamp.first - before.last <= 3
        and "\n" not in tokens.symbols[before.last : stamp.first]
    ):
        stamp.month, stamp.year = _shifted(before, int((stamp.day or 0) < before.day))
        return True
    return False


def _follow(stamp: Stamp, previous: Stamp | None) -> None:
    """ "Sat 6" after "Fri 5 March", if the weekdays agree."""
    if previous and previous.day and stamp.day:
        in_step = previous.weekday is not None and (previous.weekday + stamp.day - previous.day) % 7 == stamp.weekday
        if in_step or (previous.year and _fits(stamp, previous.year, previous.month)):
            stamp.month, stamp.year, stamp.inherited = previous.month, previous.year, True


def _fits(stamp: Stamp, year: int | None, month: int | None) -> bool:
    day = valid_day(year, month or 0, stamp.day or 0) if year else None
    return day is None or stamp.weekday in (None, day.weekday())


def _shifted(heading: Stamp, months: int) -> tuple[int, int | None]:
    years, month = divmod((heading.month or 1) - 1 + months, 12)
    return month + 1, heading.year and heading.year + years


def _fill(lone: list[Stamp], heading: Stamp | None, tokens: Tokens, layout: Layout | None) -> None:
    if heading is None or not lone:
        return
    cells = _grid_cells(lone)
    days = cells or [stamp for stamp in lone if _is_plainly_a_day(stamp, tokens, layout)]
    numbers = [stamp.day or 0 for stamp in days]
    shift = -1 if cells and numbers[0] > 20 and 1 in numbers[:7] else 0
    for index, stamp in enumerate(days):
        if index and numbers[index] < numbers[index - 1] - (0 if cells else 14):
            shift += 1
        for months in (shift, 0) if shift < 2 else ():
            month, year = _shifted(heading, months)
            if _fits(stamp, year, month):
                stamp.month, stamp.year, stamp.inherited = month, year, True
                break


def _grid_cells(lone: list[Stamp]) -> list[Stamp]:
    """The stamps that count through a month, if some do. Stray numbers inside the cells are left out."""
    best: list[Stamp] = []
    for start in range(min(len(lone), 8)):
        cells = [lone[start]]
        for stamp in lone[start + 1 : start + 200]:
            last = cells[-1].day or 0
            if stamp.day == last + 1 or (stamp.day == 1 and last >= 28):
                cells.append(stamp)
        best = max(best, cells, key=len)
    return best if len(best) >= _GRID_CELLS else []


def _is_plainly_a_day(stamp: Stamp, tokens: Tokens, layout: Layout | None) -> bool:
    if stamp.weekday is not None or tokens.symbols[stamp.last - 1] in "od":
        return True
    if layout is None:
        return False
    node: Node | None = layout.blocks[layout.block_at(tokens.start(stamp.first))].node
    for _ in range(2):
        if node is None:
            break
        if node.tag in ("time", "th", "dt", "h2", "h3", "h4") or _DAY_CLASS.search(node.element.get("class", "")):
            return True
        node = node.parent
    return False


def empty_cells(stamps: list[Stamp], tokens: Tokens) -> set[int]:
    """The first tokens of lone days that have nothing but the next day after them."""
    return {
        stamp.first
        for stamp, following in pairwise(stamps)
        if stamp.form == following.form == "lone" and tokens.symbols[stamp.last : following.first] == "\n"
    }
