"""From a locality as written to one city, its coordinates and its time zone."""

from __future__ import annotations

from typing import NamedTuple

from eventspider.items import Location
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.places import gazetteer
from eventspider.page.places.gazetteer import City
from eventspider.page.places.locality import Locality
from eventspider.page.places.regions import COUNTRIES_BY_LANGUAGE, COUNTRY_BY_ENDING, GENERIC_ENDINGS

DOMINANCE = 20
"""How many times larger than all its namesakes a city must be to need no other evidence."""
DOMINANCE_AT_HOME = 8
"""The same among the namesakes in one country or region."""


class Origin(NamedTuple):
    """Where a site seems to be."""

    countries: tuple[str, ...]
    zone: str | None


def origin_of(document: Document, hints: Hints) -> Origin:
    """The countries that the domain ending or else the language points to. `en-US` is every template's default."""
    ending = document.host.rpartition(".")[2]
    language, region = document.locale
    if ending in COUNTRY_BY_ENDING:
        countries = COUNTRY_BY_ENDING[ending]
    elif ending not in GENERIC_ENDINGS and gazetteer.is_country_code(ending.upper()):
        countries = ending.upper()
    elif region and region not in ("US", "ES", "EN"):
        countries = region
    else:
        countries = COUNTRIES_BY_LANGUAGE.get(language, "")
    return Origin(tuple(countries.split()), hints.timezone)


def resolve(location: Location, place: Locality, origin: Origin) -> str | None:
    """Fill in what `place` settles of `location`, and return its zone."""
    city = _choose(place, origin)
    regions = [region for region in place.regions if place.country in (None, region.country)]
    if len(regions) > 1 and place.postal_code:
        regions = [region for region in regions if (region.country == "AU") == (len(place.postal_code) == 4)]
    location.city = location.city or (place.city and _tidy(place.city))
    location.postal_code = location.postal_code or place.postal_code
    if city:
        location.country = city.country
        location.region = gazetteer.region_name(city.country, city.region) or location.region
        if location.lat is None or location.lon is None:
            location.lat, location.lon = city.lat, city.lon
        return city.zone
    if len(regions) == 1:
        location.country, location.region = regions[0].country, regions[0].name
        return gazetteer.zone_of(regions[0].country, regions[0].code)
    location.country = place.country
    return gazetteer.zone_of(place.country) if place.country else None


def _tidy(name: str) -> str:
    return name.title() if name.islower() or (name.isupper() and len(name) > 4) else name


def _choose(place: Locality, origin: Origin) -> City | None:
    name = place.city or ""
    cities = list(gazetteer.cities_named(name) or gazetteer.cities_named(name.rstrip("市町村")))
    if place.country:
        cities = [city for city in cities if city.country == place.country]
    if place.regions:
        areas = {(region.country, region.code) for region in place.regions}
        cities = [city for city in cities if (city.country, city.region) in areas]
    if place.country or place.regions:
        return _dominant(cities, DOMINANCE_AT_HOME)
    overall = _dominant(cities, DOMINANCE)
    for near in (
        [city for city in cities if city.zone == origin.zone],
        [city for city in cities if city.country in origin.countries],
    ):
        if near:
            return _dominant(near, DOMINANCE_AT_HOME)
    return overall if overall and (overall.population >= 50_000 or place.postal_code) else None


def _dominant(cities: list[City], factor: int) -> City | None:
    ranked = sorted(cities, key=_weight, reverse=True)
    if ranked and (len(ranked) == 1 or _weight(ranked[0]) >= factor * _weight(ranked[1])):
        return ranked[0]
    return None


def _weight(city: City) -> float:
    return (city.population + 500) * (1 if city.main_name else 0.5)
