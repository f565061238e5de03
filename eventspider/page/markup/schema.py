"""From schema.org objects to events."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Any

from eventspider.items import Location, Price, Status
from eventspider.limits import check_count
from eventspider.page.document import Document
from eventspider.page.markup.schedules import Schedule, read_schedule
from eventspider.page.markup.values import Graph, Item, is_event_type, term, types_of
from eventspider.page.markup.vocabulary import ONLINE_MODES, STATUSES

MAX_TITLE_CHARACTERS = 300
_MOST_SCHEDULES = 50
_AMOUNT = re.compile(r"\d{1,7}(?:[.,]\d{3})*(?:[.,]\d{1,2})?")


@dataclass(kw_only=True, slots=True)
class MarkupEvent:
    """What the markup claims, in plain text. Times are as written: they need not be ISO 8601, nor true."""

    title: str
    start: str
    end: str | None = None
    doors: str | None = None
    recurrence: str | None = None
    skipped: list[str] = field(default_factory=list)
    """The days on which the rule does not hold."""
    timezone: str | None = None
    types: tuple[str, ...] = ()
    status: Status = "scheduled"
    location: Location | None = None
    description: str | None = None
    image: str | None = None
    url: str | None = None
    price: Price | None = None
    ticket_url: str | None = None
    has_parts: bool = False
    """Whether other marked events are its sub-events."""


def events_in(roots: list[Any], document: Document) -> list[MarkupEvent]:
    """The events anywhere among `roots`. A sub-event takes a missing name or place from its parent.

    Raises `PageSkipped`.
    """
    if not roots:
        return []
    graph = Graph(roots)
    items = [item for item in graph.items if any(map(is_event_type, types_of(item)))]
    check_count(len(items), "events")
    parents = {
        id(part): item for item in items for key in ("subEvent", "subEvents") for part in graph.objects(item, key)
    }
    parents |= {id(item): parent for item in items for parent in graph.objects(item, "superEvent")}
    events = {id(item): _events(graph, item, parents.get(id(item), {}), document) for item in items}
    for part, parent in parents.items():
        if events.get(part) and events.get(id(parent)) and part != id(parent):
            for event in events[id(parent)]:
                event.has_parts = True
    return [event for own in events.values() for event in own]


def _events(graph: Graph, item: Item, parent: Item, document: Document) -> list[MarkupEvent]:
    """One for each of the item's schedules, or else one for its own start."""
    title = graph.text(item, "name", "headline", "summary") or graph.text(parent, "name")
    if not title or len(title) > MAX_TITLE_CHARACTERS:
        return []
    start, end = graph.text(item, "startDate", "startdate"), graph.text(item, "endDate", "enddate")
    stated = graph.objects(item, "eventSchedule")[:_MOST_SCHEDULES]
    schedules = [found for one in stated if (found := read_schedule(graph, one, start, document.fetched_at.date()))]
    if start and len(schedules) <= 1 and not any(schedule.recurrence for schedule in schedules):
        schedules = [Schedule(start=start, end=end, timezone=schedules[0].timezone if schedules else None)]
    offers = graph.objects(item, "offers")
    statuses = graph.terms(item, "eventStatus")
    return [
        MarkupEvent(
            title=title,
            start=schedule.start,
            end=schedule.end,
            doors=graph.text(item, "doorTime"),
            recurrence=schedule.recurrence,
            skipped=schedule.skipped,
            timezone=schedule.timezone,
            types=types_of(item),
            status=next((status for name, status in STATUSES.items() if name in statuses), "scheduled"),
            location=_location(graph, item) or _location(graph, parent),
            description=graph.text(item, "description"),
            image=document.link(
                graph.text(item, "image", inner="url") or graph.text(item, "image", inner="contentUrl")
            ),
            url=document.link(graph.text(item, "url", inner="url")),
            price=_price(graph, item, offers),
            ticket_url=next(
                filter(None, (document.link(graph.text(offer, "url", inner="url")) for offer in offers)), None
            ),
        )
        for schedule in schedules
    ]


def _location(graph: Graph, item: Item) -> Location | None:
    if "eventmovedonline" in graph.terms(item, "eventStatus"):  # its place is where it would have been
        return Location(online=True)
    online = not ONLINE_MODES.isdisjoint(graph.terms(item, "eventAttendanceMode"))
    physical = None
    for value in graph.values(item, "location"):
        place = value if isinstance(value, dict) and "@value" not in value else {"name": value}
        if "VirtualLocation" in types_of(place) or (graph.text(place, "name") or "").startswith(("http:", "https:")):
            online = True
        else:
            physical = physical or _place(graph, place)
    return replace(physical or Location(), online=online) if physical or online else None


def _place(graph: Graph, place: Item) -> Location | None:
    postal = next((found for found in graph.objects(place, "address") if "@value" not in found), place)
    geo = next(iter(graph.objects(place, "geo")), place)
    lat, lon = graph.number(geo, "latitude"), graph.number(geo, "longitude")
    if not (lat and lon and abs(lat) <= 90 and abs(lon) <= 180):
        lat = lon = None
    location = Location(
        name=graph.text(place, "name"),
        address=graph.text(postal, "streetAddress") or graph.text(place, "address"),
        city=graph.text(postal, "addressLocality"),
        region=graph.text(postal, "addressRegion"),
        postal_code=graph.text(postal, "postalCode"),
        country=graph.text(postal, "addressCountry"),
        lat=lat,
        lon=lon,
    )
    return location if location.name or location.address or location.city else None


def _price(graph: Graph, item: Item, offers: list[Item]) -> Price | None:
    """The range of the offers in the first currency named. An amount without a currency counts only if it is 0."""
    amounts: list[tuple[float, str | None]] = []
    for offer in offers:
        for source in (offer, *graph.objects(offer, "priceSpecification")):
            code = (graph.text(source, "priceCurrency") or "").upper()
            for key in ("price", "lowPrice", "highPrice", "minPrice", "maxPrice"):
                found = _amounts(graph.text(source, key) or "")
                amounts += [(amount, code if re.fullmatch("[A-Z]{3}", code) else None) for amount in found]
    currency = next((code for _, code in amounts if code), None)
    if values := [amount for amount, code in amounts if code == currency or not code]:
        return Price(min=min(values), max=max(values), currency=currency) if currency or not any(values) else None
    is_free = any(
        term(str(value)).lower() == "true"
        for value in graph.values(item, "isAccessibleForFree")
        if isinstance(value, str | bool)
    )
    return Price(min=0, max=0) if is_free else None


def _amounts(text: str) -> list[float]:
    if re.fullmatch(r"\d{1,7}(?:\.\d{1,2}|\.\d{4,20})?", text):
        return [round(float(text), 2)]
    if not (numbers := _AMOUNT.findall(text[:60])):
        return []
    from price_parser import Price as Parsed

    return [amount for number in numbers if (amount := Parsed.fromstring(number).amount_float) is not None]
