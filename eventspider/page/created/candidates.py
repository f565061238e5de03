"""The dates that could be a page's creation time."""

from __future__ import annotations

import datetime as dt
from zoneinfo import ZoneInfo

from eventspider.page.created.declared import declared_dates, is_possible, stray_dates
from eventspider.page.created.features import Candidate, CreationFeatures, node_of
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node

__all__ = ["Candidate", "find_candidates"]

_MOST_MENTIONS = 12
_MOST_HEADLINES, _HEADLINE_START = 5, 30
"""The places in the text that are tried for the headline, and the characters of it that must match."""
_ABOVE_TITLE_FACTOR, _PUBLISHED_FACTOR = 2, 50
"""A date above the title counts as farther from it, and one that is called the publication as nearer."""


def find_candidates(document: Document, headline: str | None, mentions: list[Mention]) -> list[Candidate]:
    """The declared dates, then the likeliest ones in the text, in page order. Each has its features."""
    layout = document.layout
    title_at = _title_at(layout, headline)
    dated = [mention for mention in mentions if mention.day and mention.span.start >= layout.body_start]
    features = CreationFeatures(document, mentions, dated, title_at)

    declared = declared_dates(document)
    if not any(date.kind == "published" for date in declared):
        declared += stray_dates(document)
    candidates = [Candidate(date.day, date.at, features.of_declared(date)) for date in declared]

    past = [(one, day) for one in dated if (day := _past_day(one, document)) and not _is_today(one, title_at, document)]
    nearest = sorted(past, key=lambda pair: _distance(pair[0], title_at))[:_MOST_MENTIONS]
    ranks = {mention.span: rank for rank, (mention, _) in enumerate(nearest)}
    for mention, day in sorted(nearest, key=lambda pair: pair[0].span):
        zone = ZoneInfo(mention.zone) if mention.zone else None
        at = None if mention.time is None else dt.datetime.combine(day, mention.time, zone)
        candidates.append(Candidate(day, at, features.of_written(mention, ranks[mention.span])))

    features.add_comparisons(candidates, declared)
    return candidates


def _past_day(mention: Mention, document: Document) -> dt.date | None:
    """A page's own date is a day or a moment, never a span, and one without a year lies behind the fetch."""
    day = mention.day
    has_hours = mention.end_time and mention.time and mention.time.minute % 5 == 0  # not "10:16 - 11:42", an update
    is_span = mention.end_day or has_hours or mention.recurrence or mention.doors
    if day is None or is_span or mention.role in ("deadline", "sale"):
        return None
    if not mention.has_year and mention.role == "published" and day > document.fetched_at.date():
        day = day.replace(year=day.year - 1, day=min(day.day, 28) if day.month == 2 else day.day)
    if mention.ambiguous and day.day <= 12 and not is_possible(day, document):
        day = day.replace(month=day.day, day=day.month)
    return day if is_possible(day, document) else None


def _is_today(mention: Mention, title_at: int | None, document: Document) -> bool:
    """Whether a date is the "today" that many sites show above every page."""
    is_today = mention.day is not None and (document.fetched_at.date() - mention.day).days in (0, 1)
    if not is_today or mention.role == "published" or node_of(mention, document.layout).tag == "time":
        return False
    return title_at is None or mention.span.start < title_at


def _title_at(layout: Layout, headline: str | None) -> int | None:
    """Where the headline ends in the text, as a heading if it is one anywhere."""
    if not headline:
        return None
    places: list[int] = []
    start = layout.body_start
    while len(places) < _MOST_HEADLINES and (at := layout.text.find(headline[:_HEADLINE_START], start)) >= 0:
        places.append(at)
        start = at + 1
    if not places:
        heading = next((node for node in layout.nodes if node.tag == "h1"), None)
        return layout.span_of(heading).end if heading else None
    best = min(places, key=lambda at: _heading_rank(layout.node_at(at)))
    return min(best + len(headline), len(layout.text))


def _heading_rank(node: Node) -> str:
    tags = (node.tag, node.parent.tag if node.parent else "")
    return min((tag for tag in tags if tag in ("h1", "h2", "h3")), default="none")


def _distance(mention: Mention, title_at: int | None) -> float:
    offset = mention.span.start - (title_at or 0)
    distance = offset if offset >= 0 else -offset * _ABOVE_TITLE_FACTOR
    return distance / _PUBLISHED_FACTOR if mention.role == "published" else distance
