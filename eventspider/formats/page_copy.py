"""A page's text as harmless HTML, with stretches of it marked."""

from __future__ import annotations

from collections import defaultdict
from html import escape
from itertools import pairwise
from typing import NamedTuple

from eventspider.page.layout import INLINE_TAGS, Layout, Node, Span

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_LIST_TAGS = {"dd", "dl", "dt", "li", "ol", "ul"}
_TABLE_TAGS = {"caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
_KEPT_TAGS = (INLINE_TAGS - {"font"}) | _HEADINGS | _LIST_TAGS | _TABLE_TAGS | {"address", "blockquote", "p"}


class Mark(NamedTuple):
    span: Span
    attributes: dict[str, str]
    """Those of its <mark> elements."""


def marked_copy(layout: Layout, marks: list[Mark]) -> str:
    """Only text and bare tags are copied, so nothing in the copy can run or be fetched."""
    by_block: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        for index in range(layout.block_at(mark.span.start), layout.block_at(mark.span.end - 1) + 1):
            by_block[index].append(mark)
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for node in layout.nodes[1:]:
        opening[node.first].append(f"<{_tag(node)}>")
        closing[node.last - 1].insert(0, f"</{_tag(node)}>")
    parts = []
    for index, block in enumerate(layout.blocks):
        new_line = index and block.line != layout.blocks[index - 1].line
        tags = "".join(closing[index - 1] + opening[index])
        breaks = any(tag.strip("</>") not in INLINE_TAGS for tag in closing[index - 1] + opening[index])
        parts += [
            ("<br>" if new_line and not breaks else " ") + tags,
            _marked(layout.text, block.start, block.end, by_block[index]),
        ]
    return "".join(parts + closing[len(layout.blocks) - 1])


def _tag(node: Node) -> str:
    return node.tag if node.tag in _KEPT_TAGS else "span" if node.tag in INLINE_TAGS else "div"


def _marked(text: str, start: int, end: int, marks: list[Mark]) -> str:
    """Where overlapping marks have the same attribute, the first listed gives its value."""
    edges = sorted({start, end, *(edge for mark in marks for edge in mark.span if start < edge < end)})
    parts = []
    for left, right in pairwise(edges):
        piece = escape(text[left:right])
        covering = [mark for mark in marks if mark.span.start <= left and right <= mark.span.end]
        attributes = {name: value for mark in reversed(covering) for name, value in mark.attributes.items()}
        written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        parts.append(f"<mark{written}>{piece}</mark>" if covering else piece)
    return "".join(parts)
