"""The ways to read a page as a list, given where one event's title and date stand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from eventspider.page.layout import Node, Span
from eventspider.site.wrappers.columns import Column, Indexes, PageColumns
from eventspider.site.wrappers.induce.proposals import affixes, holders
from eventspider.site.wrappers.induce.selectors import column_paths
from eventspider.site.wrappers.pairing import pair
from eventspider.site.wrappers.rules import ANYWHERE, Pairing, Rule, Unit

_MOST_LEVELS = 3
"""How many elements round a value are tried as its cell."""
_MOST_UNITS = 4
_NO_OWNER = -1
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

    @property
    def own_span(self) -> Span:
        return Span(int(self.column.starts[self.own]), int(self.column.ends[self.own]))


@dataclass(frozen=True, slots=True)
class Pairs:
    """A proposed column, paired with anchors."""

    proposal: Proposal
    rule: Rule
    anchors: np.ndarray
    cells: np.ndarray

    @property
    def cells_used(self) -> int:
        return len(set(self.cells.tolist()))


def text_columns(page: PageColumns, span: Span) -> Iterator[Proposal]:
    """The distinct columns that have the title or place at `span` as a cell, exactly or with a little more."""
    if span.start < page.layout.body_start:
        return
    seen = set()
    for level, node in enumerate(_cell_nodes(page, holders(page.layout, span)[0])):
        cuts = list(_cuts(page, node, span))
        paths = _paths(page, node) if cuts else ()
        for form, rule in ((form, cut._replace(xpath=xpath)) for form, xpath in paths for cut in cuts):
            column = page.texts(rule)
            own = np.flatnonzero((column.starts < span.end) & (span.start < column.ends))
            key = column.starts.tobytes() + column.ends.tobytes()
            if len(own) == 1 and key not in seen:
                seen.add(key)
                yield Proposal(rule, column, int(own[0]), form, level)


def mention_columns(page: PageColumns, index: int, of_times: bool = False) -> Iterator[Proposal]:
    """The distinct columns of dates, or of times, that have the page's mention `index` as a cell."""
    seen = set()
    nodes = [*_cell_nodes(page, page.layout.node_at(page.mentions[index].span.start)), page.layout.nodes[0]]
    units: tuple[Unit, ...] = ("first", "")
    for level, node in enumerate(nodes):
        paths = _paths(page, node)
        for form, rule in ((form, Rule(xpath, unit=unit)) for form, xpath in paths for unit in units):
            column = page.times(rule) if of_times else page.dates(rule)
            own, key = np.flatnonzero(column.mentions == index), column.mentions.tobytes()
            if len(own) and key not in seen:
                seen.add(key)
                yield Proposal(rule, column, int(own[0]), form, level)


def pairings(page: PageColumns, anchors: Column, own: int, proposal: Proposal, several: bool) -> Iterator[Pairs]:
    """Each way to pair the column with `anchors` that gives the anchor `own` the proposal's own cell.

    With `several`, an anchor may get more than one cell.
    """
    offset, node, reach = proposal.own_span.start, page.layout.nodes[anchors.nodes[own]], 0
    while node.parent and not page.node_starts[node.index] <= offset < page.node_ends[node.index]:
        node, reach = node.parent, reach + 1
    ways: list[Pairing] = ["after", "shared after", "all after"]
    if offset < anchors.starts[own]:
        ways = ["before", "shared before", "all before"]
    seen = set()
    for pairing, limit in product(ways if several else ways[:2], (reach, ANYWHERE)):
        owners, cells = pair(page, anchors, proposal.column, pairing, limit)
        if ((owners == own) & (cells == proposal.own)).any() and (
            key := owners.tobytes() + cells.tobytes()
        ) not in seen:
            seen.add(key)
            yield Pairs(proposal, proposal.rule._replace(pairing=pairing, reach=limit), owners, cells)


def row_pairings(page: PageColumns, anchors: Column, own: int, proposal: Proposal, several: bool) -> Iterator[Pairs]:
    """The `pairings` for times or places, which give no row a cell from another row's own element."""
    owners = _owners(page, anchors, proposal.column)
    for pairs in pairings(page, anchors, own, proposal, several):
        owner = owners[pairs.cells]
        if ((owner == _NO_OWNER) | (owner == pairs.anchors)).all():
            yield pairs


def _owners(page: PageColumns, anchors: Column, cells: Column) -> Indexes:
    """For each cell, the anchor that alone shares an element with it. A heading over several rows has none."""
    nodes = page.nodes_at(cells.starts)
    while True:
        first, last = (anchors.starts.searchsorted(edges[nodes]) for edges in (page.node_starts, page.node_ends))
        if (first < last).all():
            return np.where(last - first == 1, first, _NO_OWNER)
        nodes = np.where(first < last, nodes, page.parents[nodes])


def _cell_nodes(page: PageColumns, node: Node) -> list[Node]:
    """The element and its nearest ancestors. Of those that hold nothing more, only the innermost two and the last."""
    line = [node]
    while line[-1].parent and line[-1].parent.parent:
        line.append(line[-1].parent)
    last_of_size = {outer.last - outer.first: outer for outer in line}
    return list(dict.fromkeys([*line[:2], *islice(last_of_size.values(), _MOST_LEVELS)]))


def _paths(page: PageColumns, node: Node) -> Iterator[tuple[str, str]]:
    """One XPath for each distinct set of elements."""
    seen = set()
    for form, xpath in column_paths(node.element):
        if node in (nodes := page.nodes(xpath)) and nodes not in seen:
            seen.add(nodes)
            yield form, xpath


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
