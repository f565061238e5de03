"""What a page gives away about where its site is. Nothing here needs the page's layout."""

from __future__ import annotations

import re
import weakref
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import LINE_END, Element, iter_text
from eventspider.page.places import gazetteer
from eventspider.page.places.locality import Locality, read_locality
from eventspider.page.places.regions import COUNTRIES_BY_LANGUAGE, COUNTRY_BY_ENDING, GENERIC_ENDINGS
from eventspider.page.places.streets import read_addresses
from eventspider.page.places.vocabulary import VENUE_WORDS
from eventspider.text.normalize import clean

FOOTER_PIECES = 120
_LONGEST_PIECE = 300
_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_]{3,}")
_PHONE = re.compile(r"(?<![\w+])\+ ?\(?([2-9][\d ()./-]{8,})")


class Home(NamedTuple):
    """The site's own address."""

    street: str
    locality: Locality
    heading: str
    """The text just before it, folded; it often names the venue."""


class Site:
    """Evidence for telling namesakes apart. Each piece is read on first use, as most places need none."""

    def __init__(self, document: Document, hints: Hints) -> None:
        self._document: Document = weakref.proxy(document)  # it is remembered for as long as its page lives
        self._hints = hints
        self.language, self.zone = document.locale[0], hints.timezone

    @cached_property
    def home(self) -> Home | None:
        """The address that the user gave, or else the one at the foot of the page."""
        return _home(f"{self._hints.venue or ''}\n{self._hints.address or ''}") or _home(self._footer)

    @cached_property
    def name(self) -> str:
        """The page's title, site name and host, as bare letters."""
        document = self._document
        return letters(f"{document.head_title} {document.meta.get('og:site_name', '')} {document.host}")

    @cached_property
    def countries(self) -> tuple[str, ...]:
        return _countries(self._document, self._footer)

    @cached_property
    def city(self) -> str | None:
        """The one large city that its title and description name."""
        return _city_named(self._document, self.countries)

    @cached_property
    def _footer(self) -> str:
        """The text of the last <address> and <footer>, or else the end of the page."""
        tags = self._document.tags
        parts = [*tags["address"][-1:], *tags["footer"][-1:]] or [self._document.root]
        return "\n".join(map(_ending, parts))


def letters(text: str) -> str:
    """`text` as bare letters and digits, for loose comparison."""
    return "".join(filter(str.isalnum, gazetteer.fold(text)))


def domain_country(document: Document) -> str | None:
    """The country of the domain's ending."""
    ending = document.host.rpartition(".")[2]
    if ending in COUNTRY_BY_ENDING:
        return COUNTRY_BY_ENDING[ending]
    return ending.upper() if ending not in GENERIC_ENDINGS and gazetteer.is_country_code(ending.upper()) else None


def spelled_out(city: str, document: Document) -> Locality | None:
    """The one way in which the page writes `city` with a region or country, if there is just one."""
    html, at, found = document.html, 0, {}
    for _ in range(8):
        if (at := html.find(city + ", ", at) + 1) == 0:
            break
        place = read_locality(html[at - 1 : at + 70].replace("<", "\n<").replace('"', "\n"))
        if place.city == city and (place.regions or place.country):
            found[place.regions[0].country if place.regions else place.country, place.regions] = place
    with_region = [place for place in found.values() if place.regions]
    return (with_region or list(found.values()))[0] if len({key[0] for key in found}) == 1 >= len(with_region) else None


def _countries(document: Document, footer: str) -> tuple[str, ...]:
    """`en-US` and `es-ES` are the defaults of templates everywhere, so they say nothing."""
    language, region = document.locale
    phone = _PHONE.search(footer)
    country = domain_country(document) or (phone and gazetteer.country_called(phone[1]))
    if country or (region and region not in ("US", "ES", "EN")):
        return (country or region,)
    if language in COUNTRIES_BY_LANGUAGE:
        return tuple(COUNTRIES_BY_LANGUAGE[language].split())
    if "£" in document.html:
        return ("GB",)
    return ("ES",) if language == "es" and "€" in document.html else ()


def _city_named(document: Document, countries: tuple[str, ...]) -> str | None:
    """Acts and shows are named after cities too, so the city must lie in the site's country or be in its host."""
    text = f"{document.head_title} | {document.meta.get('og:site_name', '')} | {document.meta.get('description', '')}"
    found = {
        word.title()
        for word in _CAPITALISED.findall(text[:400])
        for city in gazetteer.cities_named(word)[:1]
        if city.population >= 200_000
        and word.lower() not in VENUE_WORDS
        and (city.country in countries or (city.main_name and word.lower() in document.host))
    }
    return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=256)  # the pages of a site share their footer
def _home(text: str) -> Home | None:
    """The last address in `text`, provided that all of them are in one city."""
    addresses = [address for address in read_addresses(text) if address.locality.city]
    if len({gazetteer.fold(address.locality.city or "") for address in addresses}) != 1:
        return None
    start, end, locality = addresses[-1]
    return Home(text[start:end], locality, letters(text[max(start - 80, 0) : start]))


def _ending(element: Element) -> str:
    """The last text nodes in `element`, each on a line."""
    texts = (clean(piece[-_LONGEST_PIECE:]) for piece in iter_text(element, backwards=True) if piece != LINE_END)
    return "\n".join(reversed(list(islice(filter(None, texts), FOOTER_PIECES))))
