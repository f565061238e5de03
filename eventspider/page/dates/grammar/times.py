"""Which numbers are times of day. Most are only known to be by their neighbours, as the 7 in "7-9pm"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from eventspider.page.dates.lexer.tokens import DateTokens

DOORS, SHOW = "D", "G"

_MINUTES = r"(?:[nk]i|h|j)"  # 19時30分, 19時半, 19 h 30
_TIME = rf"(?:n:[nk]A|B?[CPn](?:U{_MINUTES}?A?|[~:]?AU?|~U|N)?|N)"  # 7:30 pm, 19 Uhr, 午後7時, noon, 7
_LABEL = r"(?:[DG][:.)-]?~?[tabf]{0,2})"  # Doors open at
_ITEM = rf"(?:{_LABEL}(?:\|{_LABEL})?|[tab]{{1,2}}:?)?{_TIME}(?:\(Z\)|Z)?"
_LINK = r"(?:\(?[DG]\)?)?(?:[.~]?[-a]~?t?|[,.]?[&|,(~]?[ta]?)"  # "to", "and" or a separator
_LAST_LABEL = r"(?:\([DG]\)|[DG](?![:.-]?~?[tab]?[CPn]))"  # 8pm show
_GROUP = re.compile(rf"(?=[DGtabBCPnN]){_ITEM}(?:{_LINK}{_ITEM}){{0,11}}{_LAST_LABEL}?")
_ONE_TIME = re.compile(_TIME)
_NO_HOUR = -1
_HAS_SIGN_OF_TIME = re.compile(r"[CPNAUBDGta]").search
_AFTER_DAY = re.compile(r"_[,|:-]?[tabf]?\Z").search
_DIGITS = re.compile(r"\d+")
_LONGEST_FILM = 5
"""Up to this hour, "2h15" is more often a running time."""


@dataclass(slots=True)
class WrittenTime:
    """A number that may be a time, in tokens `first` up to `last`."""

    first: int
    last: int
    hour: int
    minute: int = 0
    half: int | None = None
    """`AM` or `PM`."""
    sure: bool = False
    """It is known to be a time."""
    is_24_hour: bool = False
    label: str = ""
    """`DOORS` or `SHOW`."""
    ends: bool = False
    """It closes a range."""


def find_times(tokens: DateTokens, symbols: str) -> Iterator[list[WrittenTime]]:
    """Each run of times that belong together. `symbols` has "_" where the days are."""
    for match in _GROUP.finditer(symbols):
        if _HAS_SIGN_OF_TIME(match[0]):
            times = _read_group(tokens, symbols, *match.span())
            times[0].first, times[-1].last = match.span()
            for is_time, run in groupby(times, lambda written: written.sure and _is_on_the_clock(written, tokens)):
                if is_time:
                    yield list(run)


def _is_on_the_clock(written: WrittenTime, tokens: DateTokens) -> bool:
    return 0 <= written.hour <= tokens.lexicon.latest_hour and written.minute < 60


def _read_group(tokens: DateTokens, symbols: str, first: int, last: int) -> list[WrittenTime]:
    times = [_read(tokens, symbols, *match.span()) for match in _ONE_TIME.finditer(symbols, first, last)]
    # `gaps` has the symbols before each time, and then those after the last.
    edges = [first, *(edge for written in times for edge in (written.first, written.last)), last]
    gaps = [symbols[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for written, gap, label in zip(times, gaps, _labels(gaps), strict=False):
        written.label = label
        written.ends = written is not times[0] and gap.strip("Z()~t.") in ("-", "a") and not label
        written.sure = written.sure or _is_announced(symbols, written, gap, len(times) > 1)
    if len(times) > 1 and _is_unmarked_range(tokens, times, gaps):
        times[1].ends = True
        del times[2:]
    for (before, after), gap in zip(pairwise(times), gaps[1:], strict=False):
        _confirm_neighbour(tokens, symbols, before, after, gap)
    return _without_copies(times)


def _read(tokens: DateTokens, symbols: str, first: int, last: int) -> WrittenTime:
    shape, words = symbols[first:last], tokens.words
    if shape == "N":
        stands_clear = "w" not in (symbols[first - 1], symbols[last])
        return WrittenTime(first, last, 12, half=tokens.value(first), sure=stands_clear)
    number = first + (shape[0] == "B")
    hour, minute = [*_DIGITS.findall(words[number]), "00"][:2]
    if len(minute) < 2 or (shape in ("n", "P") and tokens.is_amount(first, last)):
        return WrittenTime(first, last, _NO_HOUR)
    written = WrittenTime(first, last, int(hour), int(minute), is_24_hour=hour[0] == "0")
    for index, symbol in enumerate(shape, first):
        if symbol in "ABN":
            written.half = tokens.lexicon.values.get(words[index], tokens.lexicon.glued_halves.get(words[index]))
        elif symbol in "nkhj" and index > number:
            written.minute = 30 if symbol == "h" else int(words[index])
    written.is_24_hour |= "U" in shape and words[first + shape.index("U")].isalpha()  # "7 Uhr", but not "7 o'clock"
    written.sure = _is_plainly_a_time(tokens, written, shape)
    return written


def _is_plainly_a_time(tokens: DateTokens, written: WrittenTime, shape: str) -> bool:
    before, number = tokens.words[written.first - 1], tokens.words[written.first]
    unit = tokens.words[written.last - 1 - shape.endswith("j")]
    if before.rstrip("_") in tokens.lexicon.before_hour:
        return True
    if shape == "P" and tokens.words[written.first - 1 - (before in ":\n")] in tokens.lexicon.time_labels:
        return True
    if shape == "nU" and unit in tokens.lexicon.durations:
        return 12 < written.hour < 24
    if written.hour <= _LONGEST_FILM and ("h" in number or unit == "h"):
        return False
    return shape not in ("n", "P", "Bn")


def _is_announced(symbols: str, written: WrittenTime, gap: str, in_a_group: bool) -> bool:
    """Whether what comes before a doubtful number makes it a time: a label, "at", or a day."""
    symbol = symbols[written.first]
    has_at = "t" in gap
    counts_something = symbols[written.last] in ("w$i" if in_a_group else "w$i&")  # 7 bands, 18 & over
    stands_clear = not counts_something and 0 < written.hour < 24
    if written.label:
        is_round = symbol == "P" and written.minute % 5 == 0
        return is_round or (stands_clear and (in_a_group or has_at or DOORS in gap))
    after_day = _AFTER_DAY(symbols, max(written.first - 3, 0), written.first) is not None
    if symbol == "C" or symbols[written.last - 1] in "Uj":
        return after_day or has_at
    if symbol == "P":  # 19.30 may also be a price or a day
        alone = symbols[written.first - 1] in "\n~" and symbols[written.last] in "\n~-"
        opens_line = symbols[written.first - 1 : written.last + 1] == "\nPw" and written.hour > 12
        return has_at or (after_day and written.minute % 5 == 0) or ((alone or opens_line) and written.minute % 15 == 0)
    return after_day and has_at and stands_clear


def _confirm_neighbour(tokens: DateTokens, symbols: str, before: WrittenTime, after: WrittenTime, gap: str) -> None:
    """One sure time makes a time of the other end of its range, or of the number listed before it."""
    has_unit = symbols[after.last - 1] in "AUNj"
    is_numbered = gap == "|" and symbols[before.first - 1] in "w-"  # Room 3 | 7pm
    is_least_age = tokens.words[before.last] == "+" and tokens.touches(before.last)
    is_listed = gap in ("&", "|") and has_unit and not (is_numbered or is_least_age)
    if after.ends or is_listed:
        before.sure |= after.sure and not before.ends and (has_unit or symbols[before.first] == "P")
        counts_something = symbols[after.first : after.last + 1] in ("nw", "n$")
        after.sure |= before.sure and after.ends and not counts_something


def _without_copies(times: list[WrittenTime]) -> list[WrittenTime]:
    """`times` without the 24-hour copy in "9:00 PM 21:00", of which a style sheet shows only one."""
    kept = times[:1]
    for before, after in pairwise(times):
        is_copy = before.half is not None and (before.hour % 12 + before.half, before.minute) == (
            after.hour,
            after.minute,
        )
        if is_copy and after.half is None and before.last == after.first:
            kept[-1].last = after.last
        else:
            kept.append(after)
    return kept


def _is_unmarked_range(tokens: DateTokens, times: list[WrittenTime], gaps: list[str]) -> bool:
    """Whether it is "between 9 and 2", or two times whose dash comes from a style sheet.

    Such pages often repeat both times in 24-hour form.
    """
    if len(times) == 2 and gaps[:2] == ["b", "&"]:
        return True
    link, other_link = tokens.link_of(times[0].first), tokens.link_of(times[1].first)
    if link and other_link and link is not other_link:  # each books a showing
        return False
    halves = [written.half is not None for written in times]
    is_round = times[0].minute in (0, 30) and times[1].minute in (0, 30, 59)
    is_repeated = halves == [True, True, False, False]
    return not any(gaps[1:-1]) and (is_repeated or (halves == [True, True] and is_round))


def _labels(gaps: list[str]) -> list[str]:
    """Which times are called doors or show. The labels stand all before, or all after, their times."""
    marks = [[symbol for symbol in gap if symbol in (DOORS, SHOW)] for gap in gaps]
    if len(marks[0]) == 2:  # Doors/show 7/8pm
        return [*marks[0], *[""] * len(gaps)] if len(gaps) > 2 else [SHOW]
    if marks[-1] and not marks[0]:
        return [mark[0] if mark else "" for mark in marks[1:]]
    return [mark[-1] if mark else "" for mark in marks]
