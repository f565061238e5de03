"""A very long page as overlapping windows, so that the models' memory does not grow with its length."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eventspider.model.arrays import Array
from eventspider.page.dates import Mention
from eventspider.page.layout import Block, Layout, Node, Span

WINDOW_BLOCKS, WINDOW_CHARACTERS = 4000, 150_000
"""A window ends at whichever it reaches first. A page of up to twice this is read whole."""
_MARGIN_BLOCKS, _MARGIN_CHARACTERS = 200, 5000
"""A window also sees this much on either side, and of the page's start and end, which often name the venue."""
_LONGEST_UNCUT_BLOCK = 1000


def is_long(layout: Layout) -> bool:
    return len(layout.blocks) > 2 * WINDOW_BLOCKS or len(layout.text) > 2 * WINDOW_CHARACTERS


class Window:
    """Some `stretches` of a page as a page of their own, to find the events in its `core`."""

    def __init__(self, page: Layout, mentions: list[Mention], core: Span, stretches: list[Span]) -> None:
        self.core = core
        self.layout = _excerpt(page, stretches)
        self.mentions: list[Mention] = []
        """With their spans in the window's text."""
        self._originals: dict[int, Mention] = {}
        self._starts = np.cumsum([0, *(end - start for start, end in stretches[:-1])])
        self._shifts = np.array([start for start, _ in stretches]) - self._starts
        for (start, end), shift in zip(stretches, self._shifts.tolist(), strict=True):
            for mention in mentions:
                if start <= mention.span.start and mention.span.end <= end:
                    moved = replace(mention, span=Span(mention.span.start - shift, mention.span.end - shift))
                    self.mentions.append(moved)
                    self._originals[id(moved)] = mention

    def original(self, mention: Mention) -> Mention:
        """The page's mention for one of the window's."""
        return self._originals[id(mention)]

    def shifts(self, offsets: Array | int) -> Array:
        """What to add to offsets in the window's text to get those in the page's."""
        return self._shifts[self._starts.searchsorted(offsets, "right") - 1]

    def on_page(self, span: Span) -> Span:
        shift = int(self.shifts(span.start))
        return Span(span.start + shift, span.end + shift)


def dated_windows(page: Layout, mentions: list[Mention]) -> Iterator[Window]:
    """In page order. A window with no day in or near its core can have no event there, and is left out."""
    size = len(page.text)
    head = Span(0, head_end(page))
    tail = Span(_moved(page, size, -_MARGIN_BLOCKS, -_MARGIN_CHARACTERS), size)
    days = np.array([mention.span.start for mention in mentions if mention.day])
    start = 0
    while start < size:
        end = _moved(page, start, WINDOW_BLOCKS, WINDOW_CHARACTERS)
        seen = Span(
            _moved(page, start, -_MARGIN_BLOCKS, -_MARGIN_CHARACTERS),
            _moved(page, end, _MARGIN_BLOCKS, _MARGIN_CHARACTERS),
        )
        if ((seen.start <= days) & (days < seen.end)).any():
            yield Window(page, mentions, Span(start, end), _joined([head, seen, tail]))
        start = end


def head_end(page: Layout) -> int:
    """Where the opening that every window sees ends."""
    return _moved(page, 0, _MARGIN_BLOCKS, _MARGIN_CHARACTERS)


def _moved(page: Layout, offset: int, blocks: int, characters: int) -> int:
    """`offset` moved by the shorter of two distances, and back to its block's start unless that is far."""
    block = max(page.block_at(offset) + blocks, 0)
    by_blocks = page.starts[block] if block < len(page.starts) else len(page.text)
    moved = min(by_blocks, offset + characters, key=lambda target: abs(target - offset))
    block_start = page.starts[page.block_at(moved)]
    return block_start if moved < len(page.text) and moved - block_start <= _LONGEST_UNCUT_BLOCK else moved


def _joined(stretches: list[Span]) -> list[Span]:
    """In order, with those that overlap or touch as one."""
    joined: list[Span] = []
    for stretch in sorted(stretches):
        if joined and stretch.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, stretch.end))
        else:
            joined.append(stretch)
    return joined


def _excerpt(page: Layout, stretches: list[Span]) -> Layout:
    """The layout of these stretches alone. A block that reaches past one is cut."""
    excerpt = Layout.__new__(Layout)
    excerpt.body_start = page.body_start
    excerpt.text = "".join(page.text[start:end] for start, end in stretches)
    excerpt.blocks = []
    copies: dict[Node, Node] = {}
    length = 0
    for start, end in stretches:
        shift = start - length
        for block in page.blocks[page.block_at(start) : page.block_at(end - 1) + 1]:
            first, last = max(block.start, start), min(block.end, end)
            if first < last:
                node = _copy_of(block.node, copies, len(excerpt.blocks))
                excerpt.blocks.append(Block(page.text[first:last], first - shift, last - shift, block.line, node))
                node.last = len(excerpt.blocks)
        length += end - start
    excerpt.nodes = list(copies.values())
    for node in reversed(excerpt.nodes):
        if node.parent and node.last > node.parent.last:
            node.parent.last = node.last
    excerpt.starts = [block.start for block in excerpt.blocks]
    return excerpt


def _copy_of(node: Node, copies: dict[Node, Node], first: int) -> Node:
    """The node's copy. One that is new, like those of its new ancestors, starts at the block `first`."""
    if node not in copies:
        parent = node.parent and _copy_of(node.parent, copies, first)
        copies[node] = Node(node.element, node.tag, parent, len(copies), first)
    return copies[node]
