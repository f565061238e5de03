"""The visible text of a tree. No other module walks a tree for its text.

`Layout` holds a page's text as one string, cut into blocks that know where they sit in the tree. `iter_text` is for
readers that need only some of the text and no positions: it builds nothing, and stops when they do.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from lxml import etree

from eventspider.limits import MAX_TEXT_CHARACTERS, MAX_TEXT_NODES, PageSkipped
from eventspider.text.normalize import clean

Element: TypeAlias = etree._Element
GapRule: TypeAlias = Callable[[Element], str | None]
"""Gives what sets an element's text apart from the text round it, or None to leave the element out."""

UNREAD_TAGS = frozenset({"head", "script", "style", "template", "svg", "select", "textarea", "iframe", "title"})
INLINE_TAGS = frozenset().union(
    ("a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "em", "font", "i", "ins", "label", "mark", "nobr"),
    ("q", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "u", "wbr"),
)
LINE_END = "\0"
"""Marks the end of a line in `iter_text`. Text nodes can hold newlines, but never this."""
_CUT_NUMBER = re.compile(
    r"""(?<!\d) (?<![^\W\d]{3}[ ]) [0-3] \x00 \d (?!\d)                  # 1|9:30
    | (?<!\d) [0-3] \x00 \d (?!\d|[:.h]\d\d(?![./])|[ ]?[ap]\.?m\b)     # May 1|4, but not: May 1|7pm
    | \d[:.][0-5] \x00 \d (?![\d:]) | \d[:./] \x00 \d\d (?![\d:])          # 7:3|0, 7:|30
    | (?<!\d) (?: 2\x00 0[23]\d | 20\x00 [23]\d | 20[23]\x00 \d ) (?![\d:])  # 202|7
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""A day, time or year with `LINE_END` where a tag cuts it."""
_NUMBER_CONTEXT = 8
_OWN_NUMBER_TAGS = frozenset({"a", "data", "del", "label", "s", "strike", "sub", "sup", "time"})
_MANY_CHILDREN = 9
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

    def node_at(self, offset: int) -> Node:
        """The innermost element that holds `text[offset]`."""
        return self.blocks[self.block_at(offset)].node

    @cached_property
    def by_element(self) -> dict[Element, Node]:
        return {node.element: node for node in self.nodes}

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
        elif not gap and (
            raw[0].isspace() or not (_continues(pieces[-1][-1], text[0]) or self._cuts_number(text, node))
        ):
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

    def _cuts_number(self, text: str, node: Node) -> bool:
        """Whether `text` goes on with the number before it, as editors leave it when one digit is corrected."""
        if not text[0].isdigit():
            return False
        previous = self.blocks[-1]
        if (
            node.element.get("class") != previous.node.element.get("class")
            or {node.tag, previous.node.tag} & _OWN_NUMBER_TAGS
        ):
            return False
        if len(text) == 1 == len(previous.text) and _are_cells(previous.node, node):
            return False
        before = "".join(piece[-_NUMBER_CONTEXT:] for piece in self._pieces[-_NUMBER_CONTEXT:])
        return bool(_CUT_NUMBER.search(f"{before}{LINE_END}{text[:_NUMBER_CONTEXT]}"))


def _are_cells(one: Node, other: Node) -> bool:
    """Whether each stands in a box of its own or in a long row, as page numbers and a calendar's days do."""
    if one.parent is None or one.parent is not other.parent:
        return True
    return next(islice(one.parent.element, _MANY_CHILDREN, None), None) is not None


def text_of(element: Element) -> str:
    """The text in `element`, as `Layout` gives it. Raises `PageSkipped`."""
    return Layout(element, []).text if len(element) else clean(element.text or "")


def line_of(element: Element, joint: str = "") -> str:
    """The text in `element` on one line, without alt texts. `joint` goes between text nodes that touch."""
    text = joint.join(iter_text(element)).replace(LINE_END, " ") if len(element) else element.text
    return clean(text or "")


def text_after(element: Element, limit: int) -> str:
    """The first `limit` characters that follow `element`, with newlines as in `Layout` but without alt texts."""
    text = ""
    for piece in _following(element):
        if len(text) >= limit:
            break
        starts_line = text.endswith("\n")
        if piece == LINE_END:
            text += "" if starts_line else "\n"
        elif words := clean(piece):
            is_apart = not starts_line and (piece[0].isspace() or piece[0].isalnum())
            text += f" {words}" if is_apart else words
    return text[:limit]


def gap_around(element: Element) -> str | None:
    """The usual `GapRule`."""
    tag = element.tag
    return "" if tag in INLINE_TAGS else None if tag in UNREAD_TAGS else LINE_END


def iter_text(element: Element, gap_rule: GapRule = gap_around, backwards: bool = False) -> Iterator[str]:
    """The text nodes in `element` as they are, and the gaps between them. `gap_rule` meets each descendant in turn."""
    parts: list[Element | str | None] = [element.text]
    for child in element:
        parts += (child, child.tail)
    return _iter_parts(parts, gap_rule, backwards)


def _iter_parts(parts: list[Element | str | None], gap_rule: GapRule, backwards: bool = False) -> Iterator[str]:
    stack = parts if backwards else parts[::-1]
    while stack:
        part = stack.pop()
        if isinstance(part, str):
            yield part
        elif part is not None and (gap := gap_rule(part)) is not None:
            yield gap
            if backwards or not len(part):
                stack += (gap, part.text)
                for child in part:
                    stack += (child, child.tail)
            else:
                stack.append(gap)
                for child in reversed(part):
                    stack += (child.tail, child)
                stack.append(part.text)


def _following(element: Element) -> Iterator[str]:
    for outer in (element, *element.iterancestors()):
        yield from filter(None, (_gap_unless_image(outer), outer.tail))
        for sibling in outer.itersiblings():
            yield from _iter_parts([sibling, sibling.tail], _gap_unless_image)


def _gap_unless_image(element: Element) -> str | None:
    return None if element.tag == "img" else gap_around(element)


def _continues(before: str, after: str) -> bool:
    """Whether two touching text nodes read as one word. Otherwise style sheets usually set them apart."""
    return after in ".,:;!?)'’" or before in "('‘" or (after.islower() and before.isalnum())
