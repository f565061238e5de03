"""US addresses that lack the street type or the commas which the grammar goes by, read by usaddress."""

from __future__ import annotations

import re
from functools import lru_cache

from eventspider.page.places.gazetteer import regions_named
from eventspider.page.places.locality import Locality, StreetAddress
from eventspider.page.places.vocabulary import WORDS, any_word

_LOOKS_AMERICAN = re.compile(
    rf"(?<![\w:/-])(?:\d{{1,6}}|{any_word(WORDS['spelled_numbers'])}|[NSEW]\d{{1,4}}[NSEW]\d{{1,5}}) "
    r"(?:[\w.#'’-]{1,25}[ ,\n]{1,2}){2,9}?(?P<state>[A-Z]{2}),? (?P<zip>\d{5}(?:-\d{4})?)\b"
)


def american_address(text: str) -> StreetAddress | None:
    """The first address that ends in a state and ZIP code."""
    match = _LOOKS_AMERICAN.search(text)
    regions = tuple(region for region in regions_named(match["state"]) if region.country == "US") if match else ()
    if not match or not regions:
        return None
    city = _city(" ".join(match[0].split()))
    at = text.rfind(city, match.start(), match.start("state")) if city else -1
    street = text[match.start() : max(at, 0)].rstrip(" ,\n")
    if " " not in street:
        return None
    place = Locality(city=city, regions=regions, postal_code=match["zip"], end=match.end())
    return StreetAddress(match.start(), match.start() + len(street), place)


@lru_cache(maxsize=1024)
def _city(address: str) -> str:
    import usaddress

    return " ".join(word for word, label in usaddress.parse(address) if label == "PlaceName").strip(" ,")
