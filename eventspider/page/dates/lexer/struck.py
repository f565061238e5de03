"""Dates and times that are struck out, with their replacement beside them."""

from __future__ import annotations

import re

from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.layout import Layout, Node

_STRUCK_TAGS = frozenset({"s", "del", "strike"})
_STRUCK_STYLE = re.compile(r"line-?through|strike-?(?:through|out)").search
_KINDS = ("MXFSPm", "CAUP", "n")
"""The symbols that show a day, a time and a bare number. A replacement is of the same kind."""
_REACH = 8
"""Tokens between struck text and its replacement."""
_LONGEST_STRUCK = 24
"""In tokens. More is a whole row or paragraph."""
_OTHER_BLOCKS = 4
"""Further text blocks in an element that holds an old and a new date on two lines."""


def skip_replaced(tokens: DateTokens, layout: Layout, html: str) -> str:
    """The symbols, with fillers for what has been replaced. A struck date that stands alone is still its event's."""
    has_style = "strike" in html or "ethrough" in html or "e-through" in html  # far cheaper than asking each element
    struck = [node for node in layout.nodes if node.tag in _STRUCK_TAGS or (has_style and _has_struck_style(node))]
    spans = [(layout.span_of(node), node) for node in struck]
    ranges = [(tokens.index_at(start), tokens.index_at(end), node) for (start, end), node in spans]
    ranges = [(first, last, node) for first, last, node in ranges if last - first <= _LONGEST_STRUCK]
    if not ranges:
        return tokens.symbols
    symbols, standing = list(tokens.symbols), list(tokens.symbols)
    for first, last, _ in ranges:
        standing[first:last] = re.sub("[^\n]", "f", tokens.symbols[first:last])
    for first, last, node in ranges:
        kind = next((kind for kind in _KINDS if not set(kind).isdisjoint(tokens.symbols[first:last])), "")
        reach = 1 if kind == "n" else _REACH
        beside = [*range(max(first - reach, 0), first), *range(last, min(last + reach, len(symbols)))]
        if any(standing[index] in kind and _is_beside(node, tokens.start(index), layout) for index in beside):
            symbols[first:last] = standing[first:last]
    return "".join(symbols)


def _has_struck_style(node: Node) -> bool:
    element = node.element
    return bool(_STRUCK_STYLE(element.get("style", "") + element.get("class", "")))


def _is_beside(struck: Node, offset: int, layout: Layout) -> bool:
    """Whether the text at `offset` is on the line of `struck`, or shares a small element with it."""
    block = layout.block_at(offset)
    if layout.blocks[block].line in (layout.blocks[struck.first].line, layout.blocks[struck.last - 1].line):
        return True
    box = struck
    while box.parent and not box.first <= block < box.last:
        if box.tag in ("tr", "li"):
            return False
        box = box.parent
    return box.last - box.first <= struck.last - struck.first + _OTHER_BLOCKS
