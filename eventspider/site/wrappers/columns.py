"""A list's columns: the cells that a rule finds all over a page."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eventspider.page.dates import Mention
from eventspider.page.dates.mention import NO_START_ROLES
from eventspider.page.layout import Element, Layout, Node, Span
from eventspider.site.wrappers.rules import Rule, Unit, select

Indexes = NDArray[Any]

_EDGES = " \n,;:|｜/-–—·•@＠~：、。>»*"
_LINE = re.compile("[^\n]+")
_AFTER_DATE = re.compile(r"[.)\]）]+ ?|[a-zà-ÿ]{1,3} ")
_BEFORE_DATE = re.compile(r" [a-zà-ÿ]{1,4}$| ?[(\[（]$")
"""Brackets and short words, such as "on" and "at", that join a date to the text beside it."""


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """Cells in page order."""

    starts: Indexes
    ends: Indexes
    nodes: Indexes
    """The layout's node for each cell's element."""
    mentions: Indexes
    """For dates and times, each one's index among the page's mentions."""

    @classmethod
    def of(cls, cells: Iterable[tuple[int, int, int, int]]) -> Column:
        return cls(*np.array(list(cells), np.int64).reshape(-1, 4).T)

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, cells: NDArray[Any]) -> Column:
        return Column(self.starts[cells], self.ends[cells], self.nodes[cells], self.mentions[cells])

    def spans(self) -> list[Span]:
        return list(map(Span, self.starts.tolist(), self.ends.tolist()))


class PageColumns:
    """Applies rules to one page. Rules share paths, so each is followed once."""

    def __init__(self, layout: Layout, mentions: list[Mention]) -> None:
        self.layout, self.mentions = layout, mentions
        self.days = np.array([mention.day.toordinal() if mention.day else 0 for mention in mentions], np.int64)
        self._block_starts = np.array(layout.starts, np.int64)
        self.node_starts, self.node_ends = _node_spans(layout)
        self.parents = np.array([node.parent.index if node.parent else 0 for node in layout.nodes])
        self._block_nodes = np.array([block.node.index for block in layout.blocks], np.int64)
        self._node_of = layout.by_element
        self._mention_starts = [mention.span.start for mention in mentions]
        self.nodes = cache(self._nodes)
        self.units = cache(self._units)
        self._cells = cache(self._cut_cells)
        self._stretches = cache(self._undated)
        self.texts = cache(self._texts)
        self._mentioned = cache(self._find_mentioned)

    def mention_at(self, span: Span) -> int:
        return bisect_left(self._mention_starts, span.start)

    def blocks_at(self, offsets: Indexes) -> Indexes:
        return np.maximum(self._block_starts.searchsorted(offsets, "right") - 1, 0)

    def nodes_at(self, offsets: Indexes) -> Indexes:
        """The innermost element that holds each offset."""
        return self._block_nodes[self.blocks_at(offsets)]

    def span_of(self, element: Element) -> Span:
        """The text of an element that has some."""
        return self.layout.span_of(self._node_of[element])

    def _texts(self, rule: Rule) -> Column:
        """The titles or places that `rule` finds."""
        cut = rule._replace(xpath="")
        return Column.of(cell for node in self.nodes(rule.xpath) for cell in self._cells(node, cut))

    def dates(self, rule: Rule) -> Column:
        return self._mentioned(self.nodes(rule.xpath), rule.unit, of_times=False)

    def times(self, rule: Rule) -> Column:
        return self._mentioned(self.nodes(rule.xpath), rule.unit, of_times=True)

    def _nodes(self, xpath: str) -> tuple[Node, ...]:
        """The matches that hold text. Of nested ones, the outermost."""
        kept: list[Node] = []
        for element in select(xpath, self.layout.nodes[0].element):
            node = self._node_of.get(element)
            if node and (not kept or node.first >= kept[-1].last):
                kept.append(node)
        return tuple(kept)

    def _cut_cells(self, node: Node, rule: Rule) -> list[tuple[int, int, int, int]]:
        return [
            (*span, node.index, -1)
            for units in self.units(node, rule.unit, rule.each_line)
            if -len(units) <= rule.line < len(units) and (span := self._cut(rule, units))
        ]

    def _find_mentioned(self, nodes: tuple[Node, ...], unit: Unit, of_times: bool) -> Column:
        is_wanted = [(mention.time if of_times else mention.day) is not None for mention in self.mentions]
        cells = []
        for node in nodes:
            found = [index for index in self._mentions_in(self.layout.span_of(node)) if is_wanted[index]]
            if len(found) > 1:
                found = [index for index in found if self.mentions[index].role not in NO_START_ROLES] or found
            for index in found[:1] if unit == "first" else found:
                cells.append((*self.mentions[index].span, node.index, index))
        return Column.of(cells)

    def _mentions_in(self, span: Span) -> range:
        return range(bisect_left(self._mention_starts, span.start), bisect_left(self._mention_starts, span.end))

    def _units(self, node: Node, unit: Unit, each_line: bool) -> list[list[Span]]:
        """For each cell that an element holds, the stretches that `Rule.line` counts."""
        if unit == "own":
            blocks = self.layout.blocks[node.first : node.last]
            own = [Span(block.start, block.end) for block in blocks if block.node is node and _has_letters(block.text)]
            return [[span] for span in own] if each_line else [own]
        lines = [Span(*line.span()) for line in _LINE.finditer(self.layout.text, *self.layout.span_of(node))]
        by_line = [self._stretches(line) if unit == "undated" else [line] for line in lines]
        return by_line if each_line else [[span for spans in by_line for span in spans]]

    def _undated(self, line: Span) -> list[Span]:
        """The stretches of a line between its dates and times."""
        text, found = self.layout.text, self._mentions_in(line)
        dated = [self.mentions[index].span for index in range(max(found.start - 1, 0), found.stop)]
        dated = [span for span in dated if span.end > line.start]
        stretches = []
        for start, end in zip(
            [line.start, *(span.end for span in dated)], [*(s.start for s in dated), line.end], strict=True
        ):
            is_after_date, is_before_date = start > line.start, end < line.end
            start, end = _trimmed(text, start, end)
            if is_after_date and (joint := _AFTER_DATE.match(text, start, end)):
                start = joint.end()
            if is_before_date and (joint := _BEFORE_DATE.search(text, start, end)):
                end = joint.start()
            start, end = _trimmed(text, start, end)
            if _has_letters(words := text[start:end]) and not (len(words) <= 4 and words.islower()):
                stretches.append(Span(start, end))
        return stretches

    def _cut(self, rule: Rule, units: list[Span]) -> Span | None:
        """A label that a cell lacks rules it out, but a separator does not."""
        start, end = units[rule.line]
        if not rule.unit and not rule.after:
            end = units[-1].end
        text = self.layout.text[start:end]
        before = rule.before if rule.before in text or _has_letters(rule.before) else ""
        found = Rule(rule.xpath, 0, before, rule.after).cut(text)
        if not found or not any(map(str.isalnum, text[found[0] : found[1]])):
            return None
        return _trimmed(self.layout.text, start + found[0], start + found[1])


def _node_spans(layout: Layout) -> tuple[Indexes, Indexes]:
    """`Layout.span_of` for all nodes at once."""
    starts = np.array(layout.starts or [0], np.int64)
    ends = np.array([block.end for block in layout.blocks] or [0], np.int64)
    return starts[[node.first for node in layout.nodes]], ends[[node.last - 1 for node in layout.nodes]]


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _trimmed(text: str, start: int, end: int) -> Span:
    rest = text[start:end].lstrip(_EDGES)
    start = max(end - len(rest), start)
    return Span(start, start + len(rest.rstrip(_EDGES)))
