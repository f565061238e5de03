"""A harmless copy of a page with the models' choices outlined, and the runners-up listed."""

from __future__ import annotations

from collections import defaultdict
from html import escape

from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import Reading
from eventspider.formats.page_copy import Mark, marked_copy
from eventspider.formats.wording import left_out_text
from eventspider.model.predict import rank_spans
from eventspider.page.layout import Span

_RUNNERS_UP = 5
_LITTLE_TEXT = 200
_TEACH = "If it has events, show one with `eventspider teach`."
_HEAD = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>eventspider explain</title><style>
body{display:flex;flex-wrap:wrap;gap:2em;margin:1em;font:15px/1.6 system-ui,sans-serif;overflow-wrap:anywhere}
aside{flex:1 1 20em;background:#f4f4f6;padding:0 1em 1em}main{flex:2 1 30em}td{padding:0 .5em;vertical-align:top}
aside td:first-child{white-space:nowrap}h2{margin-bottom:0}a{color:#246;text-decoration:underline}
.title{--c:#d0021b}.date{--c:#0a7d32}.time{--c:#b36200}.place{--c:#6b2fd6}aside h2{color:var(--c);font-size:1.1em}
mark{background:none;color:inherit;outline:2px solid var(--c)}mark.runner-up{outline:1px dashed var(--c)}
</style>"""


def explain(reading: Reading, page: ParsedPage) -> str:
    """Only text and bare tags are copied, so nothing in the copy can run or be fetched."""
    document, options = page.document, page.options
    chosen: dict[str, list[Span]] = defaultdict(list)
    for candidate in reading.found:
        if candidate.confidence >= options.min_confidence:
            for name, span in candidate.spans.items():
                chosen["place" if name in ("venue", "address") else name].append(span)
    marks = [Mark(span, {"class": name, "title": name}) for name, spans in chosen.items() for span in spans]
    panel = [_summary(reading, page)]
    for name, spans_by_chance in rank_spans(document, page.facts.mentions, options.models).items():
        ranked = _shortlist(spans_by_chance, chosen[name])
        marks += [
            Mark(span, {"class": f"{name} runner-up", "title": f"{name} {chance:.2f}"})
            for span, chance in ranked
            if span not in chosen[name]
        ]
        rows = [(f"{chance:.2f}{' ✓' * (span in chosen[name])}", document.layout.read(span)) for span, chance in ranked]
        panel.append(f'<h2 class="{name}">{name.capitalize()}s</h2>{_table(rows)}')
    return f"{_HEAD}<aside>{''.join(panel)}</aside><main>{marked_copy(document.layout, marks)}</main>\n"


def why_nothing(reading: Reading) -> str:
    """Why a page or feed that could be read gave no events."""
    page = reading.page
    if page is None:
        return f"The feed has none{f', and {left_out_text(reading.result)}' if reading.result.left_out else ''}."
    if reading.wrapper:
        return "An example that was taught leaves none on such a page: see `eventspider examples`."
    unfounded = " The page does not bear out its event markup." if page.markup else ""
    return _why_none_in_the_text(reading, page) + unfounded


def _why_none_in_the_text(reading: Reading, page: ParsedPage) -> str:
    least = page.options.min_confidence
    if not any(mention.day for mention in page.facts.mentions):
        if len(page.document.layout.text) < _LITTLE_TEXT and "<script" in page.document.html.lower():
            return "The page has hardly any text and names no day. Scripts may fill it in, which takes a browser."
        return "The page's text names no day. Dates in pictures, PDF files and frames are not read."
    if not reading.found:
        return f"The page names days, but the models do not take it for a page of events. {_TEACH}"
    best = max(reading.found, key=lambda candidate: candidate.confidence)
    if best.confidence < least:
        return (
            f"The best candidate, “{best.title}” on {best.start.day}, has a confidence of {best.confidence:.2f}, "
            f"below the minimum of {least}. {_TEACH}"
        )
    return f"What was found, such as “{best.title}”, is a notice and not an event, or the markup speaks against it."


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
    reason = "" if rows else f"<p>{escape(why_nothing(reading))}</p>"
    return (
        f"<h2>Kind: {result.kind}</h2>{reason}<p>Event page: {page.prediction.event_page:.2f}. "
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
