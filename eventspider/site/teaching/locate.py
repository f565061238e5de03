"""From an example's event to the spots where its page shows it."""

from __future__ import annotations

from dataclasses import replace

from eventspider.errors import EventspiderError
from eventspider.extraction.candidate import EventCandidate
from eventspider.page.dates import Mention
from eventspider.page.layout import Span
from eventspider.site.examples import ExampleEvent
from eventspider.site.teaching.search import PageSearch
from eventspider.site.wrappers.columns import Column, PageColumns
from eventspider.site.wrappers.induce.readings import distance, nearest_pairs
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


def locate_event(event: ExampleEvent, search: PageSearch, page: PageColumns) -> EventCandidate:
    """The event where its title and day stand nearest to each other. Raises `NotOnPage`."""
    check_shown(event, search)
    titles, dates = search.find(event.title), search.days(event.day)
    timed = [index for index in dates if event.time is not None and page.mentions[index].time == event.time]
    title, date = next(nearest_pairs(page, titles, timed or dates), (titles[0], dates[0]))
    return event_at(event, title, date, search, page)


def event_at(event: ExampleEvent, title: Span, date: int, search: PageSearch, page: PageColumns) -> EventCandidate:
    """The event with this title and this mention of its day, and the nearest occurrences of its time and place."""
    mention = page.mentions[date]
    titles = Column.of([(*title, page.node_at(title.start).index, -1)])
    dates = Column.of([(*mention.span, page.node_at(mention.span.start).index, date)])
    (found,) = titled_rows(page, titles, dates)
    assert found.excerpt

    def nearness(span: Span) -> float:
        return distance(page, title.start, span.start) + distance(page, mention.span.start, span.start)

    if event.time is not None:
        clock: Mention = min(
            (page.mentions[index] for index in search.times(event.time)), key=lambda one: nearness(one.span)
        )
        found.excerpt.time, found.spans["time"] = replace(clock, time=event.time), clock.span
        found.start = found.excerpt.start
    if event.place:
        found.excerpt.venue = event.place
        if places := search.find(event.place):
            found.spans["venue"] = min(places, key=nearness)
            found.excerpt.venue = page.layout.read(found.spans["venue"])
    return found
