"""The rules that might find a stretch of a page's text. Whether they do is for the caller to try."""

from __future__ import annotations

import re
from collections.abc import Iterator

from eventspider.page.document import Document
from eventspider.page.layout import INLINE_TAGS, Block, Layout, Node, Span
from eventspider.site.wrappers.induce import paths
from eventspider.site.wrappers.rules import Rule

_LONGEST_AFFIX = 60
_MOST_LINES = 6
_LEFT_OVER = 25
_LABEL = re.compile(r"[^\d\n]{0,29}[^\d\n.,;!?]")
_LABEL_TAGS = frozenset({"dt", "th", "label"})
_LABEL_REACH = 2
_LAST_LABEL = re.compile(r"[^\W\d]{1,20} ?[:：] ?$| ?[-–—|·•/@,:()）\]】] ?$| [^\W\d]{1,4} (?:[^\W\d]['’])?$")
_SEPARATOR = re.compile(r" ?[^\w\s] ?| [^\W\d]{1,4} ")
_ATTRIBUTES = ("datetime", "alt")


def rules_for(document: Document, span: Span, *, exact: bool) -> Iterator[Rule]:
    """Rules for a detail page. Unless `exact`, the value may come with the rest of its line."""
    layout = document.layout
    if span.start < layout.body_start:
        yield from _head_rules(document, span, exact)
        return
    nodes = holders(layout, span)
    label = _label_before(layout, span, nodes[-1])
    labelled = list(_labelled_rules(layout, span, label, nodes[-1], exact)) if label else []
    if label and (label.node.tag in _LABEL_TAGS or re.search("[:：]", layout.text[label.start : span.start])):
        yield from labelled  # a plain label says more than a class
    for node in nodes:
        for xpath in paths.from_root(node.element):
            yield from _cuts(xpath, layout.text, layout.span_of(node), span, exact)
            yield from (Rule(f"{xpath}/@{name}") for name in _ATTRIBUTES if node.element.get(name))
        yield from labelled


def holders(layout: Layout, span: Span) -> list[Node]:
    """The innermost element round the span and, if that is inline, the one that holds its line."""
    node, last = layout.node_at(span.start), layout.block_at(span.end - 1)
    while node.last <= last and node.parent:
        node = node.parent
    outer = node
    while outer.tag in INLINE_TAGS and outer.parent:
        outer = outer.parent
    return [node] if outer is node else [node, outer]


def _head_rules(document: Document, span: Span, exact: bool) -> Iterator[Rule]:
    layout = document.layout
    block = layout.blocks[layout.block_at(span.start)]
    xpath = "/*/head/title" if block.text == document.head_title else "/*/head/meta[@property='og:site_name']/@content"
    return _cuts(xpath, layout.text, Span(block.start, block.end), span, exact)


def _label_before(layout: Layout, span: Span, node: Node) -> Block | None:
    """The few words just before the value, in its own text node or one close by."""
    index = layout.block_at(span.start)
    block = layout.blocks[index]
    if span.start - block.start <= len(": ") and index:
        block = layout.blocks[index - 1]
    words = block.text[: span.start - block.start].strip()
    near = block.node
    for _ in range(_LABEL_REACH):
        near = near.parent or near
    if block.start < layout.body_start or block.node.tag == "a" or near.last < node.last or not _LABEL.fullmatch(words):
        return None
    return block._replace(text=words)


def _labelled_rules(layout: Layout, span: Span, label: Block, node: Node, exact: bool) -> Iterator[Rule]:
    whole = layout.span_of(node)
    before = layout.text[label.start : span.start] if whole.start <= label.start else ""
    for xpath in paths.from_label(label.node.element, label.text, node.element):
        yield from (Rule(xpath, 0, before, after) for after in _endings(layout.text, whole, span, exact))


def _cuts(xpath: str, text: str, whole: Span, span: Span, exact: bool) -> Iterator[Rule]:
    line = text.count("\n", whole.start, span.start)
    lead = text[max(whole.start, text.rfind("\n", 0, span.start) + 1) : span.start]
    if line <= _MOST_LINES:
        for before in _openings(lead, exact):
            yield from (Rule(xpath, line, before, after) for after in _endings(text, whole, span, exact))


def _openings(lead: str, exact: bool) -> list[str]:
    """All that precedes the value on its line, if other pages may share that, or only its last label or separator."""
    if not lead:
        return [""]
    found = [lead] if _is_affix(lead) else []
    if label := _LAST_LABEL.search(lead[-_LONGEST_AFFIX:]):
        found.append(label[0])
    return list(dict.fromkeys(found if exact else [*found[:1], ""]))


def _endings(text: str, whole: Span, span: Span, exact: bool) -> list[str]:
    rest = text[span.end : min(whole.end, span.end + 2 * _LONGEST_AFFIX)]
    trail = rest.partition("\n")[0]
    if "\n" in text[span.start : span.end]:
        return [""]
    if not exact or not trail:
        return ["\n"] if "\n" in text[whole.start : whole.end] else ["", "\n"]
    separator = _SEPARATOR.match(trail)
    return list(dict.fromkeys([trail] * _is_affix(trail) + ([separator[0]] if separator else [])))


def _is_affix(text: str) -> bool:
    return len(text) <= _LONGEST_AFFIX and not any(map(str.isdigit, text))


def affixes(text: str, whole: Span, span: Span) -> list[tuple[str, str]]:
    """What may be cut off before and after `span` within one line. A little that is left over need not be."""
    lead, trail = text[whole.start : span.start], text[span.end : whole.end]
    size = span.end - span.start
    befores, afters = [""], [""]
    if any(map(str.isalnum, lead)):
        befores = _openings(lead, exact=True) + [""] * (len(lead) <= max(size, _LEFT_OVER))
    if any(map(str.isalnum, trail)):
        separator = _SEPARATOR.match(trail)
        afters = [separator[0]] if separator else [trail] * _is_affix(trail)
        afters += [""] * (len(trail) <= max(size, _LEFT_OVER))
    return [(before, after) for before in befores for after in afters]
