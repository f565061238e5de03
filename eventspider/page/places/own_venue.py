"""The site's own venue: where it is, and which places on a page are it. Nothing here needs the page's layout."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from eventspider.items import Location
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import LINE_END, Element, iter_text
from eventspider.page.places import gazetteer
from eventspider.page.places.locality import Locality
from eventspider.page.places.names import is_only_room, is_room, is_venue
from eventspider.page.places.regions import COUNTRIES_BY_LANGUAGE, COUNTRY_BY_ENDING, GENERIC_ENDINGS
from eventspider.page.places.streets import read_addresses
from eventspider.page.places.vocabulary import VENUE_WORDS
from eventspider.text.normalize import clean, letters

FOOTER_PIECES = 120
_LONGEST_PIECE = 300
_LONGEST_ROOM_NAME = 25
_LONGEST_VENUE_NAME = 40
_STREET_START = 8
"""Two streets are the same if this many first letters and digits are."""
_HEADING_LENGTH = 80
_SUMMARY_LENGTH = 400
_CITY_IN_TITLE_POPULATION = 200_000
_CITY_IN_NAME_POPULATION = 100_000
_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_]{3,}")
_TAGLINE = re.compile(r"[|:·•]| [-–—] ")
_PHONE = re.compile(r"(?<![\w+])\+ ?\(?([2-9][\d ()./-]{8,})")


class OwnAddress(NamedTuple):
    """The site's own address."""

    street: str
    locality: Locality
    heading: str
    """The bare letters just before it, which often name the venue."""


class OwnVenue:
    """What a page and the user's hints say of the site's venue. Each piece is read on first use."""

    def __init__(self, document: Document, hints: Hints) -> None:
        self._document = document
        self._hints = hints
        self.language = document.locale[0]
        self.zone = hints.timezone

    def includes(self, location: Location) -> bool:
        """Whether nothing sets a place apart from the site: it has no name, the site's name, or a room's."""
        name = _bare(location.name)
        is_bare_room = is_room(location.name or "") and len(name) < _LONGEST_ROOM_NAME
        return not name or _is_within(name, self._name) or is_bare_room

    def is_named_after(self, city: str) -> bool:
        """Whether a bare `Phoenix` is the site's own club, which stands in another city."""
        own_city = self.address and self.address.locality.city
        return bool(own_city) and own_city != city and self._name.startswith(_bare(city))

    def fill_in(self, location: Location, place: Locality) -> Locality:
        """The locality of a place that gives no city.

        That is the site's if the place is its own, or the one in its name, or else that of the user's address.
        A `location` that is named above the site's address also gets that street.
        """
        name, street, own = _bare(location.name), _bare(location.address), self.address
        if own and not (place.country or place.regions) and place.postal_code in (None, own.locality.postal_code):
            if street and _is_same_street(street, own.street):
                return own.locality
            if not street and _is_within(name, own.heading):
                location.address = " ".join(own.street.split())
                return own.locality
            if not street and name and self.includes(location):
                return replace(own.locality, postal_code=None)
        if place:
            return place
        if _is_within(name, self._name) and self._city:
            return Locality(city=self._city)
        before, _, last_word = (location.name or "").rpartition(" ")
        if before and self._is_near(last_word):
            return Locality(city=last_word)
        return replace(self._given_address.locality, postal_code=None) if self._given_address else place

    def add_to_room(self, location: Location) -> None:
        """Give a room in no named building the site's venue, if that is known by name."""
        venue, own = self._venue, self.address
        is_here = not location.address or (own is not None and _is_same_street(location.address, own.street))
        if venue and location.name and is_here and is_only_room(location.name) and not is_only_room(venue):
            location.name = f"{location.name}, {venue}"
            if own and _is_within(_bare(venue), own.heading):
                location.address = location.address or " ".join(own.street.split())

    @cached_property
    def address(self) -> OwnAddress | None:
        """The address that the user gave, or else the one at the foot of the page."""
        return self._given_address or _last_address(self._footer)

    @cached_property
    def _given_address(self) -> OwnAddress | None:
        return _last_address(f"{self._hints.venue or ''}\n{self._hints.address or ''}")

    @cached_property
    def _venue(self) -> str | None:
        """The name that the user gave, or else the site's name if that is a venue's."""
        site_name = clean(self._document.meta.get("og:site_name", ""))
        is_plain = len(site_name) <= _LONGEST_VENUE_NAME and not _TAGLINE.search(site_name)
        return self._hints.venue or (site_name if is_plain and is_venue(site_name) else None)

    @cached_property
    def countries(self) -> tuple[str, ...]:
        """Where the site may be. `en-US` and `es-ES` are the defaults of templates everywhere, so they say nothing."""
        language, region = self._document.locale
        phone = _PHONE.search(self._footer)
        country = self.domain_country or (phone and gazetteer.country_called(phone[1]))
        if country or (region and region not in ("US", "ES", "EN")):
            return (country or region,)
        if language in COUNTRIES_BY_LANGUAGE:
            return tuple(COUNTRIES_BY_LANGUAGE[language])
        if "£" in self._document.html:
            return ("GB",)
        return ("ES",) if language == "es" and "€" in self._document.html else ()

    @cached_property
    def domain_country(self) -> str | None:
        """The country of the domain's ending."""
        ending = self._document.host.rpartition(".")[2]
        if ending in COUNTRY_BY_ENDING:
            return COUNTRY_BY_ENDING[ending]
        return ending.upper() if ending not in GENERIC_ENDINGS and gazetteer.is_country_code(ending.upper()) else None

    @cached_property
    def _name(self) -> str:
        """The page's title, site name and host, as bare letters."""
        document = self._document
        return _bare(f"{document.head_title} {document.meta.get('og:site_name', '')} {document.host}")

    @cached_property
    def _city(self) -> str | None:
        """The one large city that the page's title and description name.

        Acts and shows are named after cities too, so it must lie in the site's country or be in its host.
        """
        document, meta = self._document, self._document.meta
        text = f"{document.head_title} | {meta.get('og:site_name', '')} | {meta.get('description', '')}"
        found = {
            word.title()
            for word in _CAPITALISED.findall(text[:_SUMMARY_LENGTH])
            for city in gazetteer.cities_named(word)[:1]
            if city.population >= _CITY_IN_TITLE_POPULATION
            and word.lower() not in VENUE_WORDS
            and (city.country in self.countries or (city.main_name and word.lower() in document.host))
        }
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _footer(self) -> str:
        """The text of the last <address> and <footer>, or else the end of the page."""
        tags = self._document.tags
        parts = [*tags["address"][-1:], *tags["footer"][-1:]] or [self._document.root]
        return "\n".join(map(_ending, parts))

    def _is_near(self, name: str) -> bool:
        """Whether `name` is the site's city, or a large one in its country. The US has too many namesakes for that."""
        if not gazetteer.is_city(name):
            return False
        if self.address and _bare(self.address.locality.city) == _bare(name):
            return True
        city = gazetteer.cities_named(name)[0]
        return city.country != "US" and city.population >= _CITY_IN_NAME_POPULATION and city.country in self.countries


def _bare(text: str | None) -> str:
    """Only the letters and digits, with `Saint` the same as `St`."""
    return letters(gazetteer.fold(text or ""))


def _is_same_street(one: str, other: str) -> bool:
    return _bare(one)[:_STREET_START] == _bare(other)[:_STREET_START]


def _is_within(name: str, text: str) -> bool:
    return len(name) > 2 and name in text


@lru_cache(maxsize=256)  # the pages of a site share their footer
def _last_address(text: str) -> OwnAddress | None:
    """The last address in `text`, provided that all of them are in one city."""
    addresses = [address for address in read_addresses(text) if address.locality.city]
    if len({gazetteer.fold(address.locality.city or "") for address in addresses}) != 1:
        return None
    start, end, locality = addresses[-1]
    return OwnAddress(text[start:end], locality, _bare(text[max(start - _HEADING_LENGTH, 0) : start]))


def _ending(element: Element) -> str:
    """The last text nodes in `element`, each on a line."""
    texts = (clean(piece[-_LONGEST_PIECE:]) for piece in iter_text(element, backwards=True) if piece != LINE_END)
    return "\n".join(reversed(list(islice(filter(None, texts), FOOTER_PIECES))))
