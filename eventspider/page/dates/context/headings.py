"""Days that take their month from elsewhere: a heading above the rows, a month grid, their weekday."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.written_day import WrittenDay, valid_day
from eventspider.page.layout import Layout, Node
from eventspider.text.vocabulary import vocabulary

_DAY_CLASS = re.compile("|".join(vocabulary("dates")["day_classes"]), re.IGNORECASE)
_LINKED = re.compile(r"~?[-a&,]~?f?").fullmatch
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "th", "dt", "summary", "caption"})
_FEWEST_GRID_CELLS = 20
_NUMBERS_BEFORE_GRID, _NUMBERS_IN_GRID = 8, 200
"""How far to look for a grid's first cell, and from there for its others."""
_NEW_MONTH_DROP = 14
"""Down a list of rows, a day's number that falls by more than this starts the next month."""
_NAVIGATION_TOKENS = 12
"""Month names this close together are "previous" and "next" links round one heading."""


def inherit_months(days: list[WrittenDay], tokens: DateTokens, layout: Layout | None) -> None:
    """Give lone days the month of the heading above them, and dates the year of their month's heading."""
    _complete_ranges(days, tokens)
    headings: list[WrittenDay] = []
    lone: list[WrittenDay] = []
    for written in days:
        if written.form == "heading" and written.month:
            if lone or (headings and written.first - headings[-1].last > _NAVIGATION_TOKENS):
                _fill_months(lone, headings, tokens, layout)
                headings, lone = [], []
            headings.append(written)
        elif written.form == "heading":
            if layout and _is_in_heading(_node_of(written, tokens, layout)):
                written.form = "year"
        elif written.day and written.month is None:
            lone.append(written)
        elif written.day and written.year is None:
            year = next((heading.year for heading in reversed(headings[-12:]) if heading.month == written.month), None)
            if year and _fits(written, year, written.month):
                written.year, written.inherited = year, True
    _fill_months(lone, headings, tokens, layout)


def _node_of(written: WrittenDay, tokens: DateTokens, layout: Layout) -> Node:
    return layout.node_at(tokens.start(written.first))


def _is_in_heading(node: Node) -> bool:
    return node.tag in _HEADINGS or (node.parent is not None and node.parent.tag in _HEADINGS)


def _complete_ranges(days: list[WrittenDay], tokens: DateTokens) -> None:
    """In "Mon 15 - Thu 18 June" and "3月5日(金)~7日(日)" one month serves both days."""
    for before, after in pairwise(days):
        if before.day and after.day and _LINKED(tokens.symbols, before.last, after.first):
            wraps = int(after.day < before.day)
            if after.month and not before.month:
                before.month, before.year = _shifted(after, -wraps)
            elif before.month and not after.month:
                after.month, after.year = _shifted(before, wraps)


def months_from_weekdays(days: list[WrittenDay], tokens: DateTokens, start: date) -> None:
    """Put "Sat 6" in the month, near the date before it or else near `start`, whose 6th is a Saturday."""
    previous = None
    for written in days:
        if written.month and written.year:
            previous = valid_day(written.year, written.month, written.day or 1)
        is_day_with_weekday = written.day and written.weekday is not None and not written.month
        if is_day_with_weekday and tokens.symbols[written.first - 1] in "\n~-&|":
            options = (day for near in (previous, start) if near for day in _same_number_near(written.day or 0, near))
            if day := next(filter(written.fits_weekday, options), None):
                written.month, written.year, written.inherited = day.month, day.year, True
                previous = day


def _same_number_near(number: int, near: date) -> Iterator[date]:
    """The day with this number in the month of `near`, the next month and the previous one."""
    for step in (0, 1, -1):
        years, month = divmod(near.month - 1 + step, 12)
        if day := valid_day(near.year + years, month + 1, number):
            yield day


def _fits(written: WrittenDay, year: int | None, month: int | None) -> bool:
    day = valid_day(year, month or 0, written.day or 0) if year else None
    return day is None or written.fits_weekday(day)


def _shifted(heading: WrittenDay, months: int) -> tuple[int, int | None]:
    """The month and year that lie `months` after those of `heading`."""
    years, month = divmod((heading.month or 1) - 1 + months, 12)
    return month + 1, heading.year and heading.year + years


def _own_heading(headings: list[WrittenDay], first: WrittenDay) -> WrittenDay | None:
    """The heading that the rows belong to, when links to other months stand beside it."""
    dated = [heading for heading in headings if heading.year and _fits(first, heading.year, heading.month)]
    if len({heading.month for heading in headings}) == 1:
        return (dated or headings)[-1]
    if len(dated) == 3 and _shifted(dated[0], 1) == (dated[1].month, dated[1].year):  # previous, this and next
        return dated[1]
    if dated:
        return dated[-1]
    return headings[-1] if headings and first.weekday is None else None


def _fill_months(lone: list[WrittenDay], headings: list[WrittenDay], tokens: DateTokens, layout: Layout | None) -> None:
    """Give the lone days under `headings` their month. A grid may run into the months before and after."""
    heading = _own_heading(headings, lone[0]) if lone else None
    if heading is None:
        return
    cells = _grid_cells(lone)
    rows = cells or [written for written in lone if _is_plainly_a_day(written, tokens, layout)]
    numbers = [written.day or 0 for written in rows]
    opens_in_previous_month = bool(cells) and numbers[0] > 20 and 1 in numbers[:7]
    shift = -1 if opens_in_previous_month else 0
    for index, written in enumerate(rows):
        if index and numbers[index] < numbers[index - 1] - (0 if cells else _NEW_MONTH_DROP):
            shift += 1
        if shift > 1:
            return
        for months in (shift, 0):
            month, year = _shifted(heading, months)
            if _fits(written, year, month):
                written.month, written.year, written.inherited = month, year, True
                break


def _grid_cells(lone: list[WrittenDay]) -> list[WrittenDay]:
    """The days that count through a month, if some do. Stray numbers inside the cells are left out."""
    best: list[WrittenDay] = []
    for start in range(min(len(lone), _NUMBERS_BEFORE_GRID)):
        cells = [lone[start]]
        for written in lone[start + 1 : start + _NUMBERS_IN_GRID]:
            last = cells[-1].day or 0
            if written.day == last + 1 or (written.day == 1 and last >= 28):
                cells.append(written)
        best = max(best, cells, key=len)
    return best if len(best) >= _FEWEST_GRID_CELLS else []


def _is_plainly_a_day(written: WrittenDay, tokens: DateTokens, layout: Layout | None) -> bool:
    if written.weekday is not None or tokens.symbols[written.last - 1] in "od":
        return True
    if layout is None:
        return False
    node = _node_of(written, tokens, layout)
    return _is_in_heading(node) or any(
        box.tag == "time" or _DAY_CLASS.search(box.element.get("class", "")) for box in (node, node.parent or node)
    )


def empty_cells(days: list[WrittenDay], tokens: DateTokens, layout: Layout | None) -> set[int]:
    """The first tokens of the days in a grid that have nothing under them."""
    empty = set()
    for before, written in pairwise(days):
        if before.form == written.form == "lone" and tokens.symbols[before.last : written.first] == "\n":
            empty.add(before.first)
            if layout and _is_alone_in_cell(_node_of(written, tokens, layout)):
                empty.add(written.first)
    return empty


def _is_alone_in_cell(node: Node) -> bool:
    while node.parent and node.tag != "td" and node.last - node.first == 1:
        node = node.parent
    return node.tag == "td" and node.last - node.first == 1
