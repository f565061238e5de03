"""Days in attributes such as `datetime` and `data-date`. They complete the visible text and never overrule it."""

from __future__ import annotations

from bisect import bisect_left

from eventspider.page.dates.context.evidence import AttributeDay
from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.mention import Mention
from eventspider.page.dates.written_day import WrittenDay
from eventspider.page.layout import Layout, Span

_MOST_DAYS = 8
"""Visible days in one element that its attribute is compared with."""
_LARGEST_CELL = 40
"""Text blocks in an element whose attribute can speak for all of it."""


def fill_from_attributes(days: list[WrittenDay], attributes: list[AttributeDay], tokens: DateTokens) -> None:
    """Complete each visible day from an attribute round it that gives the same day."""
    starts = [tokens.start(written.last - 1) for written in days]
    for attribute in reversed(attributes):
        day = attribute.day
        first = bisect_left(starts, attribute.span.start)
        for written in days[first : min(bisect_left(starts, attribute.span.end), first + _MOST_DAYS)]:
            if written.year is None and written.day == day.day and written.month in (None, day.month):
                written.month, written.year = day.month, day.year
                written.from_attribute = True


def add_attribute_days(mentions: list[Mention], attributes: list[AttributeDay], layout: Layout) -> list[Mention]:
    """`mentions` with the days that only an attribute gives."""
    ends = [mention.span.end for mention in mentions]
    added: list[Mention] = []
    innermost = len(layout.text)
    for attribute in reversed(attributes):
        if innermost < attribute.span.end:  # an element inside this one has a day of its own
            continue
        innermost = attribute.span.start
        index = bisect_left(ends, attribute.span.start + 1)
        inside = [
            mention for mention in mentions[index : index + _LARGEST_CELL] if mention.span.start < attribute.span.end
        ]
        if not inside:
            added += _hidden_mention(attribute, layout)
        elif not any(mention.day and not mention.relative for mention in inside):
            _set_day(inside[0], attribute)
    return sorted(mentions + added, key=lambda mention: mention.span)


def _set_day(mention: Mention, attribute: AttributeDay) -> None:
    may_be_another_day = attribute.is_utc and mention.time not in (None, attribute.time)
    if not may_be_another_day:
        mention.day = attribute.day
        mention.from_attribute, mention.relative = True, False


def _hidden_mention(attribute: AttributeDay, layout: Layout) -> list[Mention]:
    """A mention on the element's first words, unless it is an empty cell or a control of the calendar."""
    node, block = attribute.node, layout.blocks[attribute.node.first]
    size = node.last - node.first
    is_control = "button" in (node.tag, node.parent and node.parent.tag) or (node.tag == "a" and size == 1)
    if size > _LARGEST_CELL or is_control or (size == 1 and block.text.isdigit()):
        return []
    time = None if attribute.is_utc else attribute.time
    return [Mention(span=Span(block.start, block.end), day=attribute.day, time=time, from_attribute=True)]
