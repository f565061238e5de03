"""The grammar of days: what a text says of each, before any missing part is worked out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from eventspider.limits import check_count
from eventspider.page.dates.grammar.numeric import WEEKDAY_BEFORE, is_day_and_month, read_numeric
from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.written_day import WrittenDay, full_year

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
    r"""[.f]?\( [WXmd]\.? (?:[|,&]?f)? \)                          # (Sat), (月・祝)
    | [.,|]?~?W (?!\.?[,|:-]?~?f?(?:[MXFS]|no?\.?f?~?M|P\.)) \.?   # Sat, unless it opens the next date
    | (?<=[PS]) ~?[md] (?=[\n~|])                                  # 3/7 日
    """,
    re.VERBOSE,
)
# The other days of a range or list: the 3 and the 10 in "3, 10 and 17 May", and the 13 in "March 9-13".
_LISTED_DAY = rf"(?:[WX][.,]?)?{_DAY}"
_DAY_BEFORE = re.compile(rf"(?:(?<![$:w])|(?=no)){_LISTED_DAY}(?:~?[-a]~?|,?&|[,|])f?\Z|{_LISTED_DAY}[-a&]f?\Z")
_DAY_AFTER = re.compile(
    rf"""(?: ~?-~? | ,?& | , | \|(?=nd) )                          # the link
    (?:W\.?,?)? f?n                                                # a weekday and the day
    {_NO_CLOCK} (?!&(?:[nCP][AU]|[w\n|]))                          #   but not: 7 & 9pm, 18 & over
    (?:o|d|(?!\.?f?[MXmw])) (?!f?[MX])                             #   nor a day with its own month
    {_YEAR}?""",
    re.VERBOSE,
)
_MORE_DAYS = re.compile(r"[-&,]n(?![AU])").match
_MONTH_THEN_TIMES = re.compile(r"wMn-[nCP]A").match
_FIRST_SHORT_YEAR = 13
"""A smaller number after "6 March" is more often an hour or a count."""
_LONGEST_LIST = 31
_LONGEST_WEEKDAY, _LONGEST_LISTED_DAY = 6, 9
"""In tokens, with their punctuation."""
_UNITS_AS_WEEKDAYS = {"m": 0, "d": 6}
"""月 and 日 mean Monday and Sunday too."""


def find_days(tokens: DateTokens) -> list[WrittenDay]:
    """Every day and month heading in the text, in order. Raises `PageSkipped`."""
    days: list[WrittenDay] = []
    position = count = 0
    while match := _FORMS.search(tokens.symbols, position):
        floor = days[-1].last if days else 0
        written = _read(tokens, match)
        if written is None:
            position = match.start() + 1
            continue
        written.form = match.lastgroup or ""
        if written.day is None:
            days.append(written)
        else:
            days += _with_neighbours(tokens, written, floor)
        position = days[-1].last
        count += written.form != "lone"
        check_count(count, "dates")
    return days


def _read(tokens: DateTokens, match: re.Match[str]) -> WrittenDay | None:
    first, last = match.span()
    form, shape = match.lastgroup, match[0]
    if shape == "R":
        return WrittenDay(first, last, ahead=tokens.value(first))
    if form == "pair" and not is_day_and_month(tokens, first, last):
        return None
    if form in ("full", "spaced", "pair") or shape[-1] in "HS":
        return read_numeric(tokens, first, last)
    if shape == "nM" and (tokens.is_amount(first, first + 1) or _is_verb(tokens, first + 1)):
        return None
    if _MONTH_THEN_TIMES(tokens.symbols, first - 1) and tokens.touches(last):
        return None  # "in March 7-9pm", but not "March 7 - 9pm"
    ends_in_short_year = form == "day_first" and shape.endswith(("Mn", "Xn", ".n"))
    if ends_in_short_year and int(tokens.words[last - 1]) < _FIRST_SHORT_YEAR:
        last -= 1
    if form == "day_first" and shape.endswith(("-n", "-k")) and tokens.words[last - 2] != "-":
        last -= 2  # "15 October to 16" has no year
    written = _fill_parts(tokens, WrittenDay(first, last, ahead=0 if form == "relative" else None))
    return written if written.day != 0 and (written.month is None or 1 <= written.month <= 12) else None


def _is_verb(tokens: DateTokens, index: int) -> bool:
    """As in "children under 12 may attend"."""
    is_lower = tokens.original[tokens.start(index)].islower()
    return tokens.words[index] in tokens.lexicon.verbs and is_lower and tokens.symbols[index + 1] in "wGD"


def _fill_parts(tokens: DateTokens, written: WrittenDay) -> WrittenDay:
    """Fill `written` from tokens whose meaning is plain from their symbols."""
    symbols, words = tokens.symbols, tokens.words
    for index in range(written.first, written.last):
        symbol, word = symbols[index], words[index]
        if symbols[index - 1] == "J" and index > written.first:  # an era's year; its first is written as a word
            written.year = tokens.value(index - 1) + (int(word) if symbol == "n" else 1)
        elif symbol == "Y":
            written.year = int(word)
        elif symbol == "n" and symbols[index + 1] == "m":
            written.month = int(word)
        elif symbol == "n" and written.day is None:
            written.day = int(word)
        elif symbol in "nk":
            written.year = full_year(int(word))
        elif symbol == "W" or (symbol == "X" and written.month is not None):
            written.weekday = tokens.lexicon.weekdays[word]
        elif symbol in "MX":
            written.month = tokens.lexicon.months[word]
    written.has_year = written.year is not None
    return written


def _with_neighbours(tokens: DateTokens, written: WrittenDay, floor: int) -> list[WrittenDay]:
    """`written` with its weekday, and the other days of a range or list that share its month.

    Tokens before `floor` belong to an earlier day.
    """
    _add_weekday(tokens, written, floor)
    if written.form == "day_first" or (written.unordered and written.separator == "."):
        return [*reversed(list(_days_before(tokens, written, floor))), written]
    if written.form in ("month_first", "units", "year_first") or tokens.symbols[written.last - 1] == ")":
        group = [written, *_days_after(tokens, written)]
        for member in group:
            if member.year is None and group[-1].year is not None:
                member.year, member.has_year = group[-1].year, True
        return group
    return [written]


def _add_weekday(tokens: DateTokens, written: WrittenDay, floor: int) -> None:
    symbols = tokens.symbols
    if match := WEEKDAY_BEFORE.search(symbols, max(written.first - _LONGEST_WEEKDAY, floor), written.first):
        index = match.start()
        if symbols[index - 2 : index] in ("W-", "W&") and index - 2 >= floor and _MORE_DAYS(symbols, written.last):
            index -= 2  # "Friday & Saturday, March 5 & 6"
        written.first = index
    elif match := _WEEKDAY_AFTER.match(symbols, written.last):
        index = next(index for index in range(*match.span()) if symbols[index] in "WXmd")
        written.last = match.end()
    else:
        return
    written.weekday = _UNITS_AS_WEEKDAYS.get(symbols[index], tokens.lexicon.weekdays.get(tokens.words[index]))


def _days_before(tokens: DateTokens, written: WrittenDay, floor: int) -> Iterator[WrittenDay]:
    for _ in range(_LONGEST_LIST):
        match = _DAY_BEFORE.search(tokens.symbols, max(written.first - _LONGEST_LISTED_DAY, floor), written.first)
        if not match:
            return
        index = match.start() + match[0].index("n")
        day = int(tokens.words[index])
        if not 0 < day < (written.day or 0):
            return
        last = index + 1 + (tokens.symbols[index + 1] in "o.")
        written = replace(written, first=index, last=last, day=day, weekday=None)
        if match.start() < index:
            _add_weekday(tokens, written, floor)
        yield written


def _days_after(tokens: DateTokens, written: WrittenDay) -> Iterator[WrittenDay]:
    while match := _DAY_AFTER.match(tokens.symbols, written.last):
        first = next(index for index in range(*match.span()) if tokens.symbols[index] in "Wn")
        following = _fill_parts(
            tokens, WrittenDay(first, match.end(), written.form, month=written.month, year=written.year)
        )
        if (following.day or 0) <= (written.day or 0) or written.unordered:
            return
        if tokens.symbols[following.last] == "(":
            _add_weekday(tokens, following, following.first)
        written = following
        yield written
