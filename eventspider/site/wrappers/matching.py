"""What a wrapper's rules find on a page."""

from __future__ import annotations

from dataclasses import dataclass, replace

from eventspider.extraction.assemble import NEARBY_CHARACTERS
from eventspider.extraction.picks import Pick
from eventspider.limits import check_count
from eventspider.page.created import quick_created
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Element, Layout, Span
from eventspider.site.wrappers.moments import Moments
from eventspider.site.wrappers.rules import Finder, Value, only, select
from eventspider.site.wrappers.wrapper import Wrapper

_WHOLE_ROWS = 0.8
"""The share of a list's rows with a title that must have a date."""
_BETWEEN_ENTRIES = "\n" * 500
"""Too far for a date to pass as its neighbour's."""


@dataclass(kw_only=True, slots=True)
class Entry:
    """The parts of one event."""

    scope: Element
    title: Value
    date: Mention
    time: Mention | None
    venue: str | None
    address: str | None
    nearby: str
    confidence: float

    def lacks(self, name: str) -> bool:
        """An address is not missed where there is a venue."""
        return not {"time": self.time, "venue": self.venue, "address": self.address or self.venue}[name]

    def fill(self, pick: Pick, layout: Layout) -> None:
        """Take what no rule found from the models, along with their doubt about the place."""
        if self.time is None and pick.date.day == self.date.day:
            self.time = pick.time or pick.date
        if not self.venue and (place := pick.address or pick.venue):
            self.venue = pick.venue and layout.read(pick.venue)
            self.confidence = round(min(self.confidence, (self.confidence + pick.confidence) / 2), 3)
            if not self.address:
                self.address = pick.address and layout.read(pick.address)
                self.nearby = layout.text[place.end : place.end + NEARBY_CHARACTERS]


@dataclass(frozen=True, slots=True)
class Match:
    wrapper: Wrapper
    document: Document
    created: str | None
    entries: list[Entry]

    @property
    def has_gaps(self) -> bool:
        """Whether the models may find a time or place that the rules did not."""
        return any(entry.lacks(name) for name in self.wrapper.loose for entry in self.entries)

    def fill(self, picks: list[Pick]) -> None:
        """Complete each entry from the surest pick whose title lies within it."""
        layout = self.document.layout
        single = self.wrapper.kind == "single"
        waiting = {self.document.root if single else entry.scope: entry for entry in self.entries}
        for pick in sorted(picks, key=lambda pick: -pick.confidence):
            holder = layout.blocks[layout.block_at(pick.title.start)].node.element
            row = next((outer for outer in (holder, *holder.iterancestors()) if outer in waiting), None)
            if row is not None:
                waiting.pop(row).fill(pick, layout)

    def excerpt(self) -> tuple[str, list[Mention]]:
        """The entries' titles and places as a text of their own, with each one's date and time set after its title."""
        text, mentions = "", []
        for entry in self.entries:
            text += f"{entry.title.line}\n"
            clock = [replace(entry.time, day=None)] if entry.time and entry.time is not entry.date else []
            mentions += [replace(mention, span=Span(len(text), len(text))) for mention in (entry.date, *clock)]
            text += f"{entry.venue or ''}\n{entry.address or ''}{entry.nearby}{_BETWEEN_ENTRIES}"
        return text, mentions


def match(wrapper: Wrapper, document: Document, hints: Hints) -> Match | None:
    """None if the page does not fit, and is for the models to read."""
    rows = _titled_rows(wrapper, document)
    if not rows:
        return None
    created = quick_created(document)
    moments = Moments(document, hints, created, wrapper.kind)
    moments.read(row[name].text for _, row in rows for name in ("date", "time") if name in row)
    entries = [entry for scope, row in rows if (entry := _entry(wrapper, scope, row, moments))]
    return Match(wrapper, document, created, entries) if len(entries) >= _WHOLE_ROWS * len(rows) else None


def _titled_rows(wrapper: Wrapper, document: Document) -> list[tuple[Element, dict[str, Value]]]:
    """Each event's element, with its values by field."""
    root, scope, finder = document.root, wrapper.rules.get("scope"), Finder()
    columns = {name: rule for name, rule in wrapper.rules.items() if name != "scope"}

    def values(context: Element) -> dict[str, Value]:
        return {name: value for name, rule in columns.items() if (value := finder.find(rule, context))}

    if scope and wrapper.kind == "multi":
        elements = select(scope.xpath, root)
        check_count(len(elements), "events")
        rows = [(element, values(element)) for element in elements]
    else:
        content = only(scope.xpath, root) if scope else None
        rows = [(root if content is None else content, values(root))]
    return [(element, row) for element, row in rows if "title" in row and any(map(str.isalpha, row["title"].text))]


def _entry(wrapper: Wrapper, scope: Element, row: dict[str, Value], moments: Moments) -> Entry | None:
    day = moments.date_in(row["date"].text) if "date" in row else None
    if day is None:
        return None
    clock = moments.time_in(row["time"].text) if "time" in row else None
    venue, address = row.get("venue"), row.get("address")
    place = address or venue
    entry = Entry(
        scope=scope, title=row["title"], date=day, time=clock or (day if day.time is not None else None),
        venue=venue and venue.line, address=address and address.line, nearby=place.nearby() if place else "",
        confidence=wrapper.confidence,
    )  # fmt: skip
    return None if any(map(entry.lacks, wrapper.required)) else entry
