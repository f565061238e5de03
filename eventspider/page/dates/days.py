"""The grammar of days: what a text says of each, before any missing part is worked out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from eventspider.page.dates.tokens import Tokens


@dataclass(slots=True)
class Stamp:
    """A day as written, in tokens `first` up to `last`. Without `day` it is a month or year heading."""

    first: int
    last: int
    form: str = ""
    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    mark: str = ""
    """What parts the numbers of a numeric date."""
    unordered: bool = False
    """`day` and `month` are in the order written, and may have to be swapped."""
    ahead: int | None = None
    """Days after the fetch, for "tomorrow"."""
    has_year: bool = False
    short_year: bool = False
    inherited: bool = False
    ambiguous: bool = False
    from_attribute: bool = False

    def is_day(self) -> bool:
        """Whether enough is known to find it in the calendar."""
        return bool(self.day and self.month) or self.ahead is not None


# "~" is a line break inside a date that is laid out in several elements.
_NO_CLOCK = r"(?![AU$]|[-&a][nCP]A|:n)"
_YEAR = r"(?:[,f|]?~?Y(?![$U])|'[nk])"
_DAY = r"no?\.?"
_CORE = re.compile(
    rf"""(?=[nFYJMXPSHRQ])(?:
      (?P<full>F)
    | (?P<units>(?:(?:Y|J[nw])y~?)?nm~?n(?:d|(?=[(-]))|Yy~?S)
    | (?P<spaced>n\.n\.Y|P\.Y|n\|n\|Y|Y[.|]n[.|]n|Y~?[PS](?![AU]))
    | (?P<year_first>(?:(?<=[\n~])Y~?|Y\.)[MX]\.?~?n{_NO_CLOCK}(?!o?,?Y))
    | (?P<day_first>{_DAY}(?:f'?|[-|]|(?<=Wn),|(?<=Wno),)?~?[MX](?!\.?no?,?Y|\.?no|\.?n[-&]no?,Y)(?:\.?{_YEAR}|-[Ynk](?![AU:]|o?\.?f?[MX]))?)
    | (?P<month_first>[MX]\.?(?:[~f|-]|,(?=no))?n{_NO_CLOCK}(?:o|(?!\.?f?M(?!\.?n)))(?:\.?{_YEAR})?)
    | (?P<pair>P\.?|S|n\.n\.|n\|n(?=~?W))
    | (?P<heading>[MX]\.?[,f]?~?Y|(?:Y|J[nw])y~?nm|H|(?<=[\n~])(?:Y?[MX]|nm|Yy?)(?=[\n~]))
    | (?P<relative>R(?![,|(:-]?[~\n]?W?,?(?:[FS]|M\.?n|no?\.?f?M|nm))|QW(?![,(]?f?(?:[MFS]|n(?![AU]))))
    | (?P<lone>nd|(?<=W)n{_NO_CLOCK}o?|(?<=W[.,~f])n{_NO_CLOCK}o?|(?<=[\n~])(?!noW){_DAY}(?=[\n~]|[,(]?W))
    )""",
    re.VERBOSE,
)
_WEEKDAY_BEFORE = re.compile(r"[WX]\.?[,|:-]?~?f?\.?\Z")
_WEEKDAY_AFTER = re.compile(
    r"\.?\([WXmd]\.?(?:[|,&]?f)?\)|[.,|]?~?W(?!\.?[,|:-]?~?f?(?:[MXFS]|no?\.?f?~?M|P\.))\.?|(?<=[PS])~?[md](?=[\n~|])"
)
_DAY_BEFORE = re.compile(rf"(?<![$:w])(?:[WX][.,]?)?{_DAY}(?:~?[-a]~?|,?&|[,|])f?\Z|(?:[WX][.,]?)?{_DAY}[-a&]f?\Z")
_DAY_AFTER = re.compile(
    rf"(?:~?-~?|,?&|,)(?:W\.?,?)?f?n{_NO_CLOCK}(?![,&]n[AU])(?:o|d|(?!\.?f?[MXmw]))(?!f?[MX]){_YEAR}?"
)
_PAIR_COMPANY = re.compile(r"[,|t:-]?(?:C|[nP][AU]|[nC]-[nC]A)|[-&][SF]|\([WXmd]|[,~]?W|[md][\n|]")
_MORE_DAYS = re.compile(r"[-&,]n(?![AU])").match
_DIGITS = re.compile(r"\d+")
_HOUSE_NUMBER = re.compile(r"[1-9]-\d\d?-\d\d|\d\d-\d-\d\d").fullmatch
_LONGEST_LIST = 31


def find_stamps(tokens: Tokens) -> list[Stamp]:
    """Every day and month heading in the text, in order."""
    stamps: list[Stamp] = []
    position = 0
    while match := _CORE.search(tokens.symbols, position):
        floor = stamps[-1].last if stamps else 0
        stamp = _read(tokens, match)
        if stamp is None:
            position = match.start() + 1
            continue
        stamp.form = match.lastgroup or ""
        if stamp.day is None:
            stamps.append(stamp)
        else:
            stamps += _with_neighbours(tokens, stamp, match.lastgroup or "", floor)
        position = stamps[-1].last
    return stamps


def _read(tokens: Tokens, match: re.Match[str]) -> Stamp | None:
    first, last = match.span()
    form = match.lastgroup
    if form == "relative":
        return (
            Stamp(first, last, ahead=tokens.value(first))
            if match[0] == "R"
            else _named(tokens, Stamp(first, last, ahead=0))
        )
    if form in ("full", "spaced", "pair") or match[0] == "H" or match[0][-1] == "S":
        return _numeric(tokens, first, last) if form != "pair" or _is_date_pair(tokens, first, last) else None
    if tokens.symbols[first - 1] == "$" and tokens.symbols[first] == "n":
        return None
    stamp = _named(tokens, Stamp(first, last))
    return None if stamp.day == 0 or not 0 < (stamp.month if stamp.month is not None else 1) < 13 else stamp


def _named(tokens: Tokens, stamp: Stamp) -> Stamp:
    """Fill `stamp` from tokens whose meaning is plain from their symbols."""
    symbols, words = tokens.symbols, tokens.words
    day = None
    for index in range(stamp.first, stamp.last):
        symbol, word = symbols[index], words[index]
        if symbols[index - 1] == "J" and index > stamp.first:
            stamp.year = tokens.value(index - 1) + (int(word) if symbol == "n" else 1)
        elif symbol == "Y":
            stamp.year = int(word)
        elif symbol == "n" and symbols[index + 1] == "m":
            stamp.month = int(word)
        elif symbol == "n" and day is None:
            stamp.day = day = int(word)
        elif symbol in "nk":
            stamp.year = _century(int(word))
        elif symbol == "W" or (symbol == "X" and stamp.month is not None):
            stamp.weekday = tokens.lexicon.weekdays[word]
        elif symbol in "MX":
            stamp.month = tokens.lexicon.months[word]
    stamp.has_year = stamp.year is not None
    return stamp


def _century(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _numeric(tokens: Tokens, first: int, last: int) -> Stamp | None:
    text = "".join(word if word[0].isdecimal() or word == "." else "/" for word in tokens.words[first:last])
    parts = [part for word in tokens.words[first:last] for part in _DIGITS.findall(word)]
    numbers = [int(part) for part in parts]
    stamp = Stamp(first, last, mark="." if "." in text else "/")
    if tokens.symbols[first - 1] == "$" or (tokens.touches(first) and tokens.words[first - 1] in ("v", "/", "=")):
        return None
    if _HOUSE_NUMBER(tokens.words[first]) and tokens.symbols[first - 1] not in "\nWf,:":
        return None
    if len(parts[0]) == 4:
        stamp.year, stamp.month, stamp.day = numbers[0], numbers[1], numbers[2] if len(numbers) > 2 else None
        valid = 0 < numbers[1] < 13 and (stamp.day is None or 0 < stamp.day < 32)
    else:
        stamp.day, stamp.month, stamp.unordered = numbers[0], numbers[1], True
        stamp.year = _century(numbers[2]) if len(numbers) > 2 else None
        stamp.short_year = len(parts) > 2 and len(parts[2]) == 2
        valid = 0 < min(numbers[:2]) < 13 and max(numbers[:2]) < 32 and not (stamp.short_year and 45 < numbers[2] < 70)
    stamp.has_year = stamp.year is not None
    return stamp if valid else None


def _is_date_pair(tokens: Tokens, first: int, last: int) -> bool:
    """Whether two numbers are a day and a month, rather than a time, a price, a score or a fraction."""
    symbols, word = tokens.symbols, tokens.words[first]
    if symbols[last] in "AU$" or symbols[first - 1] in "$tDG":
        return False
    weekday = _WEEKDAY_BEFORE.search(symbols, max(first - 5, 0), first) is not None
    alone = symbols[first - 1] in "\n~" and symbols[last] in "\n~"
    if symbols[first - 2 : first] == "F-" and tokens.words[first - 2][:4].isdigit():
        return True
    if symbols[first] == "S":
        padded = len(word) == 5 or word[0] == "0"
        return word != "24/7" and (
            weekday or alone or padded or bool(_PAIR_COMPANY.match(symbols, last))
            or (word not in ("1/2", "1/3", "1/4", "2/3", "3/4") and symbols[first - 1] in "\n~f-&:b(")
        )  # fmt: skip
    if symbols[first + 1] == "|" and last > first + 1:
        return tokens.words[first + 1] == "/"
    if symbols[last - 1] == ".":
        is_section_number = symbols[first - 1] == "\n" and symbols[last] == "w" and len(word) < 5
        return weekday or (tokens.lexicon.languages[0] != "en" and not is_section_number) or len(word) == 5
    if symbols[last : last + 3] in ("-PU", "-PA"):
        return False
    return weekday or (alone and len(word) == 5) or bool(_PAIR_COMPANY.match(symbols, last) and symbols[last] != "-")


def _with_neighbours(tokens: Tokens, stamp: Stamp, form: str, floor: int) -> list[Stamp]:
    """`stamp` with its weekday, and the other days of a range or list that share its month."""
    _add_weekday(tokens, stamp, floor)
    if form == "day_first" or (stamp.unordered and stamp.mark == "."):
        return [*reversed(list(_days_before(tokens, stamp, floor))), stamp]
    if form in ("month_first", "units", "year_first") or tokens.symbols[stamp.last - 1] == ")":
        group = [stamp, *_days_after(tokens, stamp, floor)]
        for member in group:
            if member.year is None and group[-1].year is not None:
                member.year, member.has_year = group[-1].year, True
        return group
    return [stamp]


def _add_weekday(tokens: Tokens, stamp: Stamp, floor: int) -> None:
    symbols = tokens.symbols
    if match := _WEEKDAY_BEFORE.search(symbols, max(stamp.first - 6, floor), stamp.first):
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
