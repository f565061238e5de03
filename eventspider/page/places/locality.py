"""The end of an address: postal code, city, region and country, in any order."""

from __future__ import annotations

import re
from dataclasses import dataclass

from eventspider.page.places.gazetteer import Region, cities_named, country_named, is_city, regions_named
from eventspider.page.places.vocabulary import PARTICLES, VENUE_WORDS

_SEPARATOR = re.compile(r"[ ,.|·•/(–—-]{0,4}\n?[ ,]{0,2}")
_POSTAL_CODE = re.compile(
    r"""(?:(?P<GB>[A-Z]{1,2}\d[A-Z\d]?[ ]?\d[ABD-HJLNP-UW-Z]{2})
    |(?P<CA>[ABCEGHJ-NPRSTVXY]\d[A-Z][ -]?\d[A-Z]\d)
    |(?P<NL>[1-9]\d{3}[ ]?(?!AM|PM)[A-Z]{2})(?=,?[ ]['A-Z])
    |(?P<US>\d{5}-\d{4})|(?P<BR>\d{5}-\d{3})|(?P<PL>\d\d-\d{3})(?=[ ][^\W\d])
    |(?:(?:D|A|CH|F|B|I|DK|SE|NO|DE|FI)-)?(?P<plain>\d{4}-\d{3}|\d{4,6}|\d{3}[ ]\d\d(?=[ ][^\W\d]))
    )(?![\w:]|[-./]\d)""",
    re.X,
)
_WORDS = re.compile(r"'?[^\W\d_][^\W\d_]*(?:(?:[ '’-]|(?<=\b[SFM]t)\. ?|(?<=\b[A-Z])\.)[^\W\d_]+){0,5}")
_CLOSES = re.compile(r"$|[\n,.;)|]| [-–—|·•/(]| [A-Z]{0,2}\d")
_REGION_NEXT = re.compile(r",? \(?([A-Z][A-Za-z]+(?: [A-Z][a-z]+)?)\b(,? \d{5}\b)?")


@dataclass(slots=True)
class Locality:
    """What a text says of where a place is; `end` is where it stops."""

    city: str | None = None
    regions: tuple[Region, ...] = ()
    """`WA` is two."""
    postal_code: str | None = None
    country: str | None = None
    end: int = 0

    def __bool__(self) -> bool:
        return bool(self.city or self.regions or self.postal_code or self.country)


def read_locality(text: str, start: int = 0) -> Locality:
    """The locality that begins at `text[start]`, after any punctuation. It is empty if there is none."""
    found = Locality(end=start)
    for _ in range(6):
        gap = _SEPARATOR.match(text, found.end)
        at = gap.end() if gap else found.end
        end = _read_postal_code(text, at, found) or _read_name(text, at, found)
        if not end:
            break
        found.end = end + (text[at - 1 : at] == "(" and text[end : end + 1] == ")")
    return found


def _read_postal_code(text: str, at: int, found: Locality) -> int | None:
    match = None if found.postal_code else _POSTAL_CODE.match(text, at)
    if not match or not match.lastgroup:
        return None
    code = match[match.lastgroup]
    if match.lastgroup != "plain":
        found.country = found.country or match.lastgroup
    else:
        year_like = len(code) == 4 and code.startswith(("19", "20"))
        ends_address = found and text[at - 1] != "\n" and (len(code) > 4 or found.regions)
        town = _WORDS.match(text, match.end() + 1 + text.startswith(", ", match.end()))
        if not ends_address and not (town and town[0].lstrip("'s-")[:1].isupper()):
            return None
        if town and not ends_address and (len(code) != 5 or year_like) and not _starts_with_city(town[0]):
            return None
    found.postal_code = code
    return match.end()


def _starts_with_city(phrase: str) -> bool:
    words = phrase.split(" ")
    return any(cities_named(" ".join(words[:count])) for count in range(1, len(words) + 1))


def _read_name(text: str, at: int, found: Locality) -> int | None:
    match = _WORDS.match(text, at)
    if not match:
        return None
    words = match[0].split(" ")
    after_code = bool(found.postal_code and not found.city and not found.regions and text[at - 1] != "\n")
    for count in range(len(words), 0, -1):
        name = " ".join(words[:count])
        end = at + len(name)
        if _take_known(name, text, end, found, after_code):
            return end
    if found.city or found.regions or not words[0][0].isupper():
        return None
    name = _proper_name(words)
    if after_code or (
        _before_state(text, at + len(name), zip_code=True) and VENUE_WORDS.isdisjoint(name.lower().split())
    ):
        found.city = name
        return at + len(name)
    return None


def _take_known(name: str, text: str, end: int, found: Locality, after_code: bool) -> bool:
    closed = bool(_CLOSES.match(text, end))
    if name.islower() and not (closed and (found or is_city(name))):
        return False
    in_state = _before_state(text, end)
    cities = cities_named(name) if len(name) > 2 else ()
    if cities and not found.city and (after_code or in_state or (closed and _is_plain_city(name, text, end))):
        if in_state or after_code or not (country_named(name) or _is_state(name)) or _is_city_state(name):
            found.city = name
            return True
    regions = regions_named(name)
    if regions and not found.regions and _may_be_region(name, text, end, found, closed):
        found.regions = tuple(regions)
        return True
    if (closed or found) and (country := country_named(name)) and (len(name) > 3 or name.isupper()):
        found.country = country
        return True
    if cities and found.city and not found.regions and not found.country and (in_state or (closed and is_city(name))):
        return _take_larger_city(name, text, end, found)
    return False


def _take_larger_city(name: str, text: str, end: int, found: Locality) -> bool:
    """`Shoreditch, London`: a district comes before its city."""
    if text[end - len(name) - 1] == "\n":
        return False
    if not found.postal_code:
        found.city = name
    return True


def _is_plain_city(name: str, text: str, end: int) -> bool:
    """Many small towns bear everyday words for names, so they need a postal code or a country beside them."""
    if name.lower() in VENUE_WORDS:
        return False
    if is_city(name):
        return True
    at = end + len(text[end : end + 2]) - len(text[end : end + 2].lstrip(", "))
    following = _WORDS.match(text, at)
    return bool(
        _POSTAL_CODE.match(text, at) or (following and (country_named(following[0]) or regions_named(following[0])))
    )


def _is_state(name: str) -> bool:
    return any(region.country in ("US", "CA", "GB") for region in regions_named(name))


def _is_city_state(name: str) -> bool:
    return cities_named(name)[0].population >= 500_000 and cities_named(name)[0].main_name


def _may_be_region(name: str, text: str, end: int, found: Locality, closed: bool) -> bool:
    if len(name) > 3:
        return closed or bool(found.city)
    if _POSTAL_CODE.match(text, end + 1):
        return True
    return bool(found.city) and (closed or name.isupper()) and not name.islower()


def _before_state(text: str, end: int, zip_code: bool = False) -> bool:
    match = _REGION_NEXT.match(text, end)
    if not match:
        return False
    first = match[1].split(" ")[0]
    if zip_code and not match[2] and text[end] != ",":
        return False
    return bool(regions_named(match[1]) or regions_named(first)) and (
        len(match[1]) > 3 or first.isupper() or bool(match[2])
    )


def _proper_name(words: list[str]) -> str:
    """The capitalised words at the start, with the particles between them."""
    kept = 1
    for count, word in enumerate(words[1:4], 2):
        if regions_named(word) or country_named(word) or not (word[0].isupper() or word in PARTICLES):
            break
        if word[0].isupper():
            kept = count
    return " ".join(words[:kept])
