"""Cities, regions and countries by name, from GeoNames (geonames.org, CC BY 4.0).

`gazetteer.zip` spreads the names over many small members, so that a look-up unpacks only one of them.
"""

from __future__ import annotations

import io
import json
import re
import threading
import zipfile
import zlib
from functools import cache, lru_cache
from importlib import resources
from typing import Any, NamedTuple

from eventspider.page.places.regions import REGIONS
from eventspider.page.places.vocabulary import WORDS
from eventspider.text import normalize

FILE = "gazetteer.zip"
SHARDS = 128
_READING = threading.Lock()
_FOLDED_RUN = re.compile("[^‘`\u200d]+")
"""The keys keep these marks, which are part of a name's spelling, as in `Kapa‘a`."""
_ABBREVIATED: dict[str, str] = WORDS["abbreviations"]


class City(NamedTuple):
    """One of the places that bear a name."""

    country: str
    region: str
    """The GeoNames code."""
    lat: float
    lon: float
    zone: str
    population: int
    main_name: bool
    """False if it bears the name only in some other language."""


class Region(NamedTuple):
    """A state or province."""

    country: str
    code: str
    name: str


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The key of `name`: without the case, accents, punctuation and abbreviations by which its spellings differ."""
    folded = _FOLDED_RUN.sub(lambda run: normalize.fold(run[0]), name)
    return " ".join([_ABBREVIATED.get(word, word) for word in folded.replace(".", "").replace("-", " ").split()])


def shard_of(key: str) -> str:
    """The member that holds a folded name."""
    return str(zlib.crc32(key.encode("utf-8", "replace")) % SHARDS)


@lru_cache(maxsize=8192)
def cities_named(name: str) -> tuple[City, ...]:
    """Every city of that name, the largest first."""
    key = fold(name)
    shard = _member(shard_of(key))
    start = shard.find(f"\n{key}\t")
    if start < 0:
        return ()
    return tuple(map(_city, shard[start + 1 : shard.index("\n", start + 1)].split("\t")[1:]))


def is_city(name: str) -> bool:
    """Whether `name` is that of a city of some size."""
    return 1 < len(name) < 40 and any(
        city.population >= (15_000 if city.main_name else 200_000) for city in cities_named(name)
    )


def regions_named(name: str) -> list[Region]:
    """The regions of that name or abbreviation."""
    return _regions()[0].get(fold(name), [])


def region_name(country: str, code: str) -> str | None:
    """What addresses call a GeoNames region."""
    return _regions()[1].get((country, code))


def country_named(name: str) -> str | None:
    """The code of a country that is named in its own language or a widespread one."""
    return _tables()["countries"].get(fold(name))


def is_country_code(code: str) -> bool:
    """Whether `code` is an ISO 3166-1 alpha-2 code."""
    return code in _tables()["postal_codes"]


def fits_postal_code(country: str, code: str) -> bool:
    """Whether `code` has the form of that country's postal codes."""
    pattern = _tables()["postal_codes"].get(country)
    return bool(pattern and (re.match(pattern, code) or re.match(pattern, re.sub(r"[ -]", "", code))))


def country_called(digits: str) -> str | None:
    """The largest country with the calling code that an international phone number starts with."""
    codes = _tables()["calling_codes"]
    return next((codes[digits[:length]] for length in (1, 2, 3) if digits[:length] in codes), None)


def zone_of(country: str, region: str | None = None) -> str | None:
    """The zone of a country or region whose clocks all agree."""
    zones = _tables()["zone_by_area"]
    return zones.get(country) or zones.get(f"{country}.{region}")


def _city(entry: str) -> City:
    area, lat, lon, size = entry.split(" ")
    country, region, zone = _tables()["areas"][int(area)]
    return City(country, region, int(lat) / 100, int(lon) / 100, zone, abs(int(size)) * 1000, size[0] != "-")


@cache
def _regions() -> tuple[dict[str, list[Region]], dict[tuple[str, str], str]]:
    by_name: dict[str, list[Region]] = {}
    names = {}
    for country, entries in REGIONS.items():
        for entry in entries:
            code, _, written = entry.partition("=")
            spellings = written.split("/")
            names[country, code] = spellings[0]
            for key in {fold(spelling) for spelling in spellings}:
                by_name.setdefault(key, []).append(Region(country, code, spellings[0]))
    return by_name, names


@cache
def _tables() -> dict[str, Any]:
    return json.loads(_member("tables.json"))


@cache
def _member(name: str) -> str:
    with _READING:
        return _archive().read(name).decode()


@cache
def _archive() -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(resources.files("eventspider.models").joinpath(FILE).read_bytes()))
