"""From an example's event to the spots where its page shows it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from eventspider.errors import EventspiderError
from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.items import Location
from eventspider.page.layout import Span
from eventspider.page.places import locate
from eventspider.site.examples import ExampleEvent
from eventspider.site.teaching.search import PageSearch
from eventspider.site.wrappers.columns import Column, PageColumns
from eventspider.site.wrappers.induce.readings import distance, nearest_pairs
from eventspider.site.wrappers.pins import Pin
from eventspider.site.wrappers.rows import titled_rows


class NotOnPage(EventspiderError):
    """The page does not show one of an example's values. The message gives the nearest that it does."""


def check_shown(event: ExampleEvent, search: PageSearch) -> None:
    """Raises `NotOnPage` for a title, day or time. A place may be one that the page does not name."""
    if not search.find(event.title):
        raise NotOnPage(_message(f"the title {event.title!r}", search.nearest_texts(event.title)))
    if not search.days(event.day):
        raise NotOnPage(_message(f"the date {event.day}", search.nearest_days(event.day)))
    if event.time is not None and not search.times(event.time):
        raise NotOnPage(_message(f"the time {event.time:%H:%M}", search.nearest_times(event.time)))


def _message(missing: str, nearest: list[str]) -> str:
    return f"the page does not show {missing}" + (f". The nearest are: {'; '.join(nearest)}" if nearest else "")


class TaughtPage:
    """A page, and the example events that it shows. Raises `NotOnPage` and `PageSkipped`."""

    def __init__(self, page: ParsedPage, events: tuple[ExampleEvent, ...]) -> None:
        self.page, self.events = page, events
        self.search = PageSearch(page.document.layout, page.facts.mentions)
        for event in events:
            check_shown(event, self.search)
        self.columns = PageColumns(page.document.layout, page.facts.mentions)
        self.location = cache(self._location)

    def locate(self, event: ExampleEvent) -> EventCandidate:
        """The event where its title and day stand nearest to each other."""
        titles, dates = self.search.find(event.title), self.search.days(event.day)
        timed = [at for at in dates if event.time is not None and self.columns.mentions[at].time == event.time]
        title, date = next(nearest_pairs(self.columns, titles, timed or dates), (titles[0], dates[0]))
        return self.event_at(event, title, date)

    def event_at(self, event: ExampleEvent, title: Span, date: int) -> EventCandidate:
        """The event with this title and this mention of its day, and the nearest occurrences of its time and place."""
        page, mention = self.columns, self.columns.mentions[date]
        titles = Column.of([(*title, page.layout.node_at(title.start).index, -1)])
        dates = Column.of([(*mention.span, page.layout.node_at(mention.span.start).index, date)])
        (found,) = titled_rows(page, titles, dates)
        assert found.excerpt

        def apart(span: Span) -> float:
            return distance(page, title.start, span.start) + distance(page, mention.span.start, span.start)

        if event.time is not None:
            clock = min((page.mentions[at] for at in self.search.times(event.time)), key=lambda one: apart(one.span))
            found.excerpt.time, found.spans["time"] = replace(clock, time=event.time), clock.span
            found.start = found.excerpt.start
        if event.place:
            found.excerpt.venue = event.place
            if places := self.search.find(event.place):
                found.spans["venue"] = min(places, key=apart)
                found.excerpt.venue = page.layout.read(found.spans["venue"])
        return found

    def _location(self, venue: str | None, address: str | None) -> Location:
        """What these texts would become as an event's place."""
        return locate(venue, address, "", self.page.document, self.page.hints)[0] or Location()

    def pins(self, located: list[EventCandidate]) -> tuple[Pin, ...]:
        """`located` has a candidate for each of the events."""
        return tuple(Pin.of(event, found.spans, self.page) for event, found in zip(self.events, located, strict=True))
