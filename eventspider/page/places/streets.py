"""Street addresses in running text. The search starts from house numbers, which are few."""

from __future__ import annotations

import re
from collections.abc import Iterator

from eventspider.page.layout import Span
from eventspider.page.places import vocabulary as words
from eventspider.page.places.japanese import japanese_addresses
from eventspider.page.places.locality import StreetAddress, read_locality


def _either(choices: frozenset[str]) -> str:
    return "(?i:" + "|".join(map(re.escape, sorted(choices, key=lambda word: (-len(word), word)))) + ")"


_NUMBER = re.compile(
    r"\d(?<![\w:/$€£#+@'’=-]\d)(?<!\d[.,]\d)\d{0,4}"
    r"(?:[A-Za-z]|bis| ?[-–/] ?\d{1,3}[a-z]?|[-–]\d{4})?(?![\w:%€$/+]|[.,-]\d)"
)
_WORD = r"(?:[A-ZÀ-Þ](?:[a-z]{0,2}\.|[\w'’-]{0,24})|\d{1,3}(?i:st|nd|rd|th)|de|la|del)"
_DIRECTION = rf"(?:[NS]\.[EW]\b\.?|{_either(words.DIRECTIONS)}\b(?:(?<![a-z])\.)?)"
_TYPE_LAST = re.compile(
    rf",? (?:(?:{_WORD} ){{1,5}}|(?=Broadway)|[nsew]\.? \w{{2,15}} |[a-z]{{3,15}} (?=st\b|ave|street|rd\b|blvd)"
    rf"|(?:{_DIRECTION} )?\d{{1,3}} (?=Ave|St))"
    rf"(?P<type>{_either(words.STREET_TYPES_AFTER)})(?![\w'’-])(?:(?<![A-Za-z]{{5}})(?<!Road)(?<!Lane)(?<!Way)\.)?"
    rf"(?:,? (?=[NSEW]){_DIRECTION}(?![\w'’-])(?!(?<=[a-z]) [A-Z][a-z]))?"
)
_NAME = rf"(?:{_either(words.PARTICLES)} |[dlDL]['’]){{0,3}}(?:[A-ZÀ-Þ][\w'’·-]{{0,30}}|\d{{1,2}} [a-zA-Z]+ \d{{4}})"
_TYPE_FIRST = re.compile(
    rf"(?: bis| ter)?,? (?:{_either(words.STREET_TYPES_BEFORE - words.AFTER_NO_NUMBER)}\.? {_NAME}(?: {_NAME}){{0,3}}"
    r"|rue(?: [a-zà-ÿ'’-]{1,20}){1,5}(?=,?\s\d{5}))"
)
_NO_TYPE = re.compile(rf" (?P<direction>(?=[NSEW]){_DIRECTION} )?{_WORD}(?: {_WORD}){{0,2}}")
_UNIT = re.compile(
    rf"[ ,\n]{{1,3}}(?:(?:{_either(words.UNIT_WORDS)}\.? #?|# ?)(?:[A-Z]?-?\d[\w-]{{0,6}}|[A-Z])\b"
    r"|\d{1,2}(?i:st|nd|rd|th) (?i:floor|fl)\b\.?)"
)
_NOT_STREET = re.compile(
    r"(?i:[ap]\.?m|min|minutes?|miles?|km|k|years?|days?|hours?|uhr|annual|at|in|on|jan|feb|mar|apr|jun|jul|aug|sept?"
    r"|oct|nov|dec|january|february|september|october|november|december)\b|the\b"
)
_CLOSED = re.compile(r"$|[\n,.)|;]| [-–|·•/(]")
_BACKWARDS = re.compile(r"(?:#| ?\.?(?i:[º°o]n|rn|múnn?|mun|n)(?=[ ,]))?[ ,]{0,3}(?P<name>(?:[^\W\d]|[ .'’/·-])+)")
_PLACE_NEXT = re.compile(r"(?: [a-zA-Z])?[ ,|·•/\n–—-]{1,3}(?:[A-Z]{1,2}-|[A-Z][\w ]{2,20}, )?\d\d[\d -]\d")
_LETTER = re.compile(r" [a-hA-H](?=[,\n]| \d|$)")


def find_addresses(text: str) -> list[Span]:
    """Every street address, with the postal code and city that follow it."""
    return [Span(address.start, address.locality.end) for address in read_addresses(text)]


def read_addresses(text: str) -> list[StreetAddress]:
    """Every street address, in order."""
    found = list(_western_addresses(text))
    if not text.isascii():
        found += japanese_addresses(text)
        found.sort(key=lambda address: address.start)
    return found


def is_street_name(name: str) -> bool:
    """Whether `name`, which has no number, is that of a street."""
    tokens = name.split()
    if not 0 < len(tokens) <= 6:
        return False
    is_english = (
        len(tokens) > 1 and tokens[-1].lower().rstrip(".") in words.STREET_TYPES_AFTER - words.WEAK_STREET_TYPES
    )
    return is_english or _typed_street(tokens) == len(tokens)


def _western_addresses(text: str) -> Iterator[StreetAddress]:
    done = 0
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        if start >= done and (address := _number_first(text, start, end) or _number_last(text, start, end, done)):
            done = address.locality.end
            yield address


def _is_year(number: str) -> bool:
    return (
        len(number) >= 4
        and number.startswith(("19", "200", "201", "202", "203"))
        and number[:4].isdigit()
        and not number[4:5].isdigit()
    )


def _with_locality(text: str, start: int, end: int) -> StreetAddress:
    for _ in range(2):
        if unit := _UNIT.match(text, end):
            end = unit.end()
    return StreetAddress(start, end, read_locality(text, end))


def _number_first(text: str, start: int, end: int) -> StreetAddress | None:
    """`12 Main St`, `9 rue Vesale`, `1210 W. Rosedale`."""
    if text[end : end + 1] not in (" ", ",") or _NOT_STREET.match(text, end + 1):
        return None
    if match := _TYPE_LAST.match(text, end):
        address = _with_locality(text, start, match.end())
        doubtful = _is_year(text[start:end]) or match["type"].lower() in words.WEAK_STREET_TYPES
        stands_alone = end - start > 1 and _CLOSED.match(text, match.end())
        if address.locality or (text[end] != "," and (stands_alone or not doubtful)):
            return address
    if match := _TYPE_FIRST.match(text, end):
        return _with_locality(text, start, match.end())
    if text[start - 1 : start] in ("", "\n", " ") and (match := _NO_TYPE.match(text, end)):
        return _without_type(text, start, match)
    return None


def _without_type(text: str, start: int, match: re.Match[str]) -> StreetAddress | None:
    """A number and a name make an address if a compass point or a full locality says so."""
    if not match["direction"] and (
        text[match.end() : match.end() + 1] not in (",", "\n") or match[0].split()[0].lower() in words.CALENDAR_WORDS
    ):
        return None
    name_start = match.end("direction") if match["direction"] else match.start() + 1
    ends = [at for at in range(name_start + 2, match.end()) if text[at] == " "] if match["direction"] else []
    number = text[start : match.start()]
    plain_number = len(number) > 2 and not _is_year(number)
    for end in (match.end(), *ends):
        address = _with_locality(text, start, end)
        place = address.locality
        if place.city and (place.regions or place.country) and (place.postal_code or (plain_number and place.regions)):
            return address
    if match["direction"] and (plain_number or "." in match["direction"]):
        return _with_locality(text, start, match.end())
    return None


def _number_last(text: str, start: int, end: int, earliest: int) -> StreetAddress | None:
    """`Oranienstraße 190`, `Calle Mayor, 12`, `Brink 70, 7411 BW Deventer`."""
    if start < 4 or text[start - 1] not in " ,.#º°":
        return None
    if end - start > 3 and text[start:end].isdigit() and not _CLOSED.match(text, end):
        return None
    before = _BACKWARDS.match(text[max(start - 70, earliest) : start][::-1])
    if not before:
        return None
    tokens = before["name"][::-1].split(" ")
    last = tokens[-1].lower().rstrip(".")
    if last in words.CALENDAR_WORDS or last in words.NUMBERED_THINGS:
        return None
    count, year_like = _typed_street(tokens), _is_year(text[start:end])
    if not count and (year_like or not tokens[-1][:1].isupper() or not _PLACE_NEXT.match(text, end)):
        return None
    if letter := _LETTER.match(text, end):
        end = letter.end()
    place = read_locality(text, end)
    doubtful = year_like or (tokens[-count].islower() and last.endswith(words.STREET_ENDINGS))
    if not ((place.city or not doubtful) if count else (place.postal_code and (place.city or place.country))):
        return None
    street = " ".join(tokens[-(count or _name_length(tokens)) :])
    return StreetAddress(start - before.start("name") - len(street), end, place)


def _typed_street(tokens: list[str]) -> int:
    """How many of the last words name a street by its type; 0 if none do."""
    last = tokens[-1].lower().rstrip(".")
    if last in words.STREET_ENDINGS:
        named = len(tokens) > 1 and tokens[-2][:1].isalpha() and (tokens[-2][0].isupper() or last.startswith("str"))
        after_person = tokens[-1] in words.AFTER_FULL_NAMES and len(tokens) > 2 and tokens[-3].istitle()
        return max(_name_length(tokens[:-1]), 1 + after_person) + 1 if named else 0
    if last.endswith(words.STREET_ENDINGS) and not last.endswith(words.NOT_STREET_ENDINGS):
        return 0 if tokens[-1].isupper() and last.endswith("str") else _name_length(tokens)
    if tokens[-1].islower() and "'" not in last and "’" not in last and not last.startswith("c/"):
        return 0
    for count in range(1, min(len(tokens), 8) + 1):
        token = tokens[-count]
        word = token.lower().rstrip(".")
        is_type = word in words.STREET_TYPES_BEFORE and word not in words.ENGLISH_TOO
        if word.startswith("c/") or (count > 1 and (is_type or token in ("C.", "c.", "al.", "Al."))):
            return count + (count < len(tokens) and tokens[-count - 1] == "Gran")
        if not (token[:1].isupper() or word in words.PARTICLES or word[1:2] in ("'", "’")):
            break
    return 0


def _name_length(tokens: list[str]) -> int:
    """How many of the last words belong to a street's name: `Am Alten Markt`, `Anna van Saksenlaan`."""
    for count in (4, 3, 2):
        if len(tokens) >= count and tokens[-count][:1].isupper() and all(tokens[-count:]):
            opens = tokens[-count].lower() in words.STREET_OPENERS and count < 4
            if opens or (count > 2 and all(token in words.PARTICLES for token in tokens[1 - count : -1])):
                return count
    return 1
