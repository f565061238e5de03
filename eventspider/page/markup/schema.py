"""From schema.org objects to events."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from eventspider.items import Location, Price, Status
from eventspider.limits import check_count
from eventspider.page.document import Document
from eventspider.page.markup.values import Graph, Item, is_event_type, term, types_of
from eventspider.page.markup.vocabulary import FREQUENCIES, ONLINE_MODES, STATUSES, WEEKDAYS

MAX_TITLE_CHARACTERS = 300
_AMOUNT = re.compile(r"\d{1,7}(?:[.,]\d{3})*(?:[.,]\d{1,2})?")


@dataclass(kw_only=True, slots=True)
class MarkupEvent:
    """What the markup claims, in plain text. Times are as written: they need not be ISO 8601, nor true."""

    title: str
    start: str
    end: str | None = None
    doors: str | None = None
    recurrence: str | None = None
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
    is_part: bool = False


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
    events = {id(item): event for item in items if (event := _event(graph, item, parents.get(id(item), {}), document))}
    for part, parent in parents.items():
        if part in events and id(parent) in events and part != id(parent):
            events[part].is_part = events[id(parent)].has_parts = True
    return list(events.values())


def _event(graph: Graph, item: Item, parent: Item, document: Document) -> MarkupEvent | None:
    title = graph.text(item, "name", "headline", "summary") or graph.text(parent, "name")
    schedule = next(iter(graph.objects(item, "eventSchedule")), {})
    start = graph.text(item, "startDate", "startdate") or _scheduled_start(graph, schedule)
    if not title or not start or len(title) > MAX_TITLE_CHARACTERS:
        return None
    offers = graph.objects(item, "offers")
    recurrence = _recurrence(graph, schedule)
    return MarkupEvent(
        title=title,
        start=start,
        end=None if recurrence else graph.text(item, "endDate", "enddate"),
        doors=graph.text(item, "doorTime"),
        recurrence=recurrence,
        types=types_of(item),
        status=STATUSES.get(graph.term(item, "eventStatus").lower(), "scheduled"),
        location=_location(graph, item) or _location(graph, parent),
        description=graph.text(item, "description"),
        image=document.link(graph.text(item, "image", inner="url") or graph.text(item, "image", inner="contentUrl")),
        url=document.link(graph.text(item, "url", inner="url")),
        price=_price(graph, item, offers),
        ticket_url=next(filter(None, (document.link(graph.text(offer, "url", inner="url")) for offer in offers)), None),
    )


def _scheduled_start(graph: Graph, schedule: Item) -> str | None:
    day, time = graph.text(schedule, "startDate"), graph.text(schedule, "startTime")
    return f"{day}T{time}" if day and time and len(day) == 10 else day


def _recurrence(graph: Graph, schedule: Item) -> str | None:
    period = re.fullmatch(r"P([1-9]\d?)([DWMY])", graph.text(schedule, "repeatFrequency") or "")
    if not period:
        return None
    rule = [f"FREQ={FREQUENCIES[period[2]]}"]
    if period[1] != "1":
        rule.append(f"INTERVAL={period[1]}")
    names = (term(day)[:2].upper() for day in graph.values(schedule, "byDay") if isinstance(day, str))
    week = graph.text(schedule, "byMonthWeek") or ""
    week = week if period[2] == "M" and week in ("1", "2", "3", "4", "5") else ""
    if days := [week + name for name in names if name in WEEKDAYS]:
        rule.append("BYDAY=" + ",".join(days))
    if until := re.match(r"(\d{4})-(0[1-9]|1[0-2])-([0-2]\d|3[01])", graph.text(schedule, "endDate") or ""):
        rule.append("UNTIL=" + "".join(until.groups()))
    elif 1 <= (count := graph.number(schedule, "repeatCount") or 0) <= 10_000:
        rule.append(f"COUNT={count:.0f}")
    return ";".join(rule)


def _location(graph: Graph, item: Item) -> Location | None:
    online = graph.term(item, "eventAttendanceMode") in ONLINE_MODES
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
