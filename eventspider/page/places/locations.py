"""From the texts that name a place to a `Location`."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from eventspider.items import Location
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.places import gazetteer
from eventspider.page.places.gazetteer import City
from eventspider.page.places.locality import Locality, read_locality
from eventspider.page.places.names import is_online, is_only_online, is_room, tidy_name
from eventspider.page.places.resolve import choose_city, namesakes, resolve
from eventspider.page.places.site import Site, domain_country, letters, spelled_out
from eventspider.page.places.splitting import Parts, locality_after, split_place

LONGEST_TEXT = 300
MOST_SEARCHES = 20
"""For how many doubtful cities a page is searched for a fuller spelling."""

Placed = tuple[Location | None, str | None]


@dataclass(slots=True)
class _Memory:
    """What is worked out once for a page, whose rows repeat their places."""

    site: Site
    places: dict[tuple[object, ...], Placed] = field(default_factory=dict)
    spellings: dict[str, Locality | None] = field(default_factory=dict)


_MEMORIES: WeakKeyDictionary[Document, dict[Hints, _Memory]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def locate(venue: str | None, address: str | None, nearby: str, document: Document, hints: Hints) -> Placed:
    """The place that the texts name, and its zone. `nearby` is the text that follows them."""
    memory = _memory(document, hints)
    name, street, place = _merge(_split(venue), _split(address))
    online = is_online(f"{venue or ''}\n{address or ''}"[: 2 * LONGEST_TEXT])
    if not (name or street or place or online):
        if not venue and not address:
            name, street, place = _merge(_split(hints.venue), _split(hints.address))
            name = hints.venue or name
    elif not place and not (name and is_only_online(name)):
        place = locality_after(nearby[:LONGEST_TEXT], after_street=bool(street))
    key = (name, street, online, place.city, place.regions, place.postal_code, place.country, place.code_first)
    if key not in memory.places:
        memory.places[key] = _place(Location(name=name, address=street, online=online), place, document, hints)
    location, zone = memory.places[key]
    return location and replace(location), zone


def complete(location: Location, document: Document, hints: Hints) -> tuple[Location, str | None]:
    """A place from markup or a feed with its fields sorted out and filled in, and its zone."""
    named = _split(location.name)
    if not named.street and (location.city or location.address):
        named = Parts(location.name and tidy_name(location.name[:LONGEST_TEXT]), None, Locality())
    name, street, written = _merge(named, _split(location.address))
    place = _stated(location, written)
    online = location.online or is_online(f"{location.name or ''}\n{location.address or ''}"[: 2 * LONGEST_TEXT])
    found, zone = _place(Location(name=name, address=street, online=online), place, document, hints, location)
    found = found or Location()
    found.region = found.region or location.region
    if location.lat is not None and location.lon is not None:
        found.lat, found.lon = location.lat, location.lon
    return found, zone


def _memory(document: Document, hints: Hints) -> _Memory:
    with _LOCK:
        by_hints = _MEMORIES.setdefault(document, {})
    if hints not in by_hints:
        by_hints[hints] = _Memory(Site(document, hints))
    return by_hints[hints]


def _split(text: str | None) -> Parts:
    return split_place((text or "")[:LONGEST_TEXT])


def _merge(venue: Parts, address: Parts) -> Parts:
    """An address in no known form is still the address, unless it only repeats the name."""
    name = venue.name or (address.name if address.street else None)
    unread = address.name if address.name not in (name, address.locality.city) else None
    street = address.street or venue.street or (None if unread and is_only_online(unread) else unread)
    return Parts(name, street, address.locality or venue.locality)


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


def _place(
    location: Location, place: Locality, document: Document, hints: Hints, given: Location | None = None
) -> Placed:
    memory = _memory(document, hints)
    site = memory.site
    remote = location.online and not location.address and (not location.name or is_only_online(location.name))
    if location.name and location.name == place.city and _is_named_after_city(place, site):
        place = Locality()
    elif location.name == place.city:
        location.name = None
    if not place.city and not remote:
        place = _implied(location, place, site)
    city = (given and _nearest(place, given)) or _city(place, document, memory)
    zone = resolve(location, place, city)
    if not (place or remote) and _is_own(location, site):
        zone = _site_zone(document, memory)
    return (None if location == Location() else location), hints.timezone or zone


def _is_own(location: Location, site: Site) -> bool:
    """Whether nothing sets a place apart from the site: it has no name, the site's name, or a room's."""
    name = letters(location.name or "")
    return not name or (len(name) > 2 and name in site.name) or (is_room(location.name or "") and len(name) < 25)


def _is_named_after_city(place: Locality, site: Site) -> bool:
    """Whether a bare `Phoenix` is the site's own club."""
    home_city = site.home.locality.city if site.home else None
    return home_city != place.city and site.name.startswith(letters(place.city or "")) and bool(home_city)


def _implied(location: Location, place: Locality, site: Site) -> Locality:
    """The city of a place that gives none: the site's if the place is the site's own, or the one in its name."""
    name, home = letters(location.name or ""), site.home
    if home and not (place.country or place.regions) and place.postal_code in (None, home.locality.postal_code):
        street, home_street = letters(location.address or ""), letters(home.street)
        if street and street[:8] == home_street[:8]:
            return home.locality
        if not street and len(name) > 2 and name in home.heading:
            location.address = " ".join(home.street.split())
            return home.locality
        if not street and name and _is_own(location, site):
            return replace(home.locality, postal_code=None)
    if not place and len(name) > 2 and name in site.name and site.city:
        return Locality(city=site.city)
    last_word = (location.name or "").rpartition(" ")[2]
    if not place and last_word != location.name and gazetteer.is_city(last_word):
        largest = gazetteer.cities_named(last_word)[0]
        at_home = home and letters(home.locality.city or "") == letters(last_word)
        if at_home or (largest.country in site.countries and largest.population >= 100_000 and largest.country != "US"):
            return Locality(city=last_word)
    return place


def _city(place: Locality, document: Document, memory: _Memory) -> City | None:
    name = place.city
    if name and not (place.regions or place.country) and len(namesakes(place)) > 1:
        if name not in memory.spellings and len(memory.spellings) < MOST_SEARCHES:
            memory.spellings[name] = spelled_out(name, document)
        if fuller := memory.spellings.get(name):
            return choose_city(fuller, memory.site)
    return choose_city(place, memory.site) if name else None


def _nearest(place: Locality, given: Location) -> City | None:
    """The namesake at the page's own coordinates."""
    lat, lon = given.lat, given.lon
    if lat is None or lon is None:
        return None
    return next((city for city in namesakes(place) if abs(city.lat - lat) + abs(city.lon - lon) < 0.7), None)


def _site_zone(document: Document, memory: _Memory) -> str | None:
    """The zone of the site's own address, or else of its domain's country."""
    if home := memory.site.home:
        return resolve(Location(), home.locality, _city(home.locality, document, memory))
    country = domain_country(document)
    return gazetteer.zone_of(country) if country else None
