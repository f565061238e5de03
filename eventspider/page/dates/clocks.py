"""What a run of times means: start and end, doors and show, several showtimes, and the am or pm left unsaid."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import time
from itertools import islice, pairwise

from eventspider.limits import MAX_EVENTS_PER_PAGE, check_count
from eventspider.page.dates.readings import DOORS, GLUED_HALVES, Reading, find_readings
from eventspider.page.dates.tokens import Tokens

_GLUED_HALF = re.compile(r"w(?:(?<=Cw)|(?<=nw)(?=-[nC]w)|(?<=[nCw]-nw))")  # 7:30p, 9a-5p
_HALF_BEFORE_A_WORD = re.compile(r"A(?=[_wW])")
_FIRST_MORNING_HOUR = 8


@dataclass(slots=True, kw_only=True)
class Clock:
    """The times in tokens `first` up to `last`."""

    first: int
    last: int
    start: time
    end: time | None
    doors: time | None
    more: tuple[time, ...]
    zone: str | None
    after_midnight: bool


def find_clocks(tokens: Tokens, symbols: str) -> list[Clock]:
    """Every group of times. `symbols` has "_" where the days are. Raises `PageSkipped`."""
    twelve_hour = _is_twelve_hour(tokens, symbols)
    groups = list(islice(find_readings(tokens, symbols), MAX_EVENTS_PER_PAGE + 1))
    check_count(len(groups), "times")
    return [_clock(tokens, symbols, readings, twelve_hour) for readings in groups]


def mark_halves(tokens: Tokens, symbols: str) -> str:
    """`symbols` with the "p" of "7:30p" as pm, and without the "am" of "20 Uhr am Freitag" as am."""

    def glued(match: re.Match[str]) -> str:
        index = match.start()
        return "A" if tokens.words[index] in GLUED_HALVES and tokens.touches(index) else "w"

    def preposition(match: re.Match[str]) -> str:
        return "f" if tokens.words[match.start()] in tokens.lexicon.fillers else "A"

    if tokens.lexicon.languages[0] == "en":
        symbols = _GLUED_HALF.sub(glued, symbols)
    return _HALF_BEFORE_A_WORD.sub(preposition, symbols)


def _is_twelve_hour(tokens: Tokens, symbols: str) -> bool:
    """Whether the text may mean 19:30 by 7:30."""
    if tokens.lexicon.languages[0] != "en":
        return False
    hours = [tokens.words[match.start()][:2] for match in re.finditer("C(?!A)", symbols)]
    return sum(hour.isdigit() and hour > "12" for hour in hours) <= symbols.count("A")


def _clock(tokens: Tokens, symbols: str, readings: list[Reading], twelve_hour: bool) -> Clock:
    _settle_halves(readings, twelve_hour)
    _put_doors_first(readings)
    first, last = readings[0].first, readings[-1].last
    starts = _starts(readings)
    end = next((after for before, after in pairwise(readings) if before is starts[0] and after.ends), None)
    doors = next((reading for reading in readings if reading.label == DOORS), None)
    zones = [tokens.lexicon.zones[tokens.words[index]] for index in range(first, last) if symbols[index] == "Z"]
    start, *others = dict.fromkeys(map(_time, starts))
    return Clock(
        first=first,
        last=last,
        start=start,
        end=_time(end) if end else None,
        doors=_time(doors) if doors else None,
        more=tuple(other for other in others if other > start and len(set(zones)) < 2),
        zone=zones[0] if zones else None,
        after_midnight=starts[0].hour >= 24,
    )


def _starts(readings: list[Reading]) -> list[Reading]:
    """Those called the show; or else all that are neither doors nor an end; or else the doors."""
    plain = [reading for reading in readings if reading.label != DOORS and (reading is readings[0] or not reading.ends)]
    return [reading for reading in plain if reading.label] or plain or readings[:1]


def _put_doors_first(readings: list[Reading]) -> None:
    """In "19:00 Doors 20:00" the label goes with the time before it, since doors never open after the start."""
    if [reading.label for reading in readings] == ["", DOORS] and _time(readings[0]) < _time(readings[1]):
        readings[0].label, readings[1].label = DOORS, ""


def _settle_halves(readings: list[Reading], twelve_hour: bool) -> None:
    """Give a time without am or pm the half of the day that keeps it in order with its neighbours."""
    pairs = list(pairwise(readings))
    for before, after in reversed(pairs):
        if before.half is None and after.half is not None and 0 < before.hour <= 12:
            before.half = after.half if _in_one_half(before, after) else 12 - after.half
    head = readings[0]
    if twelve_hour and head.half is None and not head.is_24_hour and all(reading.hour <= 12 for reading in readings):
        is_late = head.hour < _FIRST_MORNING_HOUR or head.hour == 12 or bool(head.label)
        head.half = 12 if is_late or (head.hour, head.minute, len(readings)) == (_FIRST_MORNING_HOUR, 0, 1) else 0
    for before, after in pairs:
        if after.half is None and before.half is not None and 0 < after.hour <= 12:
            after.half = before.half if _in_one_half(before, after) else 12 - before.half


def _in_one_half(before: Reading, after: Reading) -> bool:
    return after.label == DOORS or (before.hour % 12, before.minute) <= (after.hour % 12, after.minute)


def _time(reading: Reading) -> time:
    if reading.half is None or reading.hour > 12:
        return time(reading.hour % 24, reading.minute)
    return time(reading.hour % 12 + reading.half, reading.minute)
