"""The grammar of times of day: ranges, doors and show, several showtimes, and the am or pm left unsaid."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import time
from itertools import pairwise

from eventspider.page.dates.tokens import Tokens


@dataclass(slots=True)
class Clock:
    """The times in tokens `first` up to `last`."""

    first: int
    last: int
    start: time
    end: time | None = None
    doors: time | None = None
    more: tuple[time, ...] = ()
    zone: str | None = None


@dataclass(slots=True)
class _Reading:
    first: int
    last: int
    hour: int
    minute: int
    half: int | None
    """0 for am and 12 for pm."""
    sure: bool
    """It is a time even without company."""
    padded: bool
    label: str = ""
    ends: bool = False


_ATOM = r"(?:n:[nk]A|B?[CPn](?:U(?:ni|h|[nk]i?(?=[\n~,|)-]))?A?|[~:]?AU?|~U|N)?|N)"
_ZONE = r"(?:\(Z\)|Z)"
_LABEL = r"(?:[DG][:.)-]?~?[tabf]{0,2})"
_LINK = r"(?:[.~]?[-a]~?t?|[,.]?[&|,(~]?[ta]?)"
_ITEM = rf"(?:{_LABEL}(?:\|{_LABEL})?|[tab]{{1,2}}:?)?{_ATOM}{_ZONE}?"
_GROUP = re.compile(
    rf"(?=[DGtabBCPnN]){_ITEM}(?:(?:\(?[DG]\)?)?{_LINK}{_ITEM}){{0,11}}(?:\([DG]\)|[DG](?![:.-]?~?[tab]?[CPn]))?"
)
_ATOMS = re.compile(_ATOM)
_PLAUSIBLE = re.compile(r"[CPNAUBDGta]")
_AFTER_DATE = re.compile(r"_[,|:-]?[tabf]?\Z")
_DIGITS = re.compile(r"\d+")
_GLUED_HALVES = {"a": 0, "p": 12}


def find_clocks(tokens: Tokens, symbols: str) -> list[Clock]:
    """Every group of times. `symbols` has "_" where the days are."""
    twelve_hour = _is_twelve_hour(tokens, symbols)
    clocks = []
    for match in _GROUP.finditer(symbols):
        if _PLAUSIBLE.search(match[0]):
            for readings in _runs(tokens, symbols, *match.span()):
                clocks.append(_clock(tokens, symbols, readings, twelve_hour))
    return clocks


def _is_twelve_hour(tokens: Tokens, symbols: str) -> bool:
    """Whether the text may mean 19:30 by 7:30."""
    if tokens.lexicon.languages[0] != "en":
        return False
    hours = [tokens.words[match.start()][:2] for match in re.finditer("C(?!A)", symbols)]
    return sum(hour.isdigit() and hour > "12" for hour in hours) <= symbols.count("A")


def mark_glued_halves(tokens: Tokens, symbols: str) -> str:
    """`symbols` with the "a" of "9a" and the "p" of "7:30p" as am and pm."""
    if "en" != tokens.lexicon.languages[0]:
        return symbols

    def mark(match: re.Match[str]) -> str:
        index = match.start()
        return "A" if tokens.words[index] in _GLUED_HALVES and tokens.touches(index) else match[0]

    return re.sub(r"w(?:(?<=Cw)|(?<=nw)(?=-[nC]w)|(?<=[nCw]-nw))", mark, symbols)


def _runs(tokens: Tokens, symbols: str, first: int, last: int) -> list[list[_Reading]]:
    """The group's numbers that are times, cut wherever one is not."""
    atoms = list(_ATOMS.finditer(symbols, first, last))
    found = [_reading(tokens, symbols, atom) for atom in atoms]
    edges = [first, *(edge for atom in atoms for edge in atom.span()), last]
    gaps = [symbols[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    labels = _labels(gaps)
    for index, reading in enumerate(found):
        if reading:
            reading.label = labels[index]
            reading.ends = index > 0 and gaps[index].strip("Z()~t.") in ("-", "a") and not reading.label
            reading.sure |= _vouched(symbols, reading, gaps[index], len(found) > 1)
    if len(found) > 1 and found[1] and _is_unmarked_range(found, gaps):
        found[1].ends = True
        del found[2:]
    for index, (before, after) in enumerate(pairwise(found), 1):
        if before and after and (after.ends or (gaps[index] in ("&", "|") and after.half is not None)):
            before.sure |= after.sure and (symbols[after.last - 1] in "AUN" or symbols[before.first] == "P")
            after.sure |= (
                before.sure
                and after.ends
                and (after.last - after.first > 1 or symbols[after.first] != "n" or symbols[after.last] not in "w$")
            )
    runs: list[list[_Reading]] = [[]]
    for reading in found:
        if reading and reading.sure:
            runs[-1].append(reading)
        else:
            runs.append([])
    if runs[0]:
        runs[0][0].first = first
    if runs[-1]:
        runs[-1][-1].last = last
    return [run for run in runs if run]


def _is_unmarked_range(found: list[_Reading | None], gaps: list[str]) -> bool:
    """ "between 9 and 2", or a start and an end whose dash comes from a style sheet, perhaps repeated in 24-hour form."""
    if len(found) == 2 and gaps[:2] == ["b", "&"]:
        return True
    halves = [reading is not None and reading.half is not None for reading in found]
    if any(gaps[1:-1]) or not (first := found[0]) or not (second := found[1]):
        return False
    is_round = first.minute % 30 == 0 and second.minute in (0, 30, 59)
    return halves == [True, True, False, False] or (halves == [True, True] and is_round)


def _labels(gaps: list[str]) -> list[str]:
    """ "D" or "G" for each time that is called doors or show. Labels stand all before, or all after, their times."""
    marks = [[symbol for symbol in gap if symbol in "DG"] for gap in gaps]
    if len(marks[0]) == 2:
        return [*marks[0], *[""] * len(gaps)] if len(gaps) > 2 else ["G"]
    follow = not marks[0] and marks[-1]
    return [mark[0 if follow else -1] if mark else "" for mark in (marks[1:] if follow else marks)]


def _reading(tokens: Tokens, symbols: str, atom: re.Match[str]) -> _Reading | None:
    first, last = atom.span()
    shape, words = atom[0], tokens.words
    if shape == "N":
        return _Reading(
            first, last, 12, 0, tokens.value(first), symbols[first - 1] != "w" and symbols[last] != "w", False
        )
    index = first + (shape[0] == "B")
    hour, minute = [*_DIGITS.findall(words[index]), "00"][:2]
    if len(minute) < 2 or (shape in "nP" and "$" in (symbols[first - 1], symbols[last])):
        return None
    reading = _Reading(first, last, int(hour), int(minute), None, shape not in ("n", "P", "Bn"), hour[0] == "0")
    for index in range(index + 1, last):
        if symbols[index] in "nkh":
            reading.minute = 30 if symbols[index] == "h" else int(words[index])
    for index in range(first, last):
        if symbols[index] in "ABN":
            reading.half = tokens.lexicon.values.get(words[index], _GLUED_HALVES.get(words[index]))
    if words[last - 1] == "am" and tokens.lexicon.languages[0] == "de" and symbols[last] in "_wW":
        reading.half, reading.sure, reading.last = None, shape[0] == "C" or "U" in shape, last - 1
    if shape == "nU" and words[last - 1] in ("hr", "hrs"):
        reading.sure = reading.hour > 12 and reading.hour != 24
    elif reading.hour < 6 and ("h" in words[first] or words[last - 1] == "h"):
        reading.sure = False  # more often a running time
    reading.sure |= words[first - 1].rstrip("_") in tokens.lexicon.before_hour and reading.hour < 24
    reading.padded |= "U" in shape and words[last - 1] != "o_clock"
    return (
        reading
        if reading.hour < 30 and reading.minute < 60 and (reading.hour < 25 or "ja" in tokens.lexicon.languages)
        else None
    )


def _vouched(symbols: str, reading: _Reading, gap: str, has_company: bool) -> bool:
    """Whether the words before a bare number make it a time."""
    dotted = symbols[reading.first] == "P"
    stands_clear = symbols[reading.last] not in ("w$i" if has_company else "w$i&") and 0 < reading.hour < 24
    if reading.label:
        return dotted or (stands_clear and (has_company or "t" in gap or "D" in gap))
    after_date = _AFTER_DATE.search(symbols, max(reading.first - 3, 0), reading.first) is not None
    if symbols[reading.first] == "C" or symbols[reading.last - 1] == "U":
        return after_date or "t" in gap
    if dotted:
        alone = symbols[reading.first - 1] in "\n~" and symbols[reading.last] in "\n~-"
        return "t" in gap or (reading.minute % 5 == 0 and (after_date or (alone and reading.minute % 15 == 0)))
    return after_date and "t" in gap and stands_clear


def _clock(tokens: Tokens, symbols: str, readings: list[_Reading], twelve_hour: bool) -> Clock:
    _settle_halves(readings, twelve_hour)
    first, last = readings[0].first, readings[-1].last
    _doors_first(readings)
    doors = next((reading for reading in readings if reading.label == "D"), None)
    starts = [
        reading for reading in readings if reading.label != "D" and not (reading.ends and reading is not readings[0])
    ]
    starts = [reading for reading in starts if reading.label] or starts or readings[:1]
    following = readings[readings.index(starts[0]) + 1 :]
    times = list(dict.fromkeys(map(_time, starts)))
    zone = symbols.find("Z", first, last)
    if zone >= 0:
        times = times if symbols.count("Z", first, last) < 2 else times[:1]
    return Clock(
        first,
        last,
        times[0],
        _time(following[0]) if following and following[0].ends else None,
        _time(doors) if doors else None,
        tuple(more for more in times[1:] if more > times[0]),
        tokens.lexicon.zones[tokens.words[zone]] if zone >= 0 else None,
    )


def _doors_first(readings: list[_Reading]) -> None:
    """In "19:00 Doors 20:00" the label goes with the time before it, since doors never open after the start."""
    if (
        len(readings) == 2
        and (readings[0].label, readings[1].label) == ("", "D")
        and _time(readings[0]) < _time(readings[1])
    ):
        readings[0].label, readings[1].label = "D", ""


def _settle_halves(readings: list[_Reading], twelve_hour: bool) -> None:
    """Give a time without am or pm the half of the day that keeps it in order with its neighbours."""
    for before, after in reversed(list(pairwise(readings))):
        if before.half is None and after.half is not None and 0 < before.hour <= 12:
            in_order = after.label == "D" or (before.hour % 12, before.minute) <= (after.hour % 12, after.minute)
            before.half = after.half if in_order else 12 - after.half
    head = readings[0]
    if twelve_hour and head.half is None and not head.padded and all(reading.hour <= 12 for reading in readings):
        evening = (
            head.hour < 8
            or (head.hour < 12 and bool(head.label))
            or (head.hour == 8 and len(readings) == 1 and not head.minute)
        )
        head.half = 12 if evening or head.hour == 12 else 0
    for before, after in pairwise(readings):
        if after.half is None and before.half is not None and 0 < after.hour <= 12:
            in_order = after.label == "D" or (before.hour % 12, before.minute) <= (after.hour % 12, after.minute)
            after.half = before.half if in_order else 12 - before.half


def _time(reading: _Reading) -> time:
    if reading.half is None or reading.hour > 12:
        return time(reading.hour % 24, reading.minute)
    return time(reading.hour % 12 + reading.half, reading.minute)
