"""Days written in numbers alone, and how to tell them from versions, prices, fractions and house numbers."""

from __future__ import annotations

import re

from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.written_day import WrittenDay, full_year

WEEKDAY_BEFORE = re.compile(r"[WX]\.?[,|:-]?~?f?\.?\Z")
_DATE_CONTEXT_FOLLOWS = re.compile(
    r"""[,|t:-]?(?:C|[nP][AU]|[nC]-[nC]A)  # a time
    | [-&][SF]                             # another day
    | \([WXmd] | [,~]?W | [md][\n|]        # a weekday
    """,
    re.VERBOSE,
).match
_HOUSE_NUMBER = re.compile(r"[1-9]-\d\d?-\d\d|\d\d-\d-\d\d").fullmatch
_BARE_NUMBER = re.compile(r"(?<=\n)[Px](?=\n)")
_MEASUREMENT = re.compile(r"\d{1,3}\.\d?[1-46-9]").fullmatch
"""A decimal number that is no usual time of day."""
_MOST_YEARS_AHEAD = 3
_DIGITS = re.compile(r"\d+")
_FRACTIONS = frozenset({"1/2", "1/3", "1/4", "2/3", "3/4"})
_UNLIKELY_YEARS = range(46, 70)


def read_numeric(tokens: DateTokens, first: int, last: int) -> WrittenDay | None:
    """The day in tokens `first` up to `last`, unless the numbers cannot be one."""
    if _is_version_or_address(tokens, first):
        return None
    text = " ".join(tokens.words[first:last])
    parts = _DIGITS.findall(text)
    one, two, *rest = map(int, parts)
    three = rest[0] if rest else None
    written = WrittenDay(first, last, separator="." if "." in text else "/")
    if len(parts[0]) == 4:
        written.year, written.month, written.day = one, two, three
        is_valid = 1 <= two <= 12 and (three is None or 1 <= three <= 31)
    else:
        written.day, written.month, written.unordered = one, two, True
        written.year = None if three is None else full_year(three)
        written.short_year = three is not None and three < 100
        is_valid = 1 <= min(one, two) <= 12 and max(one, two) <= 31 and three not in _UNLIKELY_YEARS
    written.has_year = written.year is not None
    return written if is_valid else None


def _is_version_or_address(tokens: DateTokens, first: int) -> bool:
    before = tokens.symbols[first - 1]
    is_glued = tokens.touches(first) and tokens.words[first - 1] in tokens.lexicon.numbering_glued
    is_version = tokens.words[first - 1] in tokens.lexicon.numbering
    return is_version or is_glued or bool(_HOUSE_NUMBER(tokens.words[first]) and before not in "\nWf,:")


def without_measurements(days: list[WrittenDay], tokens: DateTokens, this_year: int) -> list[WrittenDay]:
    """`days` without the numbers in a table of results or prices that happen to look like days, as 21.08 does."""
    symbols, words = tokens.symbols, tokens.words
    bare = {written.first for written in days if symbols[written.first - 1 : written.last + 1] == "\nP\n"}
    cells = [match.start() for match in _BARE_NUMBER.finditer(symbols) if match.start() not in bare] if bare else []
    others = sum(bool(_MEASUREMENT(words[index])) for index in cells)
    unlikely = bare if others >= len(bare) else set()
    return [written for written in days if written.first not in unlikely and not _is_far_ahead(written, this_year)]


def _is_far_ahead(written: WrittenDay, this_year: int) -> bool:
    """As the running time 14.02.31 would be."""
    is_bare = written.short_year and written.separator == "." and written.weekday is None
    return is_bare and (written.year or 0) > this_year + _MOST_YEARS_AHEAD


def is_day_and_month(tokens: DateTokens, first: int, last: int) -> bool:
    """Whether two numbers without a year are a day, rather than a time, a price, a score or a fraction."""
    symbols, word = tokens.symbols, tokens.words[first]
    before, after = symbols[first - 1], symbols[last]
    is_time = (
        after in "AU"
        or before in "tDG"
        or tokens.words[first - 1] in tokens.lexicon.before_hour
        or symbols[last : last + 3] in ("-PU", "-PA")
    )
    if is_time or word == "24/7" or tokens.is_amount(first, last):
        return False
    if symbols[first:last] == "n|n":  # 3 / 6
        return tokens.words[first + 1] == "/"
    ends_a_range = symbols[first - 2 : first] == "F-" and tokens.words[first - 2][:4].isdigit()
    if ends_a_range or WEEKDAY_BEFORE.search(symbols, max(first - 5, 0), first):
        return True
    is_alone = before in "\n~" and after in "\n~"
    is_padded = len(word) == len("03/06")
    has_context = bool(_DATE_CONTEXT_FOLLOWS(symbols, last))
    if symbols[first] == "S":  # 3/6
        is_introduced = before in "\n~f-&:b(A" and word not in _FRACTIONS
        closes_line = after == "\n" and int(word.partition("/")[2]) > 12
        return is_alone or is_padded or word[0] == "0" or is_introduced or closes_line or has_context
    if symbols[last - 1] == ".":  # 6.3.
        is_section_number = before == "\n" and after == "w"
        is_in_range = symbols[last : last + 3] == "-P." or symbols[first - 3 : first] == "P.-"
        return is_padded or is_in_range or (tokens.lexicon.languages[0] != "en" and not is_section_number)
    return (is_alone and is_padded) or (has_context and after != "-")  # 6.3
