"""What markup and the models found on a page, in the form that votes are cast on."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, time
from itertools import islice

from eventspider.extraction.picks import Pick
from eventspider.extraction.reader import Reading
from eventspider.items import Event, Kind
from eventspider.page.dates import Mention
from eventspider.page.layout import Layout, Node, Span
from eventspider.site.wrappers.ballot import POSTED

_MOST_PLACES = 3
"""A value may stand in several places on a page, and each gets the vote."""


@dataclass(frozen=True, slots=True)
class Finding:
    """One field's value, and where it stands."""

    value: str | date | time
    spans: list[Span]


@dataclass(frozen=True, slots=True)
class Row:
    """One event."""

    fields: dict[str, Finding]
    scope: Node | None
    confidence: float


def kind_of(reading: Reading) -> Kind:
    """The kind of template: several showings of one event still make a detail page."""
    titles = {event.title for event in reading.result.events}
    return "single" if len(titles) == 1 and len(reading.picks) <= 1 else reading.result.kind


def findings_of(reading: Reading, layout: Layout, min_confidence: float) -> list[Row]:
    """On a detail page markup goes before the models. A list needs the models, which know its rows."""
    events, mentions = reading.result.events, reading.mentions
    if kind_of(reading) == "multi":
        return [
            Row(_picked(pick, layout), pick.scope, pick.confidence)
            for pick in reading.picks
            if pick.confidence >= min_confidence
        ]
    pick = next(iter(reading.picks), None)
    fields = _picked(pick, layout) if pick else {}
    if events and events[0].method == "markup":
        fields |= {name: found for name, found in _marked(events[0]).items() if _places(found, layout, mentions)}
    if len({event.start[:10] for event in events}) > 1 or not {"title", "date"} <= fields.keys():
        return []
    created = reading.result.created and date.fromisoformat(reading.result.created[:10])
    if created and created != fields["date"].value:
        fields[POSTED] = Finding(created, [])
    fields = {name: Finding(found.value, _places(found, layout, mentions)) for name, found in fields.items()}
    confidence = max([event.confidence for event in events] + [pick.confidence for pick in reading.picks])
    return [Row(fields, pick.scope if pick else None, confidence)]


def _picked(pick: Pick, layout: Layout) -> dict[str, Finding]:
    texts = {"title": pick.title, "venue": pick.venue, "address": pick.address}
    fields = {name: Finding(layout.read(span), [span]) for name, span in texts.items() if span}
    if pick.date.day:
        fields["date"] = Finding(pick.date.day, [pick.date.span])
    clock = pick.time or pick.date
    if clock.time is not None:
        fields["time"] = Finding(clock.time, [clock.span])
    return fields


def _marked(event: Event) -> dict[str, Finding]:
    values = {
        "title": event.title,
        "date": date.fromisoformat(event.start[:10]),
        "time": event.start[11:16] and time.fromisoformat(event.start[11:16]),
        "venue": event.location and event.location.name,
        "address": event.location and event.location.address,
    }
    return {
        name: Finding(value, []) for name, value in values.items() if isinstance(value, str | date | time) and value
    }


def _places(found: Finding, layout: Layout, mentions: list[Mention]) -> list[Span]:
    """Where it was found, and then where else it stands."""
    if isinstance(found.value, str):
        others = _occurrences(found.value, layout)
    else:
        others = [mention.span for mention in mentions if found.value in (mention.day, mention.time)]
    return list(islice(dict.fromkeys([*found.spans, *others]), _MOST_PLACES))


def _occurrences(text: str, layout: Layout) -> list[Span]:
    """Headings first, then text nodes of their own, then parts of one."""
    spans: list[Span] = []
    start = -1
    while len(spans) < 4 * _MOST_PLACES and (start := layout.text.find(text, start + 1)) >= 0:
        spans.append(Span(start, start + len(text)))

    def rank(span: Span) -> tuple[bool, bool]:
        block = layout.blocks[layout.block_at(span.start)]
        return block.node.tag not in ("h1", "h2"), block.text != text

    return sorted(spans, key=rank)
