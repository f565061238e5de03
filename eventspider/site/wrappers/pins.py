"""An example's own events, which are listed as they were taught for as long as the page shows them unchanged."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace
from typing import NamedTuple, Self
from zlib import crc32

from eventspider.extraction.candidate import EventCandidate, Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.wrapper import text_following
from eventspider.page.dates import Mention
from eventspider.page.layout import Span
from eventspider.records import Json
from eventspider.site.examples import ExampleEvent
from eventspider.text.similarity import alike

_NEAR = 500
"""A time or place within this many characters of the title is part of what must stay the same."""
_GRACE = dt.timedelta(days=30)
"""After this, the same words without a year may mean next year's event."""


class Pin(NamedTuple):
    event: ExampleEvent
    """With the title as the page spells it."""
    lead: int
    length: int
    checksum: int
    """The stretch of text that showed the event: how far before the title it starts, its length and its CRC."""
    date_at: int
    """Where the date stands, counted from the title."""
    until: dt.date

    @classmethod
    def of(cls, event: ExampleEvent, spans: dict[str, Span], page: ParsedPage) -> Self:
        layout, title = page.document.layout, spans["title"]
        near = [span for name, span in spans.items() if name == "date" or abs(span.start - title.start) <= _NEAR]
        start, end = min(span.start for span in near), max(span.end for span in near)
        return cls(
            event=replace(event, title=layout.text[title.start : title.end]),
            lead=title.start - start,
            length=end - start,
            checksum=text_checksum(layout.text[start:end]),
            date_at=spans["date"].start - title.start,
            until=min(max(event.day, page.document.fetched_at.date()), dt.date.max - _GRACE) + _GRACE,
        )

    def to_json(self) -> Json:
        return self._asdict() | {"event": self.event.to_json(), "until": self.until.isoformat()}

    @classmethod
    def from_json(cls, values: Json) -> Self:
        typed: Json = {
            "event": ExampleEvent.from_json(values["event"]),
            "until": dt.date.fromisoformat(values["until"]),
        }
        return cls(**values | typed)

    def find(self, page: ParsedPage) -> tuple[Span, Mention] | None:
        """Its title and date, if the page still shows them as it did."""
        text, at = page.document.layout.text, -1
        if page.document.fetched_at.date() > self.until:
            return None
        while (at := text.find(self.event.title, at + 1)) >= 0:
            if text_checksum(text[at - self.lead : at - self.lead + self.length]) == self.checksum:
                date = next((one for one in page.facts.mentions if one.span.start == at + self.date_at), None)
                return (Span(at, at + len(self.event.title)), date) if date and date.day else None
        return None


def with_pins(
    candidates: list[EventCandidate], pins: tuple[Pin, ...], page: ParsedPage, confidence: float
) -> list[EventCandidate]:
    """The candidates in page order, with each pin that still holds in place of their reading of its event."""
    found = [(pin.event, *shown) for pin in pins if (shown := pin.find(page))]
    if not found:
        return candidates
    event, _, date = found[0]
    candidates = [_redated(candidate, date, event.day) for candidate in candidates]
    pinned, replaced = [], set()
    for event, title, date in found:
        rivals = [candidate for candidate in candidates if _is_same_event(candidate, event, title, date)]
        same_time = [rival for rival in rivals if event.time is None or rival.start.time == event.time]
        rivals = same_time or rivals[:1]
        replaced.update(rivals)
        for rival in rivals if event.time is None and rivals else [next(iter(rivals), None)]:
            pinned.append(_pinned(event, title, date, rival, page, confidence))
    kept = [candidate for candidate in candidates if candidate not in replaced]
    return sorted(
        kept + pinned, key=lambda one: (one.spans.get("title", Span(0, 0)), one.spans.get("date", Span(0, 0)))
    )


def text_checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def _redated(candidate: EventCandidate, read: Mention, taught: dt.date) -> EventCandidate:
    """Where the example's date was read in another year, or with day and month swapped, so were the others."""
    excerpt = candidate.excerpt
    if read.day is None or read.day == taught or excerpt is None or (day := excerpt.date.day) is None:
        return candidate
    if read.end_day and read.day < taught <= read.end_day:  # the example is one day of a run
        return candidate
    try:
        if (read.day.month, read.day.day) != (taught.month, taught.day) and excerpt.date.numeric:
            day = day.replace(month=day.day, day=day.month)
        if not excerpt.date.has_year:
            day = day.replace(year=day.year + taught.year - read.day.year)
    except ValueError:
        return candidate
    excerpt = replace(excerpt, date=_on(excerpt.date, day), time=excerpt.time and replace(excerpt.time, day=None))
    return replace(candidate, excerpt=excerpt, start=excerpt.start)


def _on(date: Mention, day: dt.date) -> Mention:
    return date if date.day == day else replace(date, day=day, end_day=None)


def _is_same_event(candidate: EventCandidate, event: ExampleEvent, title: Span, date: Mention) -> bool:
    if candidate.excerpt and candidate.excerpt.is_detail_page:
        return (
            candidate.start.day == event.day
            or candidate.spans.get("date", date.span) == date.span
            or alike(candidate.title, event.title)
        )
    own = candidate.spans.get("title")
    shares_title = own is not None and own.start < title.end and title.start < own.end
    shares_date = candidate.spans.get("date") == date.span
    return candidate.start.day == event.day and (shares_title or (shares_date and alike(candidate.title, event.title)))


def _pinned(
    event: ExampleEvent, title: Span, date: Mention, rival: EventCandidate | None, page: ParsedPage, confidence: float
) -> EventCandidate:
    """What the example leaves open comes from the `rival` reading."""
    layout = page.document.layout
    holder = layout.node_at(title.start)
    plain = Excerpt(date=date, time=date, scope=holder.element)
    excerpt = replace(rival.excerpt if rival and rival.excerpt else plain, date=_on(date, event.day))
    excerpt.title_element = holder.element if holder.parent else None
    if event.time is not None:
        clocks = (one for one in (excerpt.time, date) if one and one.time == event.time)
        excerpt.time = replace(next(clocks, Mention(span=date.span, time=event.time)), more_times=())
    if event.place and not alike(event.place, excerpt.venue or ""):
        excerpt.address = None
        excerpt.nearby = text_following(event.place, layout.text)
    excerpt.venue = event.place or excerpt.venue
    spans = (rival.spans if rival else {}) | {"title": title, "date": date.span}
    return EventCandidate(
        method="taught",
        title=layout.read(title),
        start=excerpt.start,
        confidence=confidence,
        spans=spans,
        excerpt=excerpt,
        is_pinned=True,
    )
