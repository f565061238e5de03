"""The ways to read a page as a list, given where one event's title and date stand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from eventspider.page.layout import Node, Span
from eventspider.site.wrappers.columns import Column, PageColumns
from eventspider.site.wrappers.induce.proposals import affixes, holders
from eventspider.site.wrappers.induce.selectors import column_paths
from eventspider.site.wrappers.pairing import levels_apart, pair
from eventspider.site.wrappers.rules import ANYWHERE, Pairing, Rule, Unit

_MOST_LEVELS = 3
"""How many elements round a value are tried as its cell."""
_MOST_UNITS = 4
_UNITS: tuple[tuple[Unit, bool], ...] = (
    ("", False),
    ("undated", False),
    ("own", False),
    ("", True),
    ("undated", True),
    ("own", True),
)


class Proposal(NamedTuple):
    """A rule, and the column that it finds."""

    rule: Rule
    column: Column
    own: int
    """The cell that the rule was made from."""
    form: str
    """The form of its XPath."""
    level: int
    """How far above the value's own element its cells lie."""


@dataclass(frozen=True, slots=True)
class Pairs:
    """A proposed column, paired with anchors."""

    proposal: Proposal
    rule: Rule
    anchors: np.ndarray
    cells: np.ndarray


def text_columns(page: PageColumns, span: Span) -> list[Proposal]:
    """The distinct columns that have the title or place at `span` as a cell, exactly or with a little more."""
    found: dict[bytes, Proposal] = {}
    if span.start < page.layout.body_start:
        return []
    for level, node in enumerate(_cell_nodes(page, holders(page.layout, span)[0])):
        cuts = list(_cuts(page, node, span))
        for (form, xpath), cut in product(_paths(page, node) if cuts else (), cuts):
            rule = cut._replace(xpath=xpath)
            column = page.texts(rule)
            own = np.flatnonzero((column.starts < span.end) & (span.start < column.ends))
            if len(own) == 1:
                key = column.starts.tobytes() + column.ends.tobytes()
                found.setdefault(key, Proposal(rule, column, int(own[0]), form, level))
    return list(found.values())


def mention_columns(page: PageColumns, index: int, of_times: bool = False) -> list[Proposal]:
    """The distinct columns of dates, or of times, that have the page's mention `index` as a cell."""
    found: dict[bytes, Proposal] = {}
    nodes = [*_cell_nodes(page, page.layout.node_at(page.mentions[index].span.start)), page.layout.nodes[0]]
    units: tuple[Unit, ...] = ("first", "")
    for level, node in enumerate(nodes):
        for (form, xpath), unit in product(_paths(page, node), units):
            rule = Rule(xpath, unit=unit)
            column = page.times(rule) if of_times else page.dates(rule)
            if len(own := np.flatnonzero(column.mentions == index)):
                found.setdefault(column.mentions.tobytes(), Proposal(rule, column, int(own[0]), form, level))
    return list(found.values())


def pairings(page: PageColumns, anchors: Column, own: int, proposal: Proposal, several: bool) -> Iterator[Pairs]:
    """Each way to pair the column with `anchors` that gives the anchor `own` the proposal's own cell.

    With `several`, an anchor may get more than one cell.
    """
    offset = proposal.column.starts[[proposal.own]]
    reach = int(levels_apart(page, anchors.nodes[[own]], offset)[0])
    ways: list[Pairing] = ["after", "shared after", "all after"]
    if offset[0] < anchors.starts[own]:
        ways = ["before", "shared before", "all before"]
    seen = set()
    for pairing, limit in product(ways if several else ways[:2], (reach, ANYWHERE)):
        owners, cells = pair(page, anchors, proposal.column, pairing, limit)
        if ((owners == own) & (cells == proposal.own)).any() and (
            key := owners.tobytes() + cells.tobytes()
        ) not in seen:
            seen.add(key)
            yield Pairs(proposal, proposal.rule._replace(pairing=pairing, reach=limit), owners, cells)


def _cell_nodes(page: PageColumns, node: Node) -> list[Node]:
    """The element and its nearest ancestors. Of those that hold nothing more, only the innermost two and the last."""
    line = [node]
    while line[-1].parent and line[-1].parent.parent:
        line.append(line[-1].parent)
    last_of_size = {outer.last - outer.first: outer for outer in line}
    return list(dict.fromkeys([*line[:2], *islice(last_of_size.values(), _MOST_LEVELS)]))


def _paths(page: PageColumns, node: Node) -> list[tuple[str, str]]:
    """One XPath for each distinct set of elements."""
    found: dict[tuple[Node, ...], tuple[str, str]] = {}
    for form, xpath in column_paths(node.element):
        if node in (nodes := page.nodes(xpath)):
            found.setdefault(nodes, (form, xpath))
    return list(found.values())


def _cuts(page: PageColumns, node: Node, span: Span) -> Iterator[Rule]:
    """The ways to cut `span` out of the element's text, as rules without an XPath."""
    text = page.layout.text
    for unit, each_line in _UNITS:
        cells = page.units(node, unit, each_line)
        if each_line and len(cells) < 2:
            continue
        for units in cells:
            for index, (start, end) in enumerate(units):
                if not start <= span.start < end:
                    continue
                lines = [index] * (index < _MOST_UNITS) + [-1] * (0 < index == len(units) - 1)
                if (
                    not unit
                    and span.end <= units[-1].end
                    and end <= span.end
                    and units[-1].end - start <= 2 * (span.end - span.start)
                ):
                    yield from (Rule("", line, unit=unit, each_line=each_line) for line in lines[:1])
                if span.end - end > end - span.start:
                    continue
                for line, (before, after) in product(lines, affixes(text, Span(start, end), span)):
                    yield Rule("", line, before, after or "\n", unit, each_line)
