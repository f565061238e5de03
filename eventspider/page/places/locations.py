"""From the texts that name a place to a `Location`."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from eventspider.items import Location
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.places.japanese import without_area
from eventspider.page.places.locality import Locality, read_locality
from eventspider.page.places.names import EDGES, is_online, tidy_name, without_label
from eventspider.page.places.resolve import Origin, origin_of, resolve
from eventspider.page.places.streets import read_addresses

LONGEST_TEXT = 300
_BREAK = re.compile(r", ?|\n| [-–—|·•/] | \(| in ")


def locate(
    venue: str | None, address: str | None, nearby: str, document: Document, hints: Hints
) -> tuple[Location | None, str | None]:
    """The place that the texts name, and its zone. `nearby` is the text that follows them."""
    if not venue and not address:
        venue, address, nearby = hints.venue, hints.address, ""
    location, zone = _locate(
        (venue or "")[:LONGEST_TEXT], (address or "")[:LONGEST_TEXT], nearby[:LONGEST_TEXT], origin_of(document, hints)
    )
    return location and replace(location), hints.timezone or zone


def complete(location: Location, document: Document, hints: Hints) -> tuple[Location, str | None]:
    """A place from markup or a feed with its fields sorted out and filled in, and its zone."""
    tail = ", ".join(filter(None, (location.city, location.region, location.postal_code, location.country)))
    found, zone = locate(location.name, location.address, ", " + tail, document, hints)
    return found or location, zone


@lru_cache(maxsize=2048)
def _locate(venue: str, address: str, nearby: str, origin: Origin) -> tuple[Location | None, str | None]:
    name, street, place = _split(without_label(venue))
    if address:
        other_name, other_street, other_place = _split(without_label(address))
        street = other_street or street or other_name
        name = name or (other_name if other_street else None)
        place = other_place or place
    if not place:
        place = read_locality(nearby)
    location = Location(name=name, address=street, online=is_online(f"{venue}\n{address}"))
    zone = resolve(location, place, origin)
    return (None if location == Location() else location), zone


def _split(text: str) -> tuple[str | None, str | None, Locality]:
    """The name, street and locality in a text."""
    for start, end, place in read_addresses(text):
        street = text[start:end].replace("\n", ", ")
        return tidy_name(text[:start]), without_area(street) if place.country == "JP" else street, place
    for gap in _BREAK.finditer(text):
        place = read_locality(text, gap.end())
        if place and not text[place.end :].strip(EDGES + ".)"):
            return tidy_name(text[: gap.start()]), None, place
    return tidy_name(text), None, Locality()
