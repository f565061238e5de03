"""The values that markup and the models found on a page, which rules must give to get its vote."""

from __future__ import annotations

from datetime import date, time
from itertools import islice
from typing import NamedTuple, TypeAlias

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import Reading
from eventspider.items import MARKED_METHODS, Kind
from eventspider.page.layout import Layout, Span
from eventspider.site.wrappers.induce.votes import POSTED
from eventspider.text.iso import parse_iso

_MOST_SPANS = 3
"""A value may stand in several spots on a page, and each gets the vote."""


class Target(NamedTuple):
    """One field's value, and where it stands."""

    value: str | date | time
    spans: list[Span]


Targets: TypeAlias = dict[str, Target]
"""One event's, by field."""


def template_kind(reading: Reading) -> Kind:
    """Several showings of one event still make a detail page."""
    titles = {event.title for event in reading.result.events}
    return "single" if len(titles) == 1 and len(reading.found) <= 1 else reading.result.kind


def row_targets(found: EventCandidate) -> Targets:
    """What the models chose for one event."""
    excerpt = found.excerpt
    assert excerpt
    texts = {"title": found.title, "venue": excerpt.venue, "address": excerpt.address}
    targets = {name: Target(text, [found.spans[name]]) for name, text in texts.items() if text and name in found.spans}
    targets["date"] = Target(found.start.day, [excerpt.date.span])
    if found.start.time is not None:
        targets["time"] = Target(found.start.time, [(excerpt.time or excerpt.date).span])
    return targets


def page_targets(reading: Reading, page: ParsedPage) -> Targets:
    """Of a detail page, where markup goes before the models. Empty without a title and exactly one day."""
    resolved = reading.resolved
    targets = row_targets(reading.found[0]) if reading.found else {}
    if resolved and resolved[0].method in MARKED_METHODS:
        targets |= {name: target for name, target in _marked(resolved[0]).items() if _all_spans(target, page)}
    if len({candidate.start.day for candidate in resolved}) > 1 or not {"title", "date"} <= targets.keys():
        return {}
    created = parse_iso(reading.result.created or "")
    if created and created.day != targets["date"].value:
        targets[POSTED] = Target(created.day, [])
    return {name: Target(target.value, _all_spans(target, page)) for name, target in targets.items()}


def _marked(marked: EventCandidate) -> Targets:
    location = marked.location
    values: dict[str, str | date | time | None] = {
        "title": marked.title,
        "date": marked.start.day,
        "time": marked.start.time,
        "venue": location.name if location else None,
        "address": location.address if location else None,
    }
    return {name: Target(value, []) for name, value in values.items() if value}


def _all_spans(target: Target, page: ParsedPage) -> list[Span]:
    """Where it was found, and then where else it stands."""
    if isinstance(target.value, str):
        others = _occurrences(target.value, page.document.layout)
    else:
        others = [mention.span for mention in page.facts.mentions if target.value in (mention.day, mention.time)]
    return list(islice(dict.fromkeys([*target.spans, *others]), _MOST_SPANS))


def _occurrences(text: str, layout: Layout) -> list[Span]:
    """Headings first, then text nodes of their own, then parts of one."""
    spans: list[Span] = []
    start = -1
    while len(spans) < 4 * _MOST_SPANS and (start := layout.text.find(text, start + 1)) >= 0:
        spans.append(Span(start, start + len(text)))

    def rank(span: Span) -> tuple[bool, bool]:
        block = layout.blocks[layout.block_at(span.start)]
        return block.node.tag not in ("h1", "h2"), block.text != text

    return sorted(spans, key=rank)
