"""dateparser reads the few spans that look like a whole date and that the grammar has no words for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import islice

from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.written_day import WrittenDay

_DAY_WORDS_YEAR = re.compile(r"n\.?w[.,]?(?:n[,w]?)?Y")
_MOST_SPANS = 60


def read_leftovers(tokens: DateTokens, symbols: str, language: str) -> Iterator[WrittenDay]:
    """Days in `language` among `symbols`, in which the days already found are masked."""
    for match in islice(_DAY_WORDS_YEAR.finditer(symbols), _MOST_SPANS):
        first, last = match.span()
        day = _parse(tokens.text[slice(*tokens.span(first, last))], language)
        if day and (day.day, day.year) == (int(tokens.words[first]), int(tokens.words[last - 1])):
            yield WrittenDay(first, last, "day_first", day.day, day.month, day.year, has_year=True)


@lru_cache(maxsize=4096)
def _parse(text: str, language: str) -> date | None:
    import dateparser

    try:
        moment = dateparser.parse(
            text, languages=[language], settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        )
    except ValueError:  # a language that it does not know
        return None
    return moment.date() if moment else None
