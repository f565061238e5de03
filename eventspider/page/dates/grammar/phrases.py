"""Days and times that belong together: ranges, lists, and a day with its time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from eventspider.page.dates.grammar.clocks import Clock, find_clocks, mark_halves, mark_minutes
from eventspider.page.dates.grammar.recurrence import WrittenRecurrence
from eventspider.page.dates.grammar.roles import former_role
from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.written_day import WrittenDay


@dataclass(slots=True)
class Phrase:
    """What tokens `first` up to `last` say."""

    first: int
    last: int
    start: WrittenDay | None = None
    end: WrittenDay | None = None
    clock: Clock | None = None
    recurrence: WrittenRecurrence | None = None
    until: bool = False
    """`start` is when the recurrence ends."""


# What may stand between two parts.
_LONGEST_GAP = 5
_RANGE = re.compile(r"[.,]?~?[-a]~?f{0,2}").fullmatch
_LIST = re.compile(r"(?:,?&|[,|])f?").fullmatch
_DAY_THEN_TIME = re.compile(r"[.,|:()ftab-]{0,4}|[,|]?w:").fullmatch
_RECURRENCE_THEN_DAY = re.compile(r"[,|(:]?[bGt-]?f?").fullmatch
_TIME_THEN_DAY = re.compile(r"[.,|(f-]{0,3}").fullmatch


def find_phrases(tokens: DateTokens, days: list[WrittenDay], recurrences: list[WrittenRecurrence]) -> list[Phrase]:
    """The text's days, times and repetitions, joined where they touch, in order."""
    symbols = mark_minutes(tokens, mark_halves(tokens, masked(tokens.symbols, days, "_")))
    parts = [Phrase(day.first, day.last, start=day) for day in days]
    parts += [Phrase(recurrence.first, recurrence.last, recurrence=recurrence) for recurrence in recurrences]
    parts += [Phrase(clock.first, clock.last, clock=clock) for clock in find_clocks(tokens, symbols)]
    parts.sort(key=lambda part: part.first)
    phrases: list[Phrase] = []
    for part, following in zip_longest(parts, parts[1:]):
        if not phrases or _replaces(part, phrases[-1], tokens) or not _absorb(phrases[-1], part, following, symbols):
            if part.start and symbols[part.first - 1] == "b":  # "from" is part of the phrase
                part.first -= 1
            phrases.append(part)
    _share_times(phrases, symbols)
    return _join_day_pairs(phrases, symbols)


def masked(symbols: str, parts: Sequence[WrittenDay | WrittenRecurrence], mask: str) -> str:
    """`symbols` with `mask` in place of the tokens that `parts` have used up."""
    pieces, position = [], 0
    for part in parts:
        pieces += [symbols[position : part.first], mask * (part.last - part.first)]
        position = part.last
    return "".join(pieces) + symbols[position:]


def _replaces(part: Phrase, phrase: Phrase, tokens: DateTokens) -> bool:
    """Whether the two are "moved from 3 May to 7 June", which is no range."""
    is_linked = part.start and _RANGE(tokens.symbols, phrase.last, part.first) and tokens.words[part.first - 1] != "-"
    return bool(is_linked and phrase.start and former_role(tokens, phrase.start.first) == "moved")


def _absorb(phrase: Phrase, part: Phrase, following: Phrase | None, symbols: str) -> bool:
    """Add `part` to the phrase before it, if it continues that."""
    gap = symbols[phrase.last : part.first]
    if len(gap) > _LONGEST_GAP or "\n" in gap:
        return False
    if part.clock:
        joined = _add_clock(phrase, part.clock, gap)
    elif part.start:
        has_own_time = following and following.clock and _DAY_THEN_TIME(symbols[part.last : following.first])
        joined = _add_day(phrase, part.start, gap, bool(has_own_time))
    else:
        joined = phrase.recurrence is None and bool(_TIME_THEN_DAY(gap))
        if joined:
            phrase.recurrence = part.recurrence
    if joined:
        phrase.last = part.last
    return joined


def _add_clock(phrase: Phrase, clock: Clock, gap: str) -> bool:
    if not (phrase.start or phrase.recurrence) or not _DAY_THEN_TIME(gap):
        return False
    if phrase.clock is None:
        phrase.clock = clock
    elif phrase.end and phrase.clock.last <= phrase.end.first:  # Jan 9 at 6pm - Jan 11 at 2pm
        phrase.clock.end = clock.start
        phrase.clock.zone = phrase.clock.zone or clock.zone
    else:
        return False
    return True


def _add_day(phrase: Phrase, day: WrittenDay, gap: str, has_own_time: bool) -> bool:
    if phrase.start:
        if phrase.end or not _RANGE(gap):
            return False
        phrase.end, phrase.until = day, False
    elif phrase.recurrence and _RECURRENCE_THEN_DAY(gap):
        phrase.start, phrase.until = day, "-" in gap
    elif _TIME_THEN_DAY(gap) and not has_own_time:
        phrase.start = day
    else:
        return False
    return True


def _join_day_pairs(phrases: list[Phrase], symbols: str) -> list[Phrase]:
    """Make "15 & 16 May" one phrase of two days, unless a showtime makes it two showings."""
    kept: list[Phrase] = []
    # `listed[i]` says whether phrase i continues a list.
    listed = [False, *(bool(_LIST(symbols, before.last, after.first)) for before, after in pairwise(phrases)), False]
    for index, phrase in enumerate(phrases):
        is_pair = listed[index] and not listed[index - 1] and not listed[index + 1]
        has_showtime = phrase.clock and phrase.clock.end is None
        if is_pair and _is_next_day(kept[-1], phrase) and not has_showtime:
            kept[-1].end, kept[-1].last = phrase.start, phrase.last
        else:
            kept.append(phrase)
    return kept


def _is_next_day(before: Phrase, after: Phrase) -> bool:
    if not (before.start and after.start) or before.end or after.end or before.clock is not after.clock:
        return False
    return before.start.month == after.start.month and (before.start.day or 0) + 1 == after.start.day


def _share_times(phrases: list[Phrase], symbols: str) -> None:
    """In "3, 10 and 17 May at 8pm" every day has the time."""
    for index in range(len(phrases) - 1, 0, -1):
        before, after = phrases[index - 1], phrases[index]
        if before.clock is None and after.start and before.start and _LIST(symbols, before.last, after.first):
            before.clock = after.clock
