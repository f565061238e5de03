"""From the texts that name a place to a `Location`."""

from __future__ import annotations

import weakref
from dataclasses import replace

from eventspider.items import Location
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.places import gazetteer
from eventspider.page.places.gazetteer import City
from eventspider.page.places.locality import Locality, read_locality
from eventspider.page.places.names import is_online, is_only_online, tidy_name
from eventspider.page.places.own_venue import OwnVenue
from eventspider.page.places.resolve import choose_city, namesakes, resolve
from eventspider.page.places.splitting import PlaceParts, locality_after, split_place

LONGEST_TEXT = 300
MOST_SEARCHES = 20
"""For how many doubtful cities a page is searched for a fuller spelling."""
_MOST_MENTIONS = 8
_LONGEST_LOCALITY = 70
_NEAR_DEGREES = 0.7

Placed = tuple[Location | None, str | None]


def locate(venue: str | None, address: str | None, nearby: str, document: Document, hints: Hints) -> Placed:
    """The place that the texts name, and its zone. `nearby` is the text that follows them."""
    name, street, place = _merge(_split(venue), _split(address))
    online = is_online(f"{venue or ''}\n{address or ''}"[: 2 * LONGEST_TEXT])
    if not (name or street or place or online):
        if not venue and not address:
            name, street, place = _merge(_split(hints.venue), _split(hints.address))
            name = hints.venue or name
    elif not place and not (name and is_only_online(name)):
        place = locality_after(nearby[:LONGEST_TEXT], after_street=bool(street))
    return document.shared(_PagePlaces, hints).find(name, street, online, place)


def complete(location: Location, document: Document, hints: Hints) -> tuple[Location, str | None]:
    """A place from markup or a feed with its fields sorted out and filled in, and its zone."""
    named = _split(location.name)
    if not named.street and (location.city or location.address):
        named = PlaceParts(location.name and tidy_name(location.name[:LONGEST_TEXT]), None, Locality())
    name, street, written = _merge(named, _split(location.address))
    place = _stated(location, written)
    online = location.online or is_online(f"{location.name or ''}\n{location.address or ''}"[: 2 * LONGEST_TEXT])
    found, zone = document.shared(_PagePlaces, hints).settle(
        Location(name=name, address=street, online=online), place, location
    )
    found = found or Location()
    found.region = found.region or location.region
    if location.lat is not None and location.lon is not None:
        found.lat, found.lon = location.lat, location.lon
    return found, zone


class _PagePlaces:
    """Settles the places of one page. Its rows repeat them, so each is worked out once."""

    def __init__(self, document: Document, hints: Hints) -> None:
        self._html = document.html
        self._own = OwnVenue(weakref.proxy(document), hints)  # the page holds this object, and a cycle is freed late
        self._found: dict[tuple[object, ...], Placed] = {}
        self._spellings: dict[str, Locality | None] = {}

    def find(self, name: str | None, street: str | None, online: bool, place: Locality) -> Placed:
        key = (name, street, online, place.city, place.regions, place.postal_code, place.country, place.code_first)
        if key not in self._found:
            self._found[key] = self.settle(Location(name=name, address=street, online=online), place)
        location, zone = self._found[key]
        return location and replace(location), zone

    def settle(self, location: Location, place: Locality, given: Location | None = None) -> Placed:
        """Fill `location` in from `place` and the site's own venue. `given` may have the page's own coordinates."""
        own = self._own
        remote = location.online and not location.address and (not location.name or is_only_online(location.name))
        if location.name and location.name == place.city and own.is_named_after(location.name):
            place = Locality()
        elif location.name == place.city:
            location.name = None
        may_be_here = not place.city or (own.address is not None and own.address.locality.city == place.city)
        if not place.city and not remote:
            place = own.fill_in(location, place)
        city = (given and _nearest(place, given)) or self._city(place)
        zone = resolve(location, place, city)
        if not (place or remote) and own.includes(location):
            zone = self._own_zone()
        if may_be_here:
            own.add_to_room(location)
        return (None if location == Location() else location), own.zone or zone

    def _city(self, place: Locality) -> City | None:
        if not (name := place.city):
            return None
        if not (place.regions or place.country) and len(namesakes(place)) > 1:
            if name not in self._spellings and len(self._spellings) < MOST_SEARCHES:
                self._spellings[name] = _spelled_out(name, self._html)
            place = self._spellings.get(name) or place
        return choose_city(place, self._own)

    def _own_zone(self) -> str | None:
        """The zone of the site's own address, or else of its domain's country."""
        if address := self._own.address:
            return resolve(Location(), address.locality, self._city(address.locality))
        country = self._own.domain_country
        return gazetteer.zone_of(country) if country else None


def _split(text: str | None) -> PlaceParts:
    return split_place((text or "")[:LONGEST_TEXT])


def _merge(venue: PlaceParts, address: PlaceParts) -> PlaceParts:
    """An address in no known form is still the address, unless it only repeats the name."""
    name = venue.name or (address.name if address.street else None)
    unread = address.name if address.name not in (name, address.locality.city) else None
    street = address.street or venue.street or (None if unread and is_only_online(unread) else unread)
    return PlaceParts(name, street, address.locality or venue.locality)


def _stated(location: Location, written: Locality) -> Locality:
    """The locality in structured fields, with what they lack taken from the address line."""
    city = (location.city or "")[:LONGEST_TEXT].strip(" ,")
    if "," in city and (packed := read_locality(city)).city:
        city, written = packed.city, packed
    country = (location.country or "").strip()
    code = country.upper() if gazetteer.is_country_code(country.upper()) else gazetteer.country_named(country)
    region = (location.region or "").strip().removeprefix(f"{code}-")
    regions = tuple(one for one in gazetteer.regions_named(region) if code in (None, one.country))
    return Locality(
        city=city or written.city,
        regions=regions or written.regions,
        postal_code=location.postal_code or written.postal_code,
        country=code or written.country,
        code_first=written.code_first,
    )


def _spelled_out(city: str, html: str) -> Locality | None:
    """The one way in which the page writes `city` with a region or country, if there is just one."""
    at, found = -1, {}
    for _ in range(_MOST_MENTIONS):
        if (at := html.find(city + ", ", at + 1)) < 0:
            break
        place = read_locality(html[at : at + 1 + _LONGEST_LOCALITY].replace("<", "\n<").replace('"', "\n"))
        if place.city == city and (place.regions or place.country):
            found[place.regions[0].country if place.regions else place.country, place.regions] = place
    with_region = [place for place in found.values() if place.regions]
    if len({country for country, _ in found}) != 1 or len(with_region) > 1:
        return None
    return (with_region or list(found.values()))[0]


def _nearest(place: Locality, given: Location) -> City | None:
    """The namesake at the page's own coordinates."""
    lat, lon = given.lat, given.lon
    if lat is None or lon is None:
        return None
    return next((city for city in namesakes(place) if abs(city.lat - lat) + abs(city.lon - lon) < _NEAR_DEGREES), None)
