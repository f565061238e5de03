"""Which numbers are times of day. Most are only known to be by their company, as the 7 in "7-9pm"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from eventspider.page.dates.tokens import Tokens

GLUED_HALVES = {"a": 0, "p": 12}
DOORS, SHOW = "D", "G"

_MINUTES = r"(?:[nk]i|h|[nk](?=[\n~,|)-]))"  # 19時30分, 19時半, 19 h 30
_TIME = rf"(?:n:[nk]A|B?[CPn](?:U{_MINUTES}?A?|[~:]?AU?|~U|N)?|N)"
_LABEL = r"(?:[DG][:.)-]?~?[tabf]{0,2})"  # Doors open at
_ITEM = rf"(?:{_LABEL}(?:\|{_LABEL})?|[tab]{{1,2}}:?)?{_TIME}(?:\(Z\)|Z)?"
_LINK = r"(?:\(?[DG]\)?)?(?:[.~]?[-a]~?t?|[,.]?[&|,(~]?[ta]?)"
_LAST_LABEL = r"(?:\([DG]\)|[DG](?![:.-]?~?[tab]?[CPn]))"  # 8pm show
_GROUP = re.compile(rf"(?=[DGtabBCPnN]){_ITEM}(?:{_LINK}{_ITEM}){{0,11}}{_LAST_LABEL}?")
_TIMES = re.compile(_TIME)
_HAS_SIGN_OF_TIME = re.compile(r"[CPNAUBDGta]").search
_AFTER_DAY = re.compile(r"_[,|:-]?[tabf]?\Z").search
_DIGITS = re.compile(r"\d+")
_LONGEST_FILM = 5
"""Up to this hour, "2h15" is more often a running time."""


@dataclass(slots=True)
class Reading:
    """A number that may be a time, in tokens `first` up to `last`."""

    first: int
    last: int
    hour: int
    minute: int = 0
    half: int | None = None
    """0 for am and 12 for pm."""
    sure: bool = False
    is_24_hour: bool = False
    label: str = ""
    ends: bool = False
    """It closes a range."""


def find_readings(tokens: Tokens, symbols: str) -> Iterator[list[Reading]]:
    """Each run of times that belong together. `symbols` has "_" where the days are."""
    for match in _GROUP.finditer(symbols):
        if _HAS_SIGN_OF_TIME(match[0]):
            readings = _read_group(tokens, symbols, *match.span())
            readings[0].first, readings[-1].last = match.span()
            for is_time, run in groupby(readings, lambda reading: reading.sure and _is_on_the_clock(reading, tokens)):
                if is_time:
                    yield list(run)


def _is_on_the_clock(reading: Reading, tokens: Tokens) -> bool:
    """Japanese listings count on past midnight, as in 25:30."""
    return 0 <= reading.hour <= (29 if "ja" in tokens.lexicon.languages else 24) and reading.minute < 60


def _read_group(tokens: Tokens, symbols: str, first: int, last: int) -> list[Reading]:
    readings = [_read(tokens, symbols, *match.span()) for match in _TIMES.finditer(symbols, first, last)]
    edges = [first, *(edge for reading in readings for edge in (reading.first, reading.last)), last]
    gaps = [symbols[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for reading, gap, label in zip(readings, gaps, _labels(gaps), strict=False):
        reading.label = label
        reading.ends = reading is not readings[0] and gap.strip("Z()~t.") in ("-", "a") and not label
        reading.sure = reading.sure or _is_announced(symbols, reading, gap, len(readings) > 1)
    if len(readings) > 1 and _is_unmarked_range(readings, gaps):
        readings[1].ends = True
        del readings[2:]
    for (before, after), gap in zip(pairwise(readings), gaps[1:], strict=False):
        _vouch(symbols, before, after, gap)
    return readings


def _read(tokens: Tokens, symbols: str, first: int, last: int) -> Reading:
    shape, words = symbols[first:last], tokens.words
    if shape == "N":
        stands_clear = "w" not in (symbols[first - 1], symbols[last])
        return Reading(first, last, 12, half=tokens.value(first), sure=stands_clear)
    number = first + (shape[0] == "B")
    hour, minute = [*_DIGITS.findall(words[number]), "00"][:2]
    if len(minute) < 2 or (shape in ("n", "P") and tokens.is_amount(first, last)):
        return Reading(first, last, -1)
    reading = Reading(first, last, int(hour), int(minute), is_24_hour=hour[0] == "0")
    for index, symbol in enumerate(shape, first):
        if symbol in "ABN":
            reading.half = tokens.lexicon.values.get(words[index], GLUED_HALVES.get(words[index]))
        elif symbol in "nkh" and index > number:
            reading.minute = 30 if symbol == "h" else int(words[index])
    reading.is_24_hour |= "U" in shape and words[last - 1].isalpha()  # "7 Uhr", but not "7 o'clock"
    reading.sure = _is_plainly_a_time(tokens, reading, shape)
    return reading


def _is_plainly_a_time(tokens: Tokens, reading: Reading, shape: str) -> bool:
    before, number, unit = (tokens.words[index] for index in (reading.first - 1, reading.first, reading.last - 1))
    if before.rstrip("_") in tokens.lexicon.before_hour:
        return True
    if shape == "nU" and unit in tokens.lexicon.durations:
        return 12 < reading.hour < 24
    if reading.hour <= _LONGEST_FILM and ("h" in number or unit == "h"):
        return False
    return shape not in ("n", "P", "Bn")


def _is_announced(symbols: str, reading: Reading, gap: str, has_company: bool) -> bool:
    """Whether what comes before a doubtful number makes it a time: a label, "at", or a day."""
    symbol, has_at = symbols[reading.first], "t" in gap
    stands_clear = symbols[reading.last] not in ("w$i" if has_company else "w$i&") and 0 < reading.hour < 24
    if reading.label:
        is_round = symbol == "P" and reading.minute % 5 == 0
        return is_round or (stands_clear and (has_company or has_at or DOORS in gap))
    after_day = _AFTER_DAY(symbols, max(reading.first - 3, 0), reading.first) is not None
    if symbol == "C" or symbols[reading.last - 1] == "U":
        return after_day or has_at
    if symbol == "P":
        alone = symbols[reading.first - 1] in "\n~" and symbols[reading.last] in "\n~-"
        return has_at or (after_day and reading.minute % 5 == 0) or (alone and reading.minute % 15 == 0)
    return after_day and has_at and stands_clear


def _vouch(symbols: str, before: Reading, after: Reading, gap: str) -> None:
    """One sure time makes a time of the other end of its range, or of the number listed before it."""
    has_unit = symbols[after.last - 1] in "AUN"
    if after.ends or (gap in ("&", "|") and has_unit):
        before.sure |= after.sure and (has_unit or symbols[before.first] == "P")
        counts_something = symbols[after.first : after.last + 1] in ("nw", "n$")
        after.sure |= before.sure and after.ends and not counts_something


def _is_unmarked_range(readings: list[Reading], gaps: list[str]) -> bool:
    """Whether it is "between 9 and 2", or two times whose dash comes from a style sheet.

    Such pages often repeat both times in 24-hour form.
    """
    if len(readings) == 2 and gaps[:2] == ["b", "&"]:
        return True
    halves = [reading.half is not None for reading in readings]
    is_round = readings[0].minute in (0, 30) and readings[1].minute in (0, 30, 59)
    return not any(gaps[1:-1]) and (halves == [True, True, False, False] or (halves == [True, True] and is_round))


def _labels(gaps: list[str]) -> list[str]:
    """Which times are called doors or show. The labels stand all before, or all after, their times."""
    marks = [[symbol for symbol in gap if symbol in (DOORS, SHOW)] for gap in gaps]
    if len(marks[0]) == 2:  # Doors/show 7/8pm
        return [*marks[0], *[""] * len(gaps)] if len(gaps) > 2 else [SHOW]
    if marks[-1] and not marks[0]:
        return [mark[0] if mark else "" for mark in marks[1:]]
    return [mark[-1] if mark else "" for mark in marks]
