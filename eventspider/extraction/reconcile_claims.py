"""Each marked event as an `Event`, with what the visible page says to it."""

from __future__ import annotations

from dataclasses import dataclass

from eventspider.extraction.details import is_event_title, shorten, split_status
from eventspider.extraction.reconcile_page import Visible, squash
from eventspider.extraction.reconcile_times import possible_days, read_stamp, settle
from eventspider.items import Event, Location
from eventspider.page.dates import schedule
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Span
from eventspider.page.markup import MarkupEvent
from eventspider.page.markup.vocabulary import TYPE_CATEGORIES
from eventspider.page.places import complete, locate


@dataclass(kw_only=True, slots=True)
class Claim:
    event: Event
    marked: MarkupEvent
    title_at: Span | None
    """Where the page's body shows the title."""
    is_headline: bool
    day_shown: bool
    time_shown: bool
    place_shown: bool
    twin: Event | None = None
    """The same event as the models read it."""


def read_claims(document: Document, hints: Hints, marked: list[MarkupEvent], visible: Visible) -> list[Claim]:
    """A claim for each distinct event that has a usable title and start."""
    alone = len({squash(item.title) for item in marked}) == 1
    claims: dict[tuple[str, str], list[Claim]] = {}
    for item in marked:
        if claim := _claim(item, document, hints, visible, alone):
            same = claims.setdefault((squash(claim.event.title), claim.event.start[:10]), [])
            if earlier := next((other for other in same[-50:] if _repeats(claim.event, other.event)), None):
                fill(earlier.event, claim.event)
                earlier.place_shown |= claim.place_shown
            else:
                same.append(claim)
    return [claim for same in claims.values() for claim in same]


def fill(event: Event, other: Event) -> None:
    """Give `event` what it lacks and `other` has."""
    if len(event.start) < len(other.start) and other.start.startswith(event.start):
        event.start, event.end, event.doors = other.start, event.end or other.end, other.doors
        event.timezone = other.timezone or event.timezone
    for field in ("location", "description", "category", "image", "price", "ticket_url", "url"):
        if getattr(event, field) is None:
            setattr(event, field, getattr(other, field))
    if event.status == "scheduled":
        event.status = other.status


def place_name(location: Location | None) -> str | None:
    return (location.name or location.address) if location else None


def _repeats(event: Event, other: Event) -> bool:
    times = (event.start[11:16], other.start[11:16])
    places = [squash(place_name(each.location) or "") for each in (event, other)]
    return (times[0] == times[1] or not all(times)) and (places[0] in places[1] or places[1] in places[0])


def _claim(item: MarkupEvent, document: Document, hints: Hints, visible: Visible, alone: bool) -> Claim | None:
    title, status = split_status(item.title)
    start = read_stamp(item.start, document, hints)
    if start is None or not is_event_title(title):
        return None
    location, zone = (
        complete(item.location, document, hints) if item.location else locate(None, None, "", document, hints)
    )
    if location and (location == Location() or (location.name == item.title and not location.address)):
        location = None
    is_headline = visible.is_headline(title)
    shown, title_at = visible.dates_by(title, possible_days(start), is_headline or alone)
    end, doors = (read_stamp(text, document, hints, start.day) for text in (item.end, item.doors))
    when, day_shown, time_shown = settle(start, end, doors, zone, shown)
    when.recurrence = item.recurrence
    times = schedule(when, None, zone)[0]
    event = Event(
        title=title,
        start=times.start,
        end=times.end,
        doors=times.doors,
        recurrence=times.recurrence,
        timezone=zone or when.zone,
        status=status if status != "scheduled" else item.status,
        location=location,
        description=shorten(item.description) if item.description else None,
        image=item.image,
        price=item.price,
        ticket_url=item.ticket_url,
        url=item.url,
        category=next((TYPE_CATEGORIES[name] for name in item.types if name in TYPE_CATEGORIES), None),
        method="markup",
    )
    names = (location.name, location.address) if location else ()
    return Claim(
        event=event,
        marked=item,
        title_at=title_at,
        is_headline=is_headline,
        day_shown=day_shown or (title_at is not None and when.day is not None and visible.shows_day(when.day)),
        time_shown=time_shown,
        place_shown=any(visible.find(name) for name in names if name),
    )
