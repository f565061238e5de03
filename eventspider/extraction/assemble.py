"""From chosen texts to events. Models and wrappers both end here, so they give the same fields and ids."""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from eventspider.extraction.details import add_details, is_event_title, split_status
from eventspider.extraction.identity import assign_ids
from eventspider.extraction.options import Options
from eventspider.extraction.picks import Pick
from eventspider.items import Event
from eventspider.limits import check_count
from eventspider.model.category import categorize
from eventspider.page.dates import Mention, schedule
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Element
from eventspider.page.places import locate

NEARBY_CHARACTERS = 150


def assemble(document: Document, pick: Pick, hints: Hints, single: bool) -> list[Event]:
    """The events that the models' `pick` stands for."""
    layout = document.layout
    place = pick.address or pick.venue
    holder = layout.blocks[layout.block_at(pick.title.start)].node
    events = build_events(
        document, hints, title=layout.read(pick.title), date=pick.date, time=pick.time,
        venue=pick.venue and layout.read(pick.venue), address=pick.address and layout.read(pick.address),
        nearby=layout.text[place.end : place.end + NEARBY_CHARACTERS] if place else "",
        scope=pick.scope.element, title_element=holder.element if holder.parent else None, single=single,
    )  # fmt: skip
    for event in events:
        event.method, event.confidence = "model" if single else "pattern", pick.confidence
    return events


def build_events(
    document: Document,
    hints: Hints,
    *,
    title: str,
    date: Mention,
    time: Mention | None,
    venue: str | None,
    address: str | None,
    nearby: str,
    scope: Element,
    title_element: Element | None,
    single: bool,
) -> list[Event]:
    """One event for each showtime; none for a title such as "Closed". `nearby` is the text after the place."""
    title, status = split_status(title)
    if not is_event_title(title):
        return []
    location, zone = locate(venue, address, nearby, document, hints)
    zone = zone or (time and time.zone) or date.zone
    common = Event(title=title, start="", status=status, location=location, timezone=zone)
    add_details(common, document, scope, title_element, single)
    showings = schedule(date, time, zone)
    events = [common, *(replace(common, location=copy(location), price=copy(common.price)) for _ in showings[1:])]
    for event, times in zip(events, showings, strict=False):
        event.start, event.end, event.doors, event.recurrence = times
    return events[: len(showings)]


def finish(events: list[Event], document: Document, created: str | None, options: Options) -> list[Event]:
    """The confident events, each once, with what they share from their page. Raises `PageSkipped`."""
    events = [event for event in events if event.confidence >= options.min_confidence]
    check_count(len(events), "events")
    for event in events:
        event.source_url, event.page_created = document.url, created
    assign_ids(events)
    events = list({event.id: event for event in events}.values())
    categorize(events, document, options.models)
    return events
