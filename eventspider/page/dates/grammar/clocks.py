"""What a run of times means: start and end, doors and show, several showtimes, and the am or pm left unsaid."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import time
from itertools import islice, pairwise

from eventspider.limits import MAX_EVENTS_PER_PAGE, check_count
from eventspider.page.dates.grammar.times import DOORS, WrittenTime, find_times
from eventspider.page.dates.lexer.lexicon import AM, PM
from eventspider.page.dates.lexer.tokens import DateTokens

_GLUED_HALF = re.compile(r"w(?:(?<=Cw)|(?<=nw)(?=-[nC]w)|(?<=[nCw]-nw))")  # 7:30p, 9a-5p
_HALF_BEFORE_A_WORD = re.compile(r"A(?=[_wW])")
_NUMBER_AFTER_HOUR = re.compile(r"(?<=nU)[nk](?![AU$io]|:n)")  # 19 h 30
_OTHER_HALF = {AM: PM, PM: AM}
_FIRST_MORNING_HOUR = 8
LATEST_END_OF_NIGHT = time(6)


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


def find_clocks(tokens: DateTokens, symbols: str) -> list[Clock]:
    """Every group of times. `symbols` has "_" where the days are. Raises `PageSkipped`."""
    twelve_hour = _is_twelve_hour(tokens, symbols)
    groups = list(islice(find_times(tokens, symbols), MAX_EVENTS_PER_PAGE + 1))
    check_count(len(groups), "times")
    return [_clock(tokens, symbols, times, twelve_hour) for times in groups]


def mark_halves(tokens: DateTokens, symbols: str) -> str:
    """`symbols` with the "p" of "7:30p" as pm, and without the "am" of "20 Uhr am Freitag" as am."""

    def glued(match: re.Match[str]) -> str:
        index = match.start()
        return "A" if tokens.words[index] in tokens.lexicon.glued_halves and tokens.touches(index) else "w"

    def preposition(match: re.Match[str]) -> str:
        return "f" if tokens.words[match.start()] in tokens.lexicon.fillers else "A"

    if tokens.lexicon.glued_halves:
        symbols = _GLUED_HALF.sub(glued, symbols)
    return _HALF_BEFORE_A_WORD.sub(preposition, symbols)


def mark_minutes(tokens: DateTokens, symbols: str) -> str:
    """`symbols` with the 30 of "19 h 30" as minutes, but not that of "19 Uhr 30 Jahre Jazz"."""

    def minutes(match: re.Match[str]) -> str:
        index = match.start()
        unit, number = tokens.words[index - 1 : index + 1]
        may_count = symbols[index + 1] == "w" and (len(unit) > 1 or int(number) % 5 > 0)
        return "j" if len(number) == 2 and int(number) < 60 and not may_count else match[0]

    return _NUMBER_AFTER_HOUR.sub(minutes, symbols)


def _is_twelve_hour(tokens: DateTokens, symbols: str) -> bool:
    """Whether the text may mean 19:30 by 7:30."""
    if not tokens.lexicon.is_twelve_hour:
        return False
    hours = [tokens.words[match.start()][:2] for match in re.finditer("C(?!A)", symbols)]
    return sum(hour.isdigit() and hour > "12" for hour in hours) <= symbols.count("A")


def _clock(tokens: DateTokens, symbols: str, times: list[WrittenTime], twelve_hour: bool) -> Clock:
    _settle_halves(times, twelve_hour)
    _put_doors_first(times)
    first, last = times[0].first, times[-1].last
    starts = _starts(times)
    end = next((after for before, after in pairwise(times) if before is starts[0] and after.ends), None)
    doors = next((written for written in times if written.label == DOORS), None)
    zones = [tokens.lexicon.zones[tokens.words[index]] for index in range(first, last) if symbols[index] == "Z"]
    is_one_time_in_zones = len(set(zones)) > 1  # 5pm PT / 8pm ET
    start, *others = dict.fromkeys(map(_time, starts))
    return Clock(
        first=first,
        last=last,
        start=start,
        end=_time(end) if end else None,
        doors=_time(doors) if doors else None,
        more=tuple(other for other in others if other > start and not is_one_time_in_zones),
        zone=zones[0] if zones else None,
        after_midnight=starts[0].hour >= 24,
    )


def _starts(times: list[WrittenTime]) -> list[WrittenTime]:
    """Those called the show; or else all that are neither doors nor an end; or else the doors."""
    plain = [written for written in times if written.label != DOORS and (written is times[0] or not written.ends)]
    return [written for written in plain if written.label] or plain or times[:1]


def _put_doors_first(times: list[WrittenTime]) -> None:
    """In "19:00 Doors 20:00" the label goes with the time before it, since doors never open after the start."""
    if [written.label for written in times] != ["", DOORS]:
        return
    first, second = map(_time, times)
    ends_a_night = times[0].half == AM and first <= LATEST_END_OF_NIGHT
    if first < second and not ends_a_night:
        times[0].label, times[1].label = DOORS, ""


def _settle_halves(times: list[WrittenTime], twelve_hour: bool) -> None:
    """Give a time without am or pm the half of the day that keeps it in order with its neighbours."""
    pairs = list(pairwise(times))
    for before, after in reversed(pairs):
        if before.half is None and after.half is not None and 0 < before.hour <= 12:
            before.half = after.half if _in_one_half(before, after) else _OTHER_HALF[after.half]
    head = times[0]
    if twelve_hour and head.half is None and not head.is_24_hour and all(written.hour <= 12 for written in times):
        is_late = head.hour < _FIRST_MORNING_HOUR or head.hour == 12 or bool(head.label)
        is_eight_alone = len(times) == 1 and (head.hour, head.minute) == (_FIRST_MORNING_HOUR, 0)
        head.half = PM if is_late or is_eight_alone else AM
    for before, after in pairs:
        if after.half is None and before.half is not None and 0 < after.hour <= 12:
            after.half = before.half if _in_one_half(before, after) else _OTHER_HALF[before.half]


def _in_one_half(before: WrittenTime, after: WrittenTime) -> bool:
    return after.label == DOORS or (before.hour % 12, before.minute) <= (after.hour % 12, after.minute)


def _time(written: WrittenTime) -> time:
    if written.half is None or written.hour > 12:
        return time(written.hour % 24, written.minute)
    return time(written.hour % 12 + written.half, written.minute)
