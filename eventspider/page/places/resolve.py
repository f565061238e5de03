"""From a locality as written to one city, its coordinates and its time zone."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from eventspider.items import Location
from eventspider.page.places import gazetteer
from eventspider.page.places.gazetteer import City, Region
from eventspider.page.places.locality import Locality
from eventspider.page.places.own_venue import OwnVenue
from eventspider.page.places.regions import ENGLISH_SPEAKING, STATES_BY_ZIP_DIGIT
from eventspider.page.places.vocabulary import WORDS

DOMINANCE = 8
"""How many times larger than its namesakes a city must be to be taken for the one meant."""
WELL_KNOWN_POPULATION = 50_000
"""A city of this size is often named without its region, so it takes twice as much to outweigh it."""
RIVAL_POPULATION = 20_000
"""Without any evidence, a namesake abroad of this size leaves the question open."""


def resolve(location: Location, place: Locality, city: City | None) -> str | None:
    """Fill `location` in with what `place` and its `city` settle, and return its zone."""
    location.city = _tidy(place.city) if place.city else None
    location.postal_code = place.postal_code
    if city:
        location.country, location.region = city.country, gazetteer.region_name(city.country, city.region)
        location.lat, location.lon = city.lat, city.lon
        return city.zone
    if len(regions := _regions(place)) == 1:
        if _may_be_abroad(place, regions[0]):
            return None
        location.country, location.region = regions[0].country, regions[0].name
        return gazetteer.zone_of(regions[0].country, regions[0].code) or _shared_zone(namesakes(place))
    location.country = place.country
    return gazetteer.zone_of(place.country) if place.country else None


def namesakes(place: Locality) -> list[City]:
    """The cities that fit everything that `place` says."""
    name = place.city or ""
    cities = gazetteer.cities_named(name) or gazetteer.cities_named(_without_district(name))
    areas = {(region.country, region.code) for region in _regions(place)}
    return [
        city
        for city in cities
        if place.country in (None, city.country)
        and not (place.code_first and city.country == "US" and not areas)
        and ((city.country, city.region) in areas if areas else _fits_postal_code(city, place.postal_code))
    ]


def choose_city(place: Locality, site: OwnVenue) -> City | None:
    """The city that `place` means, or None if that is not sure."""
    cities = namesakes(place)
    if not cities or place.country or place.regions:
        return _dominant(cities)
    largest = max(cities, key=_weight)
    for fits in _evidence(place, site):
        if near := list(filter(fits, cities)):
            city = _dominant(near)
            dwarfed = city and _weight(largest) > 200 * _weight(city) and not place.postal_code
            return None if dwarfed else city
    if site.language not in ("", "en") and largest.country not in ENGLISH_SPEAKING:
        cities = [city for city in cities if city.country not in ENGLISH_SPEAKING]
    rivals = [city for city in cities if city.country != largest.country and city.main_name]
    if any(city.population >= RIVAL_POPULATION for city in rivals):
        return None
    return _dominant(cities) if largest.population >= WELL_KNOWN_POPULATION or place.postal_code else None


def _evidence(place: Locality, site: OwnVenue) -> Iterator[Callable[[City], bool]]:
    """Tests for being near the site, the strongest first."""
    home = site.address.locality if site.address else Locality()
    areas = {(region.country, region.code) for region in _regions(home)}
    yield lambda city: (city.country, city.region) in areas
    yield lambda city: city.zone == site.zone
    if countries := {country for country, _ in areas} or ({home.country} if home.country else None):
        yield lambda city: city.country in countries
    if home.postal_code and home.city == place.city and not place.postal_code:
        yield lambda city: _fits_postal_code(city, home.postal_code)
    yield lambda city: city.country in site.countries


def _regions(place: Locality) -> list[Region]:
    regions = [region for region in place.regions if place.country in (None, region.country)]
    if len(regions) > 1 and place.postal_code:
        return [region for region in regions if gazetteer.fits_postal_code(region.country, place.postal_code)]
    return regions


def _fits_postal_code(city: City, code: str | None) -> bool:
    if code is None:
        return True
    if city.country == "US":
        return gazetteer.fits_postal_code("US", code) and city.region in STATES_BY_ZIP_DIGIT[int(code[0])]
    return gazetteer.fits_postal_code(city.country, code)


def _without_district(name: str) -> str:
    """`Berlin-Mitte`, `København V`, `立川市`."""
    if name[-1:] in WORDS["municipality_endings"]:
        return name[:-1]
    head, _, last = name.rpartition(" ")
    return head if head and len(last) <= 2 else name.partition("-")[0]


def _may_be_abroad(place: Locality, region: Region) -> bool:
    """Whether what looks like a US state could be another country's province, as in `Como, CO`."""
    if region.country != "US" or place.country or namesakes(place):
        return False
    if code := place.postal_code:
        return not (code[0] in "0123456789" and region.code in STATES_BY_ZIP_DIGIT[int(code[0])])
    cities = gazetteer.cities_named(place.city or "")
    return any(city.population >= WELL_KNOWN_POPULATION and city.country != "US" for city in cities)


def _tidy(name: str) -> str:
    return name.title() if name.islower() or (name.isupper() and len(name) > 4) else name


def _shared_zone(cities: list[City]) -> str | None:
    return cities[0].zone if len({city.zone for city in cities}) == 1 else None


def _dominant(cities: list[City]) -> City | None:
    ranked = sorted(cities, key=_weight, reverse=True)
    if ranked and ranked[0].main_name:
        ranked = [city for city in ranked if city.main_name]
    if len(ranked) < 2:
        return ranked[0] if ranked else None
    factor = DOMINANCE * (2 if _weight(ranked[1]) >= WELL_KNOWN_POPULATION else 1)
    return ranked[0] if _weight(ranked[0]) >= factor * _weight(ranked[1]) else None


def _weight(city: City) -> float:
    return (city.population + 500) * (1 if city.main_name else 0.5)
