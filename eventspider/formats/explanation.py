"""A harmless copy of a page with the models' choices outlined, and the runners-up listed."""

from __future__ import annotations

from collections import defaultdict
from html import escape
from itertools import pairwise

from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import Reading
from eventspider.model.predict import rank_spans
from eventspider.page.layout import INLINE_TAGS, Layout, Node, Span

_RUNNERS_UP = 5
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_LIST_TAGS = {"dd", "dl", "dt", "li", "ol", "ul"}
_TABLE_TAGS = {"caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
_KEPT_TAGS = (INLINE_TAGS - {"font"}) | _HEADINGS | _LIST_TAGS | _TABLE_TAGS | {"address", "blockquote", "p"}
_HEAD = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>eventspider explain</title><style>
body{display:flex;flex-wrap:wrap;gap:2em;margin:1em;font:15px/1.6 system-ui,sans-serif;overflow-wrap:anywhere}
aside{flex:1 1 20em;background:#f4f4f6;padding:0 1em 1em}main{flex:2 1 30em}td{padding:0 .5em;vertical-align:top}
aside td:first-child{white-space:nowrap}h2{margin-bottom:0}a{color:#246;text-decoration:underline}
.title{--c:#d0021b}.date{--c:#0a7d32}.time{--c:#b36200}.place{--c:#6b2fd6}aside h2{color:var(--c);font-size:1.1em}
mark{background:none;color:inherit;outline:2px solid var(--c)}mark.runner-up{outline:1px dashed var(--c)}
</style>"""

Mark = tuple[Span, str, str]
"""Where, the CSS classes and the tooltip."""


def explain(reading: Reading, page: ParsedPage) -> str:
    """Only text and bare tags are copied, so nothing in the copy can run or be fetched."""
    document, options = page.document, page.options
    chosen: dict[str, list[Span]] = defaultdict(list)
    for candidate in reading.found:
        if candidate.confidence >= options.min_confidence:
            for name, span in candidate.spans.items():
                chosen["place" if name in ("venue", "address") else name].append(span)
    marks: list[Mark] = [(span, name, name) for name, spans in chosen.items() for span in spans]
    panel = [_summary(reading, page)]
    for name, spans_by_chance in rank_spans(document, page.facts.mentions, options.models).items():
        ranked = _shortlist(spans_by_chance, chosen[name])
        marks += [
            (span, f"{name} runner-up", f"{name} {chance:.2f}") for span, chance in ranked if span not in chosen[name]
        ]
        rows = [(f"{chance:.2f}{' ✓' * (span in chosen[name])}", document.layout.read(span)) for span, chance in ranked]
        panel.append(f'<h2 class="{name}">{name.capitalize()}s</h2>{_table(rows)}')
    return f"{_HEAD}<aside>{''.join(panel)}</aside><main>{_copy(document.layout, marks)}</main>\n"


def _summary(reading: Reading, page: ParsedPage) -> str:
    result, least = reading.result, page.options.min_confidence
    rows = [
        (
            f"{event.confidence:.2f}",
            f"{event.title} · {event.start} · {event.place_name or 'no place'} ({event.method})",
        )
        for event in result.events
    ]
    dropped = sum(candidate.confidence < least for candidate in reading.found)
    return (
        f"<h2>Kind: {result.kind}</h2><p>Event page: {page.prediction.event_page:.2f}. "
        f"Created: {result.created or 'unknown'}. "
        f"Candidates below the minimum confidence of {least}: {dropped}.</p>{_table(rows)}"
        "<p>Below are the page network's scores. Later models make the choice (✓, solid outline) among them.</p>"
    )


def _shortlist(ranked: list[tuple[Span, float]], chosen: list[Span]) -> list[tuple[Span, float]]:
    """The chosen spans and the best others, best first."""
    others = [span for span, _ in ranked if span not in chosen][:_RUNNERS_UP]
    shown = {*chosen, *others}
    return [(span, chance) for span, chance in ranked if span in shown]


def _table(rows: list[tuple[str, str]]) -> str:
    return f"<table>{''.join(f'<tr><td>{score}<td>{escape(text)}' for score, text in rows)}</table>"


def _copy(layout: Layout, marks: list[Mark]) -> str:
    by_block: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        for index in range(layout.block_at(mark[0].start), layout.block_at(mark[0].end - 1) + 1):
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
    """Where marks overlap, the first listed shows."""
    edges = sorted({start, end, *(edge for span, _, _ in marks for edge in span if start < edge < end)})
    parts = []
    for left, right in pairwise(edges):
        piece = escape(text[left:right])
        mark = next((mark for mark in marks if mark[0].start <= left and right <= mark[0].end), None)
        parts.append(f'<mark class="{mark[1]}" title="{mark[2]}">{piece}</mark>' if mark else piece)
    return "".join(parts)
