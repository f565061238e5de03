"""The grammar of days: what a text says of each, before any missing part is worked out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from eventspider.limits import check_count
from eventspider.page.dates.numeric import WEEKDAY_BEFORE, is_day_and_month, read_numeric
from eventspider.page.dates.stamp import Stamp, full_year
from eventspider.page.dates.tokens import Tokens

_NO_CLOCK = r"(?![AU$]|[-&a][nCP]A|:n)"
_YEAR = r"(?:[,f|]?~?Y(?!U)|'[nk])"
_DAY = r"no?\.?"
_FORMS = re.compile(
    rf"""(?=[nFYJMXPSHRQ])(?:
      (?P<full> F )                                                # 2027-03-06, 6.3.27
    | (?P<units> (?:(?:Y|J[nw])y~?)? nm~?n (?:d|(?=[(-])) | Yy~?S )  # 2027年3月6日
    | (?P<spaced> n\.n\.Y | P\.Y | n\|n\|Y | Y[.|]n[.|]n | Y~?[PS](?![AU]) )  # 6. 3. 2027
    | (?P<year_first> (?:(?<=[\n~])Y~?|Y\.) [MX]\.?~? n{_NO_CLOCK} (?!o?,?Y) )  # 2027. március 6.
    | (?P<day_first> {_DAY} (?:f'?|[-|]|(?<=Wn),|(?<=Wno),)? ~?[MX]  # 6th of March
        (?!\.?no?,?Y|\.?no|\.?n[-&]no?,Y)                          #   but not: Room 6 March 9, 2027
        (?:\.?{_YEAR}|-[Ynk](?![AU:]|o?\.?f?[MX])                  #   2027, or 6-Mar-27
          |\.?n(?=\n|,?C|,?[nP]A))? )                              #   or 6 Mar 27
    | (?P<month_first> (?!X\.?no?\.?f?X) [MX]\.? (?:[~f|-]|,(?=no|n,Y))? n(?![AU]|:n)  # March 6
        (?:o|(?!\.?f?M(?!\.?n))) (?:\.?{_YEAR})? )                 #   th, 2027
    | (?P<pair> P\.? | S | n\.n\. | n\|n(?=~?W) )                  # 6.3., 3/6
    | (?P<heading> [MX]\.?[,f]?~?Y | (?:Y|J[nw])y~?nm | H          # March 2027
        | (?<=[\n~]) (?:Y?[MX]|nm|Yy?) (?=[\n~]) )                 #   a month or year on its own line
    | (?P<relative> R (?![,|(:-]?[~\n]?W?,?(?:[FS]|M\.?n|no?\.?f?M|nm))  # tomorrow, unless its date follows
        | QW (?![,(]?f?(?:[MFS]|n(?![AU]))) )                      #   this Friday
    | (?P<lone> nd | (?:(?<=W)|(?<=W[.,~f])) n{_NO_CLOCK}o?        # 6日, Sat 6
        | (?<=[\n~]) (?!noW) {_DAY} (?=[\n~]|[,(]?W) )             #   6 on its own line, 6 Sat
    )""",
    re.VERBOSE,
)
_WEEKDAY_AFTER = re.compile(
    r"""\.?\( [WXmd]\.? (?:[|,&]?f)? \)                            # (Sat), (月・祝)
    | [.,|]?~?W (?!\.?[,|:-]?~?f?(?:[MXFS]|no?\.?f?~?M|P\.)) \.?   # Sat, unless it opens the next date
    | (?<=[PS]) ~?[md] (?=[\n~|])                                  # 3/7 日
    """,
    re.VERBOSE,
)
_LISTED_DAY = rf"(?:[WX][.,]?)?{_DAY}"
_DAY_BEFORE = re.compile(rf"(?<![$:w]){_LISTED_DAY}(?:~?[-a]~?|,?&|[,|])f?\Z|{_LISTED_DAY}[-a&]f?\Z")
_DAY_AFTER = re.compile(
    rf"(?:~?-~?|,?&|,|\|(?=nd))(?:W\.?,?)?f?n{_NO_CLOCK}(?!&(?:[nCP][AU]|[w\n|]))(?:o|d|(?!\.?f?[MXmw]))(?!f?[MX]){_YEAR}?"
)
_MORE_DAYS = re.compile(r"[-&,]n(?![AU])").match
_MONTH_THEN_TIMES = re.compile(r"wMn-[nCP]A").match
_FIRST_SHORT_YEAR = 13
"""A smaller number after "6 March" is more often an hour or a count."""
_LONGEST_LIST = 31


def find_stamps(tokens: Tokens) -> list[Stamp]:
    """Every day and month heading in the text, in order. Raises `PageSkipped`."""
    stamps: list[Stamp] = []
    position = dates = 0
    while match := _FORMS.search(tokens.symbols, position):
        floor = stamps[-1].last if stamps else 0
        stamp = _read(tokens, match)
        if stamp is None:
            position = match.start() + 1
            continue
        stamp.form = match.lastgroup or ""
        if stamp.day is None:
            stamps.append(stamp)
        else:
            stamps += _with_neighbours(tokens, stamp, floor)
        position = stamps[-1].last
        dates += stamp.form != "lone"
        check_count(dates, "dates")
    return stamps


def _read(tokens: Tokens, match: re.Match[str]) -> Stamp | None:
    first, last = match.span()
    form, shape = match.lastgroup, match[0]
    if shape == "R":
        return Stamp(first, last, ahead=tokens.value(first))
    if form == "pair" and not is_day_and_month(tokens, first, last):
        return None
    if form in ("full", "spaced", "pair") or shape[-1] in "HS":
        return read_numeric(tokens, first, last)
    if shape == "nM" and (tokens.is_amount(first, first + 1) or _is_verb(tokens, first + 1)):
        return None
    if _MONTH_THEN_TIMES(tokens.symbols, first - 1) and tokens.touches(last):
        return None  # "in March 7-9pm", but not "March 7 - 9pm"
    if (
        form == "day_first"
        and shape[-1] == "n"
        and shape[-2] in "MX."
        and int(tokens.words[last - 1]) < _FIRST_SHORT_YEAR
    ):
        last -= 1
    stamp = _named(tokens, Stamp(first, last, ahead=0 if form == "relative" else None))
    return stamp if stamp.day != 0 and (stamp.month is None or 0 < stamp.month < 13) else None


def _is_verb(tokens: Tokens, index: int) -> bool:
    """As in "children under 12 may attend"."""
    is_lower = tokens.original[tokens.start(index)].islower()
    return tokens.words[index] in tokens.lexicon.verbs and is_lower and tokens.symbols[index + 1] in "wGD"


def _named(tokens: Tokens, stamp: Stamp) -> Stamp:
    """Fill `stamp` from tokens whose meaning is plain from their symbols."""
    symbols, words = tokens.symbols, tokens.words
    for index in range(stamp.first, stamp.last):
        symbol, word = symbols[index], words[index]
        if symbols[index - 1] == "J" and index > stamp.first:
            stamp.year = tokens.value(index - 1) + (int(word) if symbol == "n" else 1)
        elif symbol == "Y":
            stamp.year = int(word)
        elif symbol == "n" and symbols[index + 1] == "m":
            stamp.month = int(word)
        elif symbol == "n" and stamp.day is None:
            stamp.day = int(word)
        elif symbol in "nk":
            stamp.year = full_year(int(word))
        elif symbol == "W" or (symbol == "X" and stamp.month is not None):
            stamp.weekday = tokens.lexicon.weekdays[word]
        elif symbol in "MX":
            stamp.month = tokens.lexicon.months[word]
    stamp.has_year = stamp.year is not None
    return stamp


def _with_neighbours(tokens: Tokens, stamp: Stamp, floor: int) -> list[Stamp]:
    """`stamp` with its weekday, and the other days of a range or list that share its month."""
    _add_weekday(tokens, stamp, floor)
    if stamp.form == "day_first" or (stamp.unordered and stamp.mark == "."):
        return [*reversed(list(_days_before(tokens, stamp, floor))), stamp]
    if stamp.form in ("month_first", "units", "year_first") or tokens.symbols[stamp.last - 1] == ")":
        group = [stamp, *_days_after(tokens, stamp, floor)]
        for member in group:
            if member.year is None and group[-1].year is not None:
                member.year, member.has_year = group[-1].year, True
        return group
    return [stamp]


def _add_weekday(tokens: Tokens, stamp: Stamp, floor: int) -> None:
    symbols = tokens.symbols
    if match := WEEKDAY_BEFORE.search(symbols, max(stamp.first - 6, floor), stamp.first):
        index = match.start()
        if symbols[index - 2 : index] in ("W-", "W&") and index - 2 >= floor and _MORE_DAYS(symbols, stamp.last):
            index -= 2  # "Friday & Saturday, March 5 & 6"
        stamp.first = index
    elif match := _WEEKDAY_AFTER.match(symbols, stamp.last):
        index = next(index for index in range(*match.span()) if symbols[index] in "WXmd")
        stamp.last = match.end()
    else:
        return
    stamp.weekday = {"m": 0, "d": 6}.get(symbols[index], tokens.lexicon.weekdays.get(tokens.words[index]))


def _days_before(tokens: Tokens, stamp: Stamp, floor: int) -> Iterator[Stamp]:
    for _ in range(_LONGEST_LIST):
        match = _DAY_BEFORE.search(tokens.symbols, max(stamp.first - 9, floor), stamp.first)
        if not match:
            return
        index = match.start() + match[0].index("n")
        day = int(tokens.words[index])
        if not 0 < day < (stamp.day or 0):
            return
        last = index + 1 + (tokens.symbols[index + 1] in "o.")
        stamp = replace(stamp, first=index, last=last, day=day, weekday=None)
        if match.start() < index:
            _add_weekday(tokens, stamp, floor)
        yield stamp


def _days_after(tokens: Tokens, stamp: Stamp, floor: int) -> Iterator[Stamp]:
    while match := _DAY_AFTER.match(tokens.symbols, stamp.last):
        first = next(index for index in range(*match.span()) if tokens.symbols[index] in "Wn")
        following = _named(tokens, Stamp(first, match.end(), stamp.form, month=stamp.month, year=stamp.year))
        if (following.day or 0) <= (stamp.day or 0) or stamp.unordered:
            return
        if tokens.symbols[following.last] == "(":
            _add_weekday(tokens, following, following.first)
        stamp = following
        yield stamp
