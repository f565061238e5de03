"""Days in attributes such as `datetime` and `data-date`. They complete the visible text and never overrule it."""

from __future__ import annotations

from bisect import bisect_left

from eventspider.page.dates.evidence import Marked
from eventspider.page.dates.mention import Mention
from eventspider.page.dates.stamp import Stamp
from eventspider.page.dates.tokens import Tokens
from eventspider.page.layout import Layout, Span

_LARGEST_CELL = 40
"""Text blocks in an element whose attribute can speak for all of it."""


def fill_from_attributes(stamps: list[Stamp], marks: list[Marked], tokens: Tokens) -> None:
    """Complete each visible day from an attribute round it that gives the same day."""
    starts = [tokens.start(stamp.last - 1) for stamp in stamps]
    for mark in reversed(marks):
        first = bisect_left(starts, mark.span.start)
        for stamp in stamps[first : min(bisect_left(starts, mark.span.end), first + 8)]:
            if stamp.year is None and stamp.day == mark.day.day and stamp.month in (None, mark.day.month):
                stamp.month, stamp.year, stamp.from_attribute = mark.day.month, mark.day.year, True


def add_marked_days(mentions: list[Mention], marks: list[Marked], layout: Layout) -> list[Mention]:
    """`mentions` with the days that only an attribute gives."""
    ends = [mention.span.end for mention in mentions]
    added: list[Mention] = []
    innermost = len(layout.text)
    for mark in reversed(marks):
        if innermost < mark.span.end:
            continue
        innermost = mark.span.start
        index = bisect_left(ends, mark.span.start + 1)
        inside = [mention for mention in mentions[index : index + _LARGEST_CELL] if mention.span.start < mark.span.end]
        if not inside:
            added += _unseen(mark, layout)
        elif not any(mention.day and not mention.relative for mention in inside):
            _date_first(inside[0], mark)
    return sorted(mentions + added, key=lambda mention: mention.span)


def _date_first(mention: Mention, mark: Marked) -> None:
    may_be_another_day = mark.is_utc and mention.time not in (None, mark.time)
    if not may_be_another_day:
        mention.day, mention.from_attribute, mention.relative = mark.day, True, False


def _unseen(mark: Marked, layout: Layout) -> list[Mention]:
    """A mention on the element's first words, unless it is an empty cell or a control of the calendar."""
    node, block = mark.node, layout.blocks[mark.node.first]
    size = node.last - node.first
    is_control = "button" in (node.tag, node.parent and node.parent.tag) or (node.tag == "a" and size == 1)
    if size > _LARGEST_CELL or is_control or (size == 1 and block.text.isdigit()):
        return []
    time = None if mark.is_utc else mark.time
    return [Mention(span=Span(block.start, block.end), day=mark.day, time=time, from_attribute=True)]
