"""Days that take their month from elsewhere: a heading above the rows, a month grid, their weekday."""

from __future__ import annotations

import re
from datetime import date
from itertools import pairwise

from eventspider.page.dates.evidence import valid_day
from eventspider.page.dates.stamp import Stamp
from eventspider.page.dates.tokens import Tokens
from eventspider.page.layout import Layout, Node

_DAY_CLASS = re.compile("day|date|tag|jour|dia|fecha", re.IGNORECASE)
_LINKED = re.compile(r"~?[-a&,]~?f?").fullmatch
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "th", "dt", "summary", "caption"})
_GRID_CELLS = 20
_NAVIGATION_TOKENS = 12
"""Month names this close together are "previous" and "next" links round one heading."""


def inherit_months(stamps: list[Stamp], tokens: Tokens, layout: Layout | None) -> None:
    """Give lone days the month of the heading above them, and dates the year of their month's heading."""
    _complete_ranges(stamps, tokens)
    headings: list[Stamp] = []
    lone: list[Stamp] = []
    for stamp in stamps:
        if stamp.form == "heading" and stamp.month:
            if lone or (headings and stamp.first - headings[-1].last > _NAVIGATION_TOKENS):
                _fill(lone, headings, tokens, layout)
                headings, lone = [], []
            headings.append(stamp)
        elif stamp.form == "heading":
            if layout and _is_in_heading(_node_of(stamp, tokens, layout)):
                stamp.form = "year"
        elif stamp.day and stamp.month is None:
            lone.append(stamp)
        elif stamp.day and stamp.year is None:
            year = next((heading.year for heading in reversed(headings[-12:]) if heading.month == stamp.month), None)
            if year and _fits(stamp, year, stamp.month):
                stamp.year, stamp.inherited = year, True
    _fill(lone, headings, tokens, layout)


def _node_of(stamp: Stamp, tokens: Tokens, layout: Layout) -> Node:
    return layout.blocks[layout.block_at(tokens.start(stamp.first))].node


def _is_in_heading(node: Node) -> bool:
    return node.tag in _HEADINGS or (node.parent is not None and node.parent.tag in _HEADINGS)


def _complete_ranges(stamps: list[Stamp], tokens: Tokens) -> None:
    """In "Mon 15 - Thu 18 June" and "3月5日(金)~7日(日)" one month serves both days."""
    for before, after in pairwise(stamps):
        if before.day and after.day and _LINKED(tokens.symbols, before.last, after.first):
            wraps = int(after.day < before.day)
            if after.month and not before.month:
                before.month, before.year = _shifted(after, -wraps)
            elif before.month and not after.month:
                after.month, after.year = _shifted(before, wraps)


def months_from_weekdays(stamps: list[Stamp], tokens: Tokens, start: date) -> None:
    """Put "Sat 6" in the month, near the date before it or else near `start`, whose 6th is a Saturday."""
    previous = None
    for stamp in stamps:
        if stamp.month and stamp.year:
            previous = valid_day(stamp.year, stamp.month, stamp.day or 1)
        elif (
            stamp.day and stamp.weekday is not None and not stamp.month and tokens.symbols[stamp.first - 1] in "\n~-&|"
        ):
            days = (
                valid_day(anchor.year + (anchor.month - 1 + step) // 12, (anchor.month - 1 + step) % 12 + 1, stamp.day)
                for anchor in filter(None, (previous, start))
                for step in (0, 1, -1)
            )
            if day := next((day for day in days if day and day.weekday() == stamp.weekday), None):
                stamp.month, stamp.year, stamp.inherited, previous = day.month, day.year, True, day


def _fits(stamp: Stamp, year: int | None, month: int | None) -> bool:
    day = valid_day(year, month or 0, stamp.day or 0) if year else None
    return day is None or stamp.weekday in (None, day.weekday())


def _shifted(heading: Stamp, months: int) -> tuple[int, int | None]:
    years, month = divmod((heading.month or 1) - 1 + months, 12)
    return month + 1, heading.year and heading.year + years


def _chosen(headings: list[Stamp], first: Stamp) -> Stamp | None:
    """The heading that the rows belong to, when links to other months stand beside it."""
    dated = [heading for heading in headings if heading.year and _fits(first, heading.year, heading.month)]
    if len({heading.month for heading in headings}) == 1:
        return (dated or headings)[-1]
    if len(dated) == 3 and _shifted(dated[0], 1) == (dated[1].month, dated[1].year):
        return dated[1]
    return dated[-1] if dated else headings[-1] if headings and first.weekday is None else None


def _fill(lone: list[Stamp], headings: list[Stamp], tokens: Tokens, layout: Layout | None) -> None:
    heading = _chosen(headings, lone[0]) if lone else None
    if heading is None:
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
    node = _node_of(stamp, tokens, layout)
    return _is_in_heading(node) or any(
        box.tag == "time" or _DAY_CLASS.search(box.element.get("class", "")) for box in (node, node.parent or node)
    )


def empty_cells(stamps: list[Stamp], tokens: Tokens, layout: Layout | None) -> set[int]:
    """The first tokens of the days in a grid that have nothing under them."""
    empty = set()
    for before, stamp in pairwise(stamps):
        if before.form == stamp.form == "lone" and tokens.symbols[before.last : stamp.first] == "\n":
            empty.add(before.first)
            if layout and _is_alone_in_cell(_node_of(stamp, tokens, layout)):
                empty.add(stamp.first)
    return empty


def _is_alone_in_cell(node: Node) -> bool:
    while node.parent and node.tag != "td" and node.last - node.first == 1:
        node = node.parent
    return node.tag == "td" and node.last - node.first == 1
