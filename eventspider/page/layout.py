"""A page's text as one string, cut into blocks that know where they sit in the tree."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple, TypeAlias

from lxml import etree

from eventspider.limits import MAX_TEXT_CHARACTERS, MAX_TEXT_NODES, PageSkipped
from eventspider.text.normalize import clean

Element: TypeAlias = etree._Element

UNREAD_TAGS = frozenset({"head", "script", "style", "template", "svg", "select", "textarea", "iframe", "title"})
INLINE_TAGS = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "em", "font", "i", "ins", "label", "mark", "nobr",
     "q", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "u", "wbr"}
)  # fmt: skip
_new = tuple.__new__  # three times as fast as calling a NamedTuple's class


class Span(NamedTuple):
    """A stretch of `Layout.text`."""

    start: int
    end: int


class Node:
    """An element that holds text: blocks `first` up to, but not including, `last`."""

    __slots__ = ("depth", "element", "first", "index", "last", "parent", "tag")

    def __init__(self, element: Element, tag: str, parent: Node | None, index: int, first: int) -> None:
        self.element = element
        self.tag = tag
        self.parent = parent
        self.index = index
        self.depth: int = parent.depth + 1 if parent else 0
        self.first = self.last = first


class Block(NamedTuple):
    """One text node, or an image's alt text."""

    text: str
    start: int
    end: int
    line: int
    node: Node


class Layout:
    """`text` has a newline wherever a browser would start a line or a table cell, and one space between words.

    `preamble` (the <title> and the site's name) opens the text, as blocks of the root node.
    """

    def __init__(self, root: Element, preamble: list[str]) -> None:
        self.nodes: list[Node] = []
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._length = 0
        self._line = 0
        self._gap = ""
        top = Node(root, "html", None, 0, 0)
        self.nodes.append(top)
        for line in preamble:
            self._add(line, top)
            self._gap = "\n"
        self.body_start = self._length
        """Where the preamble ends."""
        if root.text:
            self._add(root.text, top)
        self._walk(top)
        top.last = len(self.blocks)
        self.text = "".join(self._pieces)
        self.starts = [block.start for block in self.blocks]

    def block_at(self, offset: int) -> int:
        """The index of the block that holds `text[offset]`."""
        return max(bisect_right(self.starts, offset) - 1, 0)

    def span_of(self, node: Node) -> Span:
        """All the text in `node`."""
        return Span(self.blocks[node.first].start, self.blocks[node.last - 1].end) if self.blocks else Span(0, 0)

    def read(self, span: Span) -> str:
        """The text of `span`, on one line."""
        return self.text[span.start : span.end].replace("\n", " ")

    def _walk(self, node: Node) -> None:
        """Add what `node`'s children hold, and the text between them."""
        nodes, blocks = self.nodes, self.blocks
        for element in node.element:
            tag = element.tag
            if tag not in UNREAD_TAGS:
                text = element.get("alt") if tag == "img" else element.text
                if breaks := tag not in INLINE_TAGS and (text or tag != "img"):
                    self._gap = "\n"
                if (branches := len(element)) or text:
                    child = Node(element, tag, node, len(nodes), len(blocks))
                    nodes.append(child)
                    if text and not (breaks and text.isspace()):
                        self._add(text, child)
                    if branches:
                        self._walk(child)
                    child.last = len(blocks)
                    if child.first == child.last:
                        nodes.pop()
                    if breaks:
                        self._gap = "\n"
            if (text := element.tail) and not (self._gap and text.isspace()):
                self._add(text, node)

    def _add(self, raw: str, node: Node) -> None:
        if not (text := clean(raw)):
            self._gap = self._gap or " "
            return
        gap, pieces = self._gap, self._pieces
        if not pieces:
            gap = ""
        elif gap == "\n":
            self._line += 1
        elif not gap and (raw[0].isspace() or not _continues(pieces[-1][-1], text[0])):
            gap = " "
        start = self._length + len(gap)
        end = self._length = start + len(text)
        if end > MAX_TEXT_CHARACTERS:
            raise PageSkipped(f"the page has more than {MAX_TEXT_CHARACTERS:,} characters of text")
        if len(pieces) >= 2 * MAX_TEXT_NODES:
            raise PageSkipped(f"the page has more than {MAX_TEXT_NODES:,} pieces of text")
        pieces += (gap, text)
        self.blocks.append(_new(Block, (text, start, end, self._line, node)))
        self._gap = " " if raw[-1].isspace() else ""


def _continues(before: str, after: str) -> bool:
    """Whether two touching text nodes read as one word. Otherwise style sheets usually set them apart."""
    return after in ".,:;!?)'’" or before in "('‘" or (after.islower() and before.isalnum())
