"""Days and times that belong together: ranges, lists, and a day with its time."""

from __future__ import annotations

import re
from dataclasses import dataclass

from eventspider.page.dates.clocks import Clock, find_clocks, mark_glued_halves
from eventspider.page.dates.days import Stamp, find_stamps
from eventspider.page.dates.tokens import Tokens


@dataclass(slots=True)
class Phrase:
    """What tokens `first` up to `last` say."""

    first: int
    last: int
    start: Stamp | None = None
    end: Stamp | None = None
    clock: Clock | None = None


_RANGE = re.compile(r"[.,]?~?[-a]~?f{0,2}").fullmatch
_LIST = re.compile(r"(?:,?&|[,|])f?").fullmatch
_DAY_THEN_TIME = re.compile(r"[.,|:()ftab-]{0,4}|[,|]?w:").fullmatch
_TIME_THEN_DAY = re.compile(r"[.,|(f-]{0,3}").fullmatch


def find_phrases(tokens: Tokens, twelve_hour: bool) -> list[Phrase]:
    """The text's dates and times, and its month headings, in order."""
    stamps = find_stamps(tokens)
    symbols = mark_glued_halves(tokens, _masked(tokens.symbols, stamps))
    parts = [Phrase(stamp.first, stamp.last, start=stamp) for stamp in stamps]
    parts += [Phrase(clock.first, clock.last, clock=clock) for clock in find_clocks(tokens, symbols, twelve_hour)]
    parts.sort(key=lambda part: part.first)
    phrases: list[Phrase] = []
    for index, part in enumerate(parts):
        following = parts[index + 1] if index + 1 < len(parts) else None
        if not (phrases and _absorb(phrases[-1], part, following, symbols)):
            phrases.append(part)
    _share_times(phrases, symbols)
    return phrases


def _masked(symbols: str, stamps: list[Stamp]) -> str:
    pieces, position = [], 0
    for stamp in stamps:
        pieces += (symbols[position : stamp.first], "_" * (stamp.last - stamp.first))
        position = stamp.last
    return "".join(pieces) + symbols[position:]


def _is_day(stamp: Stamp | None) -> bool:
    return stamp is not None and (stamp.day is not None or stamp.ahead is not None)


def _absorb(phrase: Phrase, part: Phrase, following: Phrase | None, symbols: str) -> bool:
    """Add `part` to the phrase before it, if it continues that."""
    gap = symbols[phrase.last : part.first]
    if len(gap) > 5 or "\n" in gap:
        return False
    if part.clock and _is_day(phrase.start) and _DAY_THEN_TIME(gap):
        if phrase.clock is None:
            phrase.clock = part.clock
        elif phrase.end and phrase.clock.last <= phrase.end.first:
            phrase.clock.end = part.clock.start
            phrase.clock.zone = phrase.clock.zone or part.clock.zone
        else:
            return False
    elif _is_day(part.start) and _is_day(phrase.start) and phrase.end is None and _RANGE(gap):
        phrase.end = part.start
    elif _is_day(part.start) and phrase.start is None and _TIME_THEN_DAY(gap):
        if following and following.clock and _DAY_THEN_TIME(symbols[part.last : following.first]):
            return False
        phrase.start = part.start
    else:
        return False
    phrase.last = part.last
    return True


def _share_times(phrases: list[Phrase], symbols: str) -> None:
    """In "3, 10 and 17 May at 8pm" every day has the time."""
    for index in range(len(phrases) - 1, 0, -1):
        before, after = phrases[index - 1], phrases[index]
        if before.clock is None and after.start and _is_day(before.start) and _LIST(symbols, before.last, after.first):
            before.clock = after.clock
