"""The end of an address: postal code, city, region and country, in any order."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from eventspider.page.places.gazetteer import Region, cities_named, country_named, is_city, regions_named
from eventspider.page.places.regions import BRITISH_COUNTIES
from eventspider.page.places.vocabulary import CALENDAR_WORDS, PARTICLES, VENUE_WORDS, WORDS, any_pattern

_SEPARATOR = re.compile(r"[ ,.|·•/(–—-]{0,4}\n?[ ,]{0,2}")
_POSTAL_CODE = re.compile(
    r"""(?:(?P<GB>[A-Z]{1,2}\d[A-Z\d]?[ ]?\d[ABD-HJLNP-UW-Z]{2})
    |(?P<CA>[ABCEGHJ-NPRSTVXY]\d[A-Z][ -]?\d[A-Z]\d)
    |(?P<IE>[AC-FHKNPRTV-Y]\d\d[ ](?=\d*[A-Z])[\dAC-FHKNPRTV-Y]{4})
    |(?P<NL>[1-9]\d{3}[ ]?(?!AM|PM)[A-Z]{2})(?=,?[ ]['A-Z])
    |(?P<US>\d{5}-\d{4})|(?P<BR>\d{5}-\d{3})|(?P<PL>\d\d-\d{3})(?=[ ][^\W\d])
    |(?:(?:D|A|CH|F|B|I|DK|SE|NO|DE|FI)-)?(?P<plain>\d{4}-\d{3}|\d{4,6}|\d{3}[ ]\d\d(?=[ ][^\W\d]))
    )(?![\w:]|[-./]\d)""",
    re.X,
)
_AFTER_ABBREVIATION = any_pattern(rf"(?<=\b{word})" for word in WORDS["dotted_words"])
_PHRASE = re.compile(rf"'?[^\W\d_]+(?:(?:[ '’-]|{_AFTER_ABBREVIATION}\. ?|(?<=\b[A-Z])\.)[^\W\d_]+){{0,5}}")
_CLOSES = re.compile(r"$|[\n,.;)|]| [-–—|·•/(]| [A-Z]{0,2}\d")
_REGION_NEXT = re.compile(r"(?: ?,)? \(?(D\.C|[A-Z][^\W\d]+(?: [A-Z][a-z]+)?)\b(,? \d{5}\b)?")
_DISTRICT = re.compile(r" \d{1,2}(?=, [A-Z]|$)")


@dataclass(slots=True)
class Locality:
    """What a text says of where a place is; `end` is where it stops."""

    city: str | None = None
    regions: tuple[Region, ...] = ()
    """`WA` is two."""
    postal_code: str | None = None
    country: str | None = None
    end: int = 0
    code_first: bool = False
    """Whether the postal code stood before the city, which it never does in the US."""

    def __bool__(self) -> bool:
        return bool(self.city or self.regions or self.postal_code or self.country)


class StreetAddress(NamedTuple):
    """The street and number are `text[start:end]`; the whole address ends at `locality.end`."""

    start: int
    end: int
    locality: Locality


def read_locality(text: str, start: int = 0) -> Locality:
    """The locality that begins at `text[start]`, after any punctuation. It is empty if there is none."""
    found = Locality(end=start)
    for _ in range(6):
        gap = _SEPARATOR.match(text, found.end)
        at = gap.end() if gap else found.end
        end = _read_postal_code(text, at, found) or _read_name(text, at, found)
        if not end:
            break
        found.code_first = found.code_first or bool(found.postal_code and not found.city and not found.regions)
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
        town = _PHRASE.match(text, match.end() + 1 + text.startswith(", ", match.end()))
        if year_like and not found.regions and text[match.end() : match.end() + 1] != " ":
            return None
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
    """Read the longest run of words that names a city, region or country."""
    match = _PHRASE.match(text, at)
    if not match:
        return None
    words = match[0].split(" ")
    after_code = bool(found.postal_code and not found.city and not found.regions and text[at - 1] != "\n")
    for count in range(len(words), 0, -1):
        name = _Name(" ".join(words[:count]), text, at)
        if name.word.islower() and not (name.closed and (found or is_city(name.word))):
            continue
        if _take_city(name, found, after_code) or _take_area(name, found) or _take_larger_city(name, found):
            district = _DISTRICT.match(text, name.end) if found.city == name.word else None
            return district.end() if district else name.end
    if found.city or found.regions or not words[0][0].isupper():
        return None
    name = _Name(_proper_name(words), text, at)
    state = name.state()
    is_town = state and (state[2] or text[name.end] == ",") and VENUE_WORDS.isdisjoint(name.word.lower().split())
    ends_in_city = any(is_city(" ".join(words[skip : name.word.count(" ") + 1])) for skip in range(1, 4))
    if after_code or (is_town and not ends_in_city):
        found.city = name.word
        return name.end
    return None


class _Name:
    """Words that may name a place, and what follows them."""

    __slots__ = ("closed", "end", "start", "text", "word")

    def __init__(self, word: str, text: str, start: int) -> None:
        self.word, self.text, self.start, self.end = word, text, start, start + len(word)
        self.closed = bool(_CLOSES.match(text, self.end))

    def state(self) -> re.Match[str] | None:
        """The region that comes next, and its ZIP code."""
        match = _REGION_NEXT.match(self.text, self.end)
        if not match:
            return None
        first = match[1].split(" ")[0]
        is_word = len(first) <= 3 and not first.isupper() and not match[2]
        return (
            match if (first != match[1] and regions_named(match[1])) or (not is_word and regions_named(first)) else None
        )


def _take_city(name: _Name, found: Locality, after_code: bool) -> bool:
    cities = cities_named(name.word) if len(name.word) > 2 and not found.city else ()
    if not cities:
        return False
    if not (after_code or name.state()):
        is_area = country_named(name.word) or any(one.country in ("US", "CA", "GB") for one in regions_named(name.word))
        is_metropolis = cities[0].population >= 500_000 and cities[0].main_name
        if not name.closed or not _is_plain_city(name) or (is_area and not is_metropolis):
            return False
    found.city = name.word
    return True


def _is_plain_city(name: _Name) -> bool:
    """Many small towns bear everyday words for names, so they need a postal code or a country beside them."""
    if name.word.lower() in VENUE_WORDS or name.word.lower() in CALENDAR_WORDS:
        return False
    if is_city(name.word):
        return True
    gap = _SEPARATOR.match(name.text, name.end)
    at = gap.end() if gap else name.end
    following = _PHRASE.match(name.text, at)
    code = _POSTAL_CODE.match(name.text, at)
    return bool(
        (code and len(code[0]) > 4) or (following and (country_named(following[0]) or _is_county(following[0])))
    )


def _is_county(words: str) -> bool:
    """The letters of a postcode may cling to it."""
    return words in BRITISH_COUNTIES or words.rpartition(" ")[0] in BRITISH_COUNTIES


def _take_area(name: _Name, found: Locality) -> bool:
    """Take a region or a country. Where a word is both (`DE`, `Georgia`), the city decides."""
    word = name.word
    regions = () if found.regions or not _may_be_region(name, found) else tuple(regions_named(word))
    country = country_named(word) if (name.closed or found) and (len(word) > 3 or word.isupper()) else None
    if found.city:
        areas = {(region.country, region.code) for region in regions}
        cities = cities_named(found.city)
        within = max((city.population for city in cities if (city.country, city.region) in areas), default=0)
        if word in BRITISH_COUNTIES and not name.state() and any(city.country == "GB" for city in cities):
            country = "GB"
        abroad = country or (word if name.closed and len(word) == 2 and not found.regions else None)
        if any(city.country == abroad and city.population >= 20 * within for city in cities):
            regions, country = (), abroad
        elif len(word) == 2 and word.isupper() and not within and _is_european(name, found):
            return True
    if regions:
        found.regions = regions
    elif country:
        found.country = country
    return bool(regions or country)


def _is_european(name: _Name, found: Locality) -> bool:
    """Whether two capitals are a province, as in `20121 Milano MI` and `Padova (PD)`, and not a US state."""
    cities = cities_named(found.city or "")
    return bool(found.postal_code) or bool(cities and cities[0].country == "IT" and name.text[name.start - 1] == "(")


def _may_be_region(name: _Name, found: Locality) -> bool:
    if len(name.word) > 3:
        return name.closed or bool(found.city)
    if _POSTAL_CODE.match(name.text, name.end + 1):
        return True
    if not found.city or name.text[name.start - 1] == "\n":
        return False
    return name.word.isupper() or (
        name.closed and name.word.istitle() and "," in name.text[name.start - 2 : name.start]
    )


def _take_larger_city(name: _Name, found: Locality) -> bool:
    """`Shoreditch, London`: a district comes before its city, on the same line."""
    if not found.city or found.regions or found.country or "," not in name.text[name.start - 2 : name.start]:
        return False
    if not (cities_named(name.word) and (name.state() or (name.closed and is_city(name.word)))):
        return False
    if not found.postal_code:
        found.city = name.word
    return True


def _proper_name(words: list[str]) -> str:
    """The capitalised words at the start, with the particles between them."""
    kept = 1
    for count, word in enumerate(words[1:4], 2):
        if regions_named(word) or country_named(word) or not (word[0].isupper() or word in PARTICLES):
            break
        if word[0].isupper():
            kept = count
    return " ".join(words[:kept])
