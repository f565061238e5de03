"""What a page says of its own site, for reading the feeds that it leads to."""

from __future__ import annotations

import re
from dataclasses import dataclass
from html import escape

from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.places import locate
from eventspider.page.places.own_venue import OwnVenue
from eventspider.text.zones import iana_name

_ZONE_SETTING = re.compile(
    r"""one(?:_?[iI]d|_?[nN]ame|_string)?\\?["']?\s?:\s?\\?["']([A-Z]\w+(?:\\{0,3}/[\w-]+){1,2})"""
)
"""Such as `"timeZone": "Europe/Berlin"`. It starts within the word, as a plain opening makes the search fast."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Home:
    """It counts for less than the user's hints, and than what a feed states itself."""

    url: str | None = None
    """The page's."""
    name: str | None = None
    address: str | None = None
    """With its town."""
    language: str | None = None
    """Such as `en-GB`."""
    timezone: str | None = None

    def as_html(self) -> str:
        """A page that says no more than this. A feed's places and dates are read as if they stood on it."""
        language, name, address = (escape(text or "") for text in (self.language, self.name, self.address))
        return f'<html lang="{language}"><meta property="og:site_name" content="{name}"><footer>{name}<p>{address}'


def home_of(document: Document, hints: Hints) -> Home:
    address = None
    if own := OwnVenue(document, hints).address:
        place = own.locality
        region = place.regions[0].code if place.regions else None
        area = " ".join(filter(None, (region if region and region.isalpha() else None, place.postal_code)))
        address = ", ".join(filter(None, (" ".join(own.street.split()), place.city, area, place.country)))
    return Home(
        url=document.url,
        name=document.meta.get("og:site_name"),
        address=address,
        language="-".join(filter(None, document.locale)) or None,
        timezone=locate(None, None, "", document, hints)[1] or _configured_zone(document),
    )


def _configured_zone(document: Document) -> str | None:
    """The zone in the settings of the page's scripts, if they name only one."""
    names = {name for script in document.tags["script"] for name in _ZONE_SETTING.findall(script.text or "")}
    zones = {iana_name(name.replace("\\", "")) for name in names} - {None}
    return zones.pop() if len(zones) == 1 else None
