"""Line breaks inside one date or time, as when day, month and year each have their own element."""

from __future__ import annotations

import re

from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.layout import Layout, Node

_PART = r"(?:[nMWXYo.,mdy()-]{1,6}|[PS]\.?)"
_STACK = re.compile(rf"\n{_PART}(?:\n{_PART})+(?=\n)")
_CLOCK_LINE = r"[tab]?B?(?:C|[nP][AU])"
_JOINS = re.compile(
    r"\n(?:"
    rf"(?:(?<=\n[DG]\n)|(?<=\n[DG]:\n)|(?<=D\|G\n))(?={_CLOCK_LINE})"  # "Doors:" above its time
    rf"|(?<=[CAU]\n)(?=[DG]:?\n?{_CLOCK_LINE}|[CP][AU]?G\n)"  # the show below the doors
    r"|(?<=[CAUnYMFo)]\n)(?=-\n?[CPnMWFY][^\n]{0,20}\n(?!-))"  # before the dash of a range
    r"|(?:(?<=[CAUnYMFo)]-\n)|(?<=\n-\n))(?=[CPnMWF])"  # and after it
    r"|(?<=[Cn]\n)(?=[AU]\n)"  # "pm" below its time
    r"|(?<=\nW\n)(?<!\nW\nW\n)(?=[FS]|no?\.?M|M\.?n)|(?<=\nW[.,]\n)(?=[FSP]|no?\.?M|M\.?n)"  # a weekday
    r")"
)
_HAS_MONTH_OR_WEEKDAY = re.compile("[MWXm]|Y\n[PS]").search
_PART_NAMES = {"n": "day", "M": "month", "X": "month", "W": "weekday", "Y": "year"}
_APART = -1
_SMALL_BOX = 14
"""Text blocks in an element that holds one date, or one row."""


def join_stacks(tokens: DateTokens, layout: Layout | None) -> str:
    """The symbols, with "~" for each line break that a date or time runs across."""
    symbols = list(tokens.symbols)
    for stack in _STACK.finditer(tokens.symbols):
        if _HAS_MONTH_OR_WEEKDAY(stack[0]):
            for index in _inner_breaks(tokens, layout, stack):
                symbols[index] = "~"
    for match in _JOINS.finditer(tokens.symbols):
        index = match.start()
        line = tokens.symbols.rfind("\n", 0, index) + 1
        is_bullet = tokens.symbols[index + 1] == "-" == tokens.symbols[line]
        if not is_bullet:
            symbols[index] = "~"
    return "".join(symbols)


def _inner_breaks(tokens: DateTokens, layout: Layout | None, stack: re.Match[str]) -> list[int]:
    """Join the lines that are closest in the tree first, as long as no date gets two days or two months."""
    lines = stack[0][1:].split("\n")
    breaks = [stack.start() + match.start() for match in re.finditer("\n", stack[0])][1:]
    parts = [_parts(line) for line in lines]
    weekday_lines = "".join("W" if line == "W" else " " for line in lines)
    for header in re.finditer("W{3,}", weekday_lines):  # the top row of a month grid belongs to no date
        parts[header.start() : header.end()] = [set() for _ in header[0]]
    # A group is its first line, its last line and its parts. It is kept up to date at those two lines.
    groups = [(number, number, own) for number, own in enumerate(parts)]
    closeness = [_closeness(layout, tokens.start(index)) for index in breaks]
    joined = []
    for number in sorted(range(len(breaks)), key=lambda number: -closeness[number]):
        first, _, above = groups[number]
        _, last, below = groups[number + 1]
        if closeness[number] != _APART and above and below and above.isdisjoint(below):
            groups[first] = groups[last] = (first, last, above | below)
            joined.append(breaks[number])
    return joined


def _parts(line: str) -> set[str]:
    """Which of day, month, weekday and year a line gives."""
    line = line.replace("nm", "M").replace("P", "nM").replace("S", "nM").replace("(m)", "W").replace("(d)", "W")
    return {_PART_NAMES[symbol] for symbol in line if symbol in _PART_NAMES}


def _closeness(layout: Layout | None, offset: int) -> int:
    """The depth of the element that holds both lines, or `_APART` if the upper one is a heading over many rows."""
    if layout is None:
        return 0
    if offset < layout.body_start:
        return _APART
    index = layout.block_at(offset + 1)
    above, below = layout.blocks[index - 1].node, layout.blocks[index].node
    box: Node = below
    while box.parent and box.first >= index:
        box = box.parent
    is_small = box.last - box.first <= _SMALL_BOX
    are_cousins = above.depth == below.depth and below.depth - box.depth <= 2
    return box.depth if is_small or are_cousins else _APART
