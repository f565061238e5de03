"""Street addresses in running text. The search starts from house numbers, which are few."""

from __future__ import annotations

import re
from collections.abc import Iterator

from eventspider.page.layout import Span
from eventspider.page.places.japanese import japanese_addresses
from eventspider.page.places.locality import StreetAddress, read_locality
from eventspider.page.places.vocabulary import CALENDAR_WORDS, PARTICLES, ROOM_WORDS, WORDS, any_pattern, any_word

_WEAK_TYPES = frozenset(WORDS["weak_street_types"])
_SURE_TYPES_AFTER = frozenset(WORDS["street_types_after"]) - _WEAK_TYPES
_TYPES_BEFORE = frozenset(WORDS["street_types_before"])
_SURE_TYPES_BEFORE = _TYPES_BEFORE.difference(WORDS["english_too"])
_ATTACHED_TYPES = tuple(WORDS["attached_types"])
_ENDINGS = tuple(WORDS["street_endings"])
_NOT_ENDINGS = tuple(WORDS["not_street_endings"])
_NUMBERED_THINGS = ROOM_WORDS.union(WORDS["numbered_things"])

_NUMBER = re.compile(
    r"\d(?<![\w:/$€£#+@'’=-]\d)(?<!\d[.,]\d)\d{0,4}"
    rf"(?:[A-Za-z]|{any_word(WORDS['attached_number_suffixes'])}| ?[-–/] ?\d{{1,3}}[a-z]?|[-–]\d{{4}})?"
    r"(?![\w:%€$/+]|[.,-]\d)"
)
_ORDINAL = f"(?i:{any_word(WORDS['ordinal_endings'])})"
_WORD = (
    rf"(?:[A-ZÀ-Þ](?:[a-z]{{0,2}}\.|[\w'’-]{{0,24}})|\d{{1,3}}{_ORDINAL}|{any_word(WORDS['particles_before_type'])})"
)
_COMPASS = "".join(sorted({word[0] for word in WORDS["directions"]}))
_DIRECTION = rf"(?:[NS]\.[EW]\b\.?|(?i:{any_word(WORDS['directions'])})\b(?:(?<![a-z])\.)?)"
_CAPITAL_DIRECTION = f"(?=[{_COMPASS.upper()}]){_DIRECTION}"
_ABBREVIATION_DOT = "(?<![A-Za-z]{5})" + "".join(f"(?<!{word})" for word in WORDS["unabbreviated_types"]) + r"\."
_TYPE_LAST = re.compile(
    rf",? (?:(?:{_WORD} ){{1,5}}|(?={any_word(WORDS['streets_without_name'])})|[{_COMPASS}]\.? \w{{2,15}} "
    rf"|[a-z]{{3,15}} (?={any_pattern(WORDS['types_after_lower_case'])})"
    rf"|(?:{_DIRECTION} )?\d{{1,3}} (?={any_word(WORDS['types_after_number'])}))"
    rf"(?P<type>(?i:{any_word(WORDS['street_types_after'])}))(?![\w'’-])(?:{_ABBREVIATION_DOT})?"
    rf"(?:,? {_CAPITAL_DIRECTION}(?![\w'’-])(?!(?<=[a-z]) [A-Z][a-z]))?"
)
_NAME = (
    rf"(?i:{any_word(PARTICLES)} |{any_word(WORDS['elided_particles'])}['’]){{0,3}}"
    r"(?:[A-ZÀ-Þ][\w'’·-]{0,30}|\d{1,2} [a-zA-Z]+ \d{4})"
)
_TYPE_FIRST = re.compile(
    rf"(?: {any_word(WORDS['number_suffixes'])})?,? "
    rf"(?:(?i:{any_word(_TYPES_BEFORE.difference(WORDS['after_no_number']))})\.? {_NAME}(?: {_NAME}){{0,3}}"
    rf"|{any_word(WORDS['types_before_lower_case'])}(?: [a-zà-ÿ'’-]{{1,20}}){{1,5}}(?=,?\s\d{{5}}))"
)
_NO_TYPE = re.compile(rf" (?P<direction>{_CAPITAL_DIRECTION} )?{_WORD}(?: {_WORD}){{0,2}}")
_UNIT = re.compile(
    rf"[ ,\n]{{1,3}}(?:(?:(?i:{any_word(WORDS['unit_words'])})\.? #?|# ?)(?:[A-Z]?-?\d[\w-]{{0,6}}|[A-Z])\b"
    rf"|\d{{1,2}}{_ORDINAL} (?i:{any_word(WORDS['floor_words'])})\b\.?)"
)
_NOT_STREET = re.compile(rf"{any_pattern(WORDS['not_after_number'])}\b", re.I)
_CLOSED = re.compile(r"$|[\n,.)|;]| [-–|·•/(]")
_REVERSED_LABEL = any_word(label[::-1] for label in WORDS["number_labels"])
_BACKWARDS = re.compile(rf"(?:#| ?\.?(?i:{_REVERSED_LABEL})(?=[ ,]))?[ ,]{{0,3}}(?P<name>(?:[^\W\d]|[ .'’/·-])+)")
"""Matches the reversed text before a house number."""
_PLACE_NEXT = re.compile(r"(?: [a-zA-Z])?[ ,|·•/\n–—-]{1,3}(?:[A-Z]{1,2}-|[A-Z][\w ]{2,20}, )?\d\d[\d -]\d")
_FIGURES = re.compile(r"[\W\d]{100,}")
"""A stretch without letters. Only a number in its last `_NUMBER_REACH` characters can be a house's."""
_NUMBER_REACH = 40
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
    is_english = len(tokens) > 1 and tokens[-1].lower().rstrip(".") in _SURE_TYPES_AFTER
    return is_english or _typed_street(tokens) == len(tokens)


def _western_addresses(text: str) -> Iterator[StreetAddress]:
    done = position = 0
    while number := _NUMBER.search(text, position):
        start, position = number.span()
        if start < done:
            continue
        if address := _number_first(text, start, position) or _number_last(text, start, position, done):
            done = address.locality.end
            yield address
        elif figures := _FIGURES.match(text, position):
            position = figures.end() - _NUMBER_REACH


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
        doubtful = _is_year(text[start:end]) or match["type"].lower() in _WEAK_TYPES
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
        text[match.end() : match.end() + 1] not in (",", "\n") or match[0].split()[0].lower() in CALENDAR_WORDS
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
    if last in CALENDAR_WORDS or last in _NUMBERED_THINGS:
        return None
    count, year_like = _typed_street(tokens), _is_year(text[start:end])
    if not count and (year_like or not tokens[-1][:1].isupper() or not _PLACE_NEXT.match(text, end)):
        return None
    if letter := _LETTER.match(text, end):
        end = letter.end()
    place = read_locality(text, end)
    doubtful = year_like or (tokens[-count].islower() and last.endswith(_ENDINGS))
    if not ((place.city or not doubtful) if count else (place.postal_code and (place.city or place.country))):
        return None
    street = " ".join(tokens[-(count or _name_length(tokens)) :])
    return StreetAddress(start - before.start("name") - len(street), end, place)


def _typed_street(tokens: list[str]) -> int:
    """How many of the last words name a street by its type; 0 if none do."""
    last = tokens[-1].lower().rstrip(".")
    if last in _ENDINGS:
        initial = tokens[-2][:1] if len(tokens) > 1 else ""
        named = initial.isalpha() and (initial.isupper() or last in WORDS["endings_after_lower_case"])
        after_person = tokens[-1] in WORDS["after_full_names"] and len(tokens) > 2 and tokens[-3].istitle()
        return max(_name_length(tokens[:-1]), 1 + after_person) + 1 if named else 0
    if last.endswith(_ENDINGS) and not last.endswith(_NOT_ENDINGS):
        is_acronym = tokens[-1].isupper() and last.endswith(tuple(WORDS["endings_of_acronyms"]))
        return 0 if is_acronym else _name_length(tokens)
    if tokens[-1].islower() and "'" not in last and "’" not in last and not last.startswith(_ATTACHED_TYPES):
        return 0
    for count in range(1, min(len(tokens), 8) + 1):
        token = tokens[-count]
        word = token.lower().rstrip(".")
        is_type = word in _SURE_TYPES_BEFORE or token in WORDS["dotted_types"]
        if word.startswith(_ATTACHED_TYPES) or (count > 1 and is_type):
            return count + (count < len(tokens) and tokens[-count - 1] in WORDS["type_prefixes"])
        if not (token[:1].isupper() or word in PARTICLES or word[1:2] in ("'", "’")):
            break
    return 0


def _name_length(tokens: list[str]) -> int:
    """How many of the last words belong to a street's name: `Am Alten Markt`, `Anna van Saksenlaan`."""
    for count in (4, 3, 2):
        if len(tokens) >= count and tokens[-count][:1].isupper() and all(tokens[-count:]):
            opens = tokens[-count].lower() in WORDS["street_openers"] and count < 4
            if opens or (count > 2 and all(token in PARTICLES for token in tokens[1 - count : -1])):
                return count
    return 1
