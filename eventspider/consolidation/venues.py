"""Whether two locations are one place. Which name goes with which address is learned from sightings that give both."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from eventspider.items import Location
from eventspider.text.normalize import fold, tokens, words
from eventspider.text.vocabulary import vocabulary

_WORDS = vocabulary("consolidation")
COMMON_PLACE_WORDS = frozenset(_WORDS["common_place_words"])
_FUNCTION_WORDS = frozenset(_WORDS["function_words"])
_ROOM_WORDS = frozenset(map(fold, vocabulary("places")["room_words"]))
_UNIT_WORDS = frozenset(_WORDS["unit_words"])
_SPELLINGS: dict[str, str] = _WORDS["spellings"]
_STREET_WORDS: dict[str, str] = _WORDS["street_words"]
_STREET_SUFFIX = re.compile(rf"(?<=\w)({'|'.join(map(re.escape, _WORDS['street_suffixes']))})\b")
_SHORT_STREET_WORDS = frozenset(_STREET_WORDS.values())
_CACHED = 20_000


class PlaceMatch(Enum):
    SAME = "same"
    UNKNOWN = "unknown"
    DIFFERENT = "different"


class Venue(NamedTuple):
    """A name with the address that a site gave for it. All but `site` are folded."""

    name: str
    address: str
    city: str
    site: str


class Place(NamedTuple):
    """A location, folded, and completed by what is known of its name."""

    name: frozenset[str] = frozenset()
    address: frozenset[str] = frozenset()
    city: str = ""
    country: str = ""


def venue_of(location: Location | None, site: str) -> Venue:
    """The location's folded parts; those that it lacks are empty."""
    if location is None:
        return Venue("", "", "", site)
    return Venue(_name_key(location.name), _address_key(location.address), city_key(location.city), site)


class Venues:
    """The addresses that venue names stand for."""

    def __init__(self, known: Iterable[Venue] = (), names: Mapping[str, str] | None = None) -> None:
        """`names` are those that the user gave, by `spelling_key`."""
        self.names = names or {}
        # By name, then city and site, where None stands for any. A name with several addresses, as a chain's, has none.
        self._addresses: dict[tuple[str, str | None, str | None], tuple[str, str] | None] = {}
        for name, address, city, site in sorted(known):
            if name and address:
                self._learn((name, None, site), address, city)
                self._learn((name, city, None) if city else (name, "", site), address, city)
                self._learn((name, None, None), address, city)

    def resolve(self, location: Location | None, site: str) -> Place:
        name, address, city, _ = venue_of(location, site)
        if name and not address and (known := self._look_up(name, city, site)):
            address, city = known[0], city or known[1]
        if self.names and location and (given := self.names.get(spelling_key(location.label))):
            name = _name_key(given)
        country = location.country if location else None
        return Place(_word_set(name), _word_set(address), city, country or "")

    def _learn(self, key: tuple[str, str | None, str | None], address: str, city: str) -> None:
        known = self._addresses.get(key, (address, city))
        agrees = known and known[0] == address and known[1] in (city, "")  # in sorted order, no city comes first
        self._addresses[key] = (address, city) if agrees else None

    def _look_up(self, name: str, city: str, site: str) -> tuple[str, str] | None:
        if city:
            return self._addresses.get((name, city, None), self._addresses.get((name, "", site)))
        anywhere = self._addresses.get((name, None, None)) if _word_set(name) - COMMON_PLACE_WORDS else None
        return self._addresses.get((name, None, site), anywhere)


def compare_places(one: Place, other: Place, same_site: bool) -> PlaceMatch:
    if one.country and other.country and one.country != other.country and not same_site:
        return PlaceMatch.DIFFERENT
    if one.city and other.city and one.city != other.city:  # Brooklyn is also New York
        same = one.address and one.address == other.address and compare_names(one.name, other.name) is PlaceMatch.SAME
        return PlaceMatch.SAME if same else PlaceMatch.DIFFERENT
    names = compare_names(one.name, other.name)
    if names is PlaceMatch.DIFFERENT and same_site and one.name & _ROOM_WORDS and other.name & _ROOM_WORDS:
        return names  # two rooms may share an address
    addresses = _compare_addresses(one.address, other.address)
    if addresses is not PlaceMatch.UNKNOWN:
        return addresses
    nearby = same_site or bool(one.city and other.city)
    if names is PlaceMatch.SAME and not nearby and not (one.name & other.name) - COMMON_PLACE_WORDS:
        return PlaceMatch.UNKNOWN
    return names


def compare_names(one: frozenset[str], other: frozenset[str]) -> PlaceMatch:
    if not one or not other:
        return PlaceMatch.UNKNOWN
    return PlaceMatch.SAME if one <= other or other <= one else PlaceMatch.DIFFERENT


def _compare_addresses(one: frozenset[str], other: frozenset[str]) -> PlaceMatch:
    if not one or not other:
        return PlaceMatch.UNKNOWN
    if one == other:
        return PlaceMatch.SAME
    shorter, longer = sorted((one, other), key=len)
    if shorter < longer:  # a street without its number could be any house on it
        numbered = any(word[0].isdigit() for word in shorter) and len(shorter - _SHORT_STREET_WORDS) > 1
        return PlaceMatch.SAME if numbered else PlaceMatch.UNKNOWN
    return PlaceMatch.DIFFERENT


@lru_cache(_CACHED)
def city_key(city: str | None) -> str:
    return " ".join(_SPELLINGS.get(word, word) for word in words(city or ""))


@lru_cache(_CACHED)
def spelling_key(name: str | None) -> str:
    """A venue's folded words in order. A single letter may name a room, so it is no function word here."""
    telling = (word for word in words(name or "") if len(word) == 1 or word not in _FUNCTION_WORDS)
    return " ".join(_SPELLINGS.get(word, word) for word in telling)


@lru_cache(_CACHED)
def _name_key(name: str | None) -> str:
    return " ".join(sorted({_SPELLINGS.get(word, word) for word in tokens(name or "")} - _FUNCTION_WORDS))


@lru_cache(_CACHED)
def _address_key(address: str | None) -> str:
    kept: set[str] = set()
    spaced = _STREET_SUFFIX.sub(lambda suffix: f" {_STREET_WORDS[suffix[0]]}", (address or "").casefold())
    for word in tokens(spaced):
        if word in _UNIT_WORDS and len(kept) > 1:
            break
        kept.add(_STREET_WORDS.get(word, word))
    return " ".join(sorted(kept))


@lru_cache(_CACHED)
def _word_set(key: str) -> frozenset[str]:
    return frozenset(key.split())
