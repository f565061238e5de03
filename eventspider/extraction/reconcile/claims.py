"""Each marked event as an `Event`, with what the visible page says to it."""

from __future__ import annotations

from dataclasses import dataclass

from eventspider.extraction.details import is_event_title, shorten, split_status
from eventspider.extraction.reconcile.times import possible_days, read_stamp, settle
from eventspider.extraction.reconcile.visible import TITLE_JOINT, Visible, alike, squash
from eventspider.items import Event, Exceptions, Location
from eventspider.page.dates import read_dates, schedule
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
    is_aside: bool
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
            same = claims.setdefault(
                ("" if claim.is_headline else squash(claim.event.title), claim.event.start[:10]), []
            )
            if earlier := next((other for other in same[-50:] if _repeats(claim.event, other.event)), None):
                if claim.title_at and not earlier.title_at:
                    earlier.event.title, earlier.title_at = claim.event.title, claim.title_at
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
    same_place = places[0] in places[1] or places[1] in places[0]
    return same_place and (times[0] == times[1] or not all(times)) and _is_same_title(event.title, other.title)


def _is_same_title(one: str, other: str) -> bool:
    """Titles that differ only by a number, such as a part's, are different."""
    return squash(one) == squash(other) or (alike(one, other) and len(one) != len(other))


def _trimmed(title: str, visible: Visible, location: Location | None, document: Document, hints: Hints) -> str:
    """The title without a date at either end, or a subtitle, venue or site name that only the markup adds."""
    pieces = TITLE_JOINT.split(title)
    parts = pieces[::2]
    if len(parts) == 1:
        return title
    is_shown = bool(visible.find(title))
    if not is_shown and visible.is_name(parts[0]) and visible.find(parts[0]):
        return parts[0]
    names = (document.meta.get("og:site_name"), *((location.name, location.city) if location else ()))
    labels = {squash(name) for name in names if name and not is_shown}
    dated = read_dates(parts, document, hints) if any(map(str.isdigit, title)) else [[]] * len(parts)
    is_date = [bool(found) and _is_date(part, found[0].span) for part, found in zip(parts, dated, strict=True)]
    first = int(is_date[0])
    last = next((at for at in range(first + 1, len(parts)) if is_date[at]), len(parts))
    while last > first + 1 and squash(parts[last - 1]) in labels:
        last -= 1
    return "".join(pieces[2 * first : 2 * last - 1])


def _is_date(part: str, span: Span) -> bool:
    return span.start == 0 and part[span.end : span.end + 1] in ("", ",") and any(map(str.isdigit, part))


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
    zone = hints.timezone or item.timezone or zone
    title = _trimmed(title, visible, location, document, hints)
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
        exceptions=Exceptions(skipped=item.skipped) if item.skipped and times.recurrence else None,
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
        is_aside=not is_headline and visible.is_only_aside(title),
        day_shown=day_shown or (title_at is not None and when.day is not None and visible.shows_day(when.day)),
        time_shown=time_shown,
        place_shown=any(visible.find(name.partition(", ")[0]) for name in names if name),
    )
