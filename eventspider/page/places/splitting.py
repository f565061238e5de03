"""Cutting a place's text into name, street and locality."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from eventspider.page.places.american import american_address
from eventspider.page.places.gazetteer import cities_named
from eventspider.page.places.japanese import without_area
from eventspider.page.places.locality import Locality, StreetAddress, read_locality
from eventspider.page.places.names import EDGES, is_venue, tidy_name, without_label
from eventspider.page.places.resolve import namesakes
from eventspider.page.places.streets import is_street_name, read_addresses
from eventspider.page.places.vocabulary import WORDS, any_word

BARE_CITY_POPULATION = 200_000
"""A name that stands alone is a city's only if the city is this large: venues are often named after towns."""
_BREAK = re.compile(rf", ?|\n| [-–—|·•/] | \(| {any_word(WORDS['breaks_before_city'])} ")
_IN = re.compile(rf"^,? {any_word(WORDS['before_city'])} (?=[A-Z])")
_NUMBER_NEXT = re.compile(rf" \d{{1,4}}(?:,| {any_word(WORDS['breaks_before_city'])}) ")
_ENDS_IN_STATE = re.compile(r", [A-Z]{2}(?: \d{5})?$")
_NO_NUMBER = re.compile(rf",? {any_word(WORDS['no_number'])}\.?$")


class PlaceParts(NamedTuple):
    """What a text holds of a place."""

    name: str | None
    street: str | None
    locality: Locality


@lru_cache(maxsize=2048)  # rows and pages repeat their places
def split_place(text: str) -> PlaceParts:
    """The name, street and locality in a text."""
    text = without_label(text)
    address = next(iter(read_addresses(text)), None)
    if not (address and address.locality.postal_code) or _has_code_before_state(address.locality):
        american = american_address(text)
        if american and not (address and american.start != address.start):
            address = american
    return _round_address(text, address) if address else _without_address(text)


@lru_cache(maxsize=256)
def locality_after(text: str, after_street: bool) -> Locality:
    """The locality with which the text after a place goes on: at once, after a street, or after a room."""
    text = _IN.sub(", ", text, count=1)
    for address in read_addresses(text)[:1]:
        between = text[: address.start].strip(EDGES)
        if address.locality and len(between) < 40 and "\n" not in between:
            return address.locality
    place = read_locality(text)
    if place.city and not _NUMBER_NEXT.match(text, place.end):
        return place
    for gap in _BREAK.finditer(text, 0, 70):
        if text.count("\n", 0, gap.end()) > 2 * after_street:
            break
        later = read_locality(text, gap.end())
        if later.city and (later.regions or later.postal_code or later.country):
            return later
    return place if place.postal_code else Locality()


def _has_code_before_state(place: Locality) -> bool:
    """US postal codes come last, so a number before such a city is a suite's."""
    return place.code_first and bool(place.regions) and all(region.country == "US" for region in place.regions)


def _round_address(text: str, address: StreetAddress) -> PlaceParts:
    street = " ".join(text[address.start : address.end].replace(",\n", "\n").replace("\n", ", ").split())
    name = _without_address(text[: address.start].strip(EDGES)) if address.start else PlaceParts(None, None, Locality())
    rest = text[address.locality.end :].strip(EDGES + ".()（）")
    place = address.locality or name.locality
    if not place and cities_named(rest) and not is_venue(rest):
        rest, place = "", Locality(city=rest)
    elif not place and rest:
        after = _without_address(", " + rest)
        rest, place = after.name or "", after.locality
    trailing = tidy_name(rest) if len(rest) < 60 and is_venue(rest) and rest[:1].isupper() else None
    return PlaceParts(name.name or trailing, without_area(street) if place.country == "JP" else street, place)


def _without_address(text: str) -> PlaceParts:
    whole = read_locality(text)
    if whole.city and not text[whole.end :].strip(EDGES + ".)"):
        cities = cities_named(whole.city)
        if whole.regions or whole.country or whole.postal_code:
            return PlaceParts(None, None, whole)
        if whole.city == text and cities and cities[0].population >= BARE_CITY_POPULATION and cities[0].main_name:
            return PlaceParts(text, None, whole)
    for gap in _BREAK.finditer(text):
        place = read_locality(text, gap.end())
        is_last = not text[place.end :].strip(EDGES + ".)")
        if place and (is_last or (place.city and (place.regions or place.postal_code or place.country))):
            return _with_street_name(text[: gap.start()], place)
    return _run_together(text) or _with_street_name(text, Locality())


def _run_together(text: str) -> PlaceParts | None:
    """`The Pinhook Durham, NC`: no punctuation comes before the city, but its state vouches for it."""
    for space in re.finditer(" (?=[A-Z])", text) if _ENDS_IN_STATE.search(text) else ():
        place = read_locality(text, space.end())
        if place.regions and namesakes(place):
            return PlaceParts(tidy_name(text[: space.start()]), None, place)
    return None


def _with_street_name(text: str, place: Locality) -> PlaceParts:
    """`Royal Court Theatre, Sloane Square`: a street without a number."""
    name, _, last = _NO_NUMBER.sub("", text).replace("\n", ", ").rpartition(", ")
    if name and is_street_name(last):
        return PlaceParts(tidy_name(name), last.strip(EDGES), place)
    return PlaceParts(tidy_name(text), None, place)
