"""Street addresses in running text. The search starts from house numbers, which are few."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from eventspider.page.layout import Span
from eventspider.page.places import vocabulary as words
from eventspider.page.places.japanese import japanese_addresses
from eventspider.page.places.locality import Locality, read_locality


class Address(NamedTuple):
    """The street and number are `text[start:end]`; the whole address ends at `locality.end`."""

    start: int
    end: int
    locality: Locality


def _either(choices: frozenset[str]) -> str:
    return "(?i:" + "|".join(map(re.escape, sorted(choices, key=lambda word: (-len(word), word)))) + ")"


_NUMBER = re.compile(
    r"\d(?<![\w:/$€£#+@'’=-]\d)(?<!\d[.,]\d)\d{0,4}(?:[A-Za-z]|bis| ?[-–/] ?\d{1,4}[a-z]?)?(?![\w:%€$/+]|[.,-]\d)"
)
_WORD = r"(?:[A-ZÀ-Þ][\w'’-]{0,24}\.?|\d{1,3}(?i:st|nd|rd|th)|de|la|del|of)"
_DIRECTION = rf"(?:[NS]\.[EW]\b\.?|{_either(words.DIRECTIONS)}\b\.?)"
_TYPE_LAST = re.compile(
    rf",? (?P<name>(?:{_WORD} ){{1,5}}|(?=Broadway)|(?i:[nsew]\.? [\w]{{2,15}} )|[a-z]{{3,15}} (?=st\b|ave|street|rd\b|blvd))"
    rf"(?P<type>{_either(words.STREET_TYPES_AFTER)})(?![\w'’-])(?:(?<![a-z]{{4}})\.)?(?:,? (?=[NSEW]){_DIRECTION}(?![\w'’-]| [A-Z][a-z]))?"
)
_NAME = (
    rf"(?:(?:{_either(words.PARTICLES)} |[dlDL]['’]){{0,3}}(?:[A-ZÀ-Þ][\w'’·-]{{0,30}}|\d{{1,2}} [a-zA-Z]+ \d{{4}}))"
)
_TYPE_FIRST = re.compile(rf"(?: bis| ter)?,? {_either(words.STREET_TYPES_BEFORE)}\.? {_NAME}(?: {_NAME}){{0,3}}")
_NO_TYPE = re.compile(rf" (?P<direction>(?=[NSEW]){_DIRECTION} )?{_WORD}(?: {_WORD}){{0,2}}")
_UNIT = re.compile(
    rf"[ ,\n]{{1,3}}(?:(?:{_either(words.UNIT_WORDS)}\.? #?|# ?)(?:[A-Z]?-?\d[\w-]{{0,6}}|[A-Z])\b"
    r"|\d{1,2}(?i:st|nd|rd|th) (?i:floor|fl)\b\.?)"
)
_BEFORE_NUMBER = re.compile(r"[ ,]{0,3}(?:(?i:n[º°o]|nr|núm|num|n)\.? ?|#)?$")
_PHRASE = re.compile(r"(?:[^\W\d]|[ .'’/·º-])+")
_NOT_STREET = re.compile(
    r"(?i:[ap]\.?m|min|minutes?|miles?|km|k|years?|days?|hours?|uhr|annual|the|jan|january|feb|february|mar|march|apr"
    r"|april|may|june?|july?|aug|august|sept?|september|oct|october|nov|november|dec|december|at|in|on)\b"
)
_CLOSED = re.compile(r"$|[\n,.)|;]| [-–|·•/(]")


def find_addresses(text: str) -> list[Span]:
    """Every street address, with the postal code and city that follow it."""
    return [Span(address.start, address.locality.end) for address in read_addresses(text)]


def read_addresses(text: str) -> list[Address]:
    """Every street address, in order."""
    found = list(_western_addresses(text))
    if not text.isascii():
        found += (Address(*address) for address in japanese_addresses(text))
        found.sort(key=lambda address: address.start)
    return found


def _western_addresses(text: str) -> Iterator[Address]:
    done = 0
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        if start >= done and (address := _number_first(text, start, end) or _number_last(text, start, end, done)):
            done = address.locality.end
            yield address


def _with_locality(text: str, start: int, end: int) -> Address:
    for _ in range(2):
        if unit := _UNIT.match(text, end):
            end = unit.end()
    return Address(start, end, read_locality(text, end))


def _number_first(text: str, start: int, end: int) -> Address | None:
    """`12 Main St`, `9 rue Vesale`, `1210 W. Rosedale`."""
    if text[end : end + 1] not in (" ", ",") or _NOT_STREET.match(text, end + 1):
        return None
    year_like = end - start == 4 and text.startswith(("19", "20"), start)
    if match := _TYPE_LAST.match(text, end):
        address = _with_locality(text, start, match.end())
        doubtful = year_like or text[end] == "," or match["type"].lower() in words.WEAK_STREET_TYPES
        if (
            address.locality
            or not doubtful
            or (end - start > 1 and text[end] != "," and _CLOSED.match(text, match.end()))
        ):
            return address
    if match := _TYPE_FIRST.match(text, end):
        return _with_locality(text, start, match.end())
    if text[start - 1 : start] in ("", "\n", " ") and (match := _NO_TYPE.match(text, end)):
        return _without_type(text, start, match)
    return None


def _without_type(text: str, start: int, match: re.Match[str]) -> Address | None:
    """A number and a name make an address if a compass point or a full locality says so."""
    if not match["direction"] and text[match.end() : match.end() + 1] not in (",", "\n"):
        return None
    name_start = match.end("direction") if match["direction"] else match.start() + 1
    ends = [at for at in range(name_start + 2, match.end()) if text[at] == " "]
    for end in (match.end(), *ends):
        address = _with_locality(text, start, end)
        place = address.locality
        if place.city and place.postal_code and (place.regions or place.country):
            return address
    if match["direction"] and match.start() - start > 1:
        return _with_locality(text, start, match.end())
    return None


def _number_last(text: str, start: int, end: int, earliest: int) -> Address | None:
    """`Oranienstraße 190`, `Calle Mayor, 12`, `Brink 70, 7411 BW Deventer`."""
    if (
        start < 4
        or text[start - 1] not in " ,.#º°"
        or (end - start > 3 and text[start:end].isdigit() and not _CLOSED.match(text, end))
    ):
        return None
    before = text[max(start - 60, earliest) : start].rpartition("\n")[2]
    gap = _BEFORE_NUMBER.search(before, max(len(before) - 7, 0))
    name_end = (
        gap.start() if gap and not before[gap.start() - 1 : gap.start() + 1].isalpha() else len(before.rstrip(" ,"))
    )
    phrase = _PHRASE.match(before[:name_end][::-1])
    if not phrase:
        return None
    tokens = phrase[0][::-1].split(" ")
    count = _typed_street(tokens)
    year_like = end - start == 4 and text.startswith(("19", "20"), start)
    if not count and not (tokens[-1][:1].isupper() and _POSTAL_CODE_NEXT.match(text, end)):
        return None
    if letter := _LETTER.match(text, end):
        end = letter.end()
    place = read_locality(text, end)
    if (not count or year_like) and not (place.postal_code and place.city) and not (count and place.city):
        return None
    street = " ".join(tokens[-(count or _name_length(tokens)) :])
    return Address(start - len(before) + name_end - len(street), end, place)


_POSTAL_CODE_NEXT = re.compile(r"(?: [a-zA-Z])?[ ,|·•/\n–-]{1,3}(?:[A-Z]{1,2}-)?\d\d[\d -]\d")
_LETTER = re.compile(r" [a-hA-H](?=[,\n]| \d|$)")


def _typed_street(tokens: list[str]) -> int:
    """How many of the last words name a street by its type; 0 if none do."""
    last = tokens[-1].lower().rstrip(".")
    if last.endswith(words.STREET_ENDINGS):
        if last in words.STREET_ENDINGS:
            return max(_name_length(tokens[:-1]) + 1, 2) if len(tokens) > 1 and tokens[-2][:1].isupper() else 0
        if tokens[-1][0].isupper() and not last.endswith(words.NOT_STREET_ENDINGS):
            return _name_length(tokens)
    for count in range(1, min(len(tokens), 8) + 1):
        token = tokens[-count]
        word = token.lower().rstrip(".")
        if word.startswith("c/") or (count > 1 and word in words.STREET_TYPES_BEFORE and word not in words.ENGLISH_TOO):
            if not tokens[-1].islower() or "'" in tokens[-1] or "’" in tokens[-1]:
                return count + (count < len(tokens) and tokens[-count - 1] == "Gran")
            return 0
        if not (token[:1].isupper() or word in words.PARTICLES or word[1:2] in ("'", "’")):
            break
    return 0


def _name_length(tokens: list[str]) -> int:
    """How many of the last words belong to a street's name: `Am Alten Markt`, `Anna van Saksenlaan`."""
    for count in (4, 3, 2):
        if len(tokens) >= count and tokens[-count][:1].isupper():
            opens = tokens[-count].lower() in words.STREET_OPENERS and count < 4
            if opens or (count > 2 and all(token in words.PARTICLES for token in tokens[1 - count : -1])):
                return count
    return 1
