"""dateparser reads the few spans that look like a whole date and that the grammar has no words for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from eventspider.page.dates.stamp import Stamp
from eventspider.page.dates.tokens import Tokens

_DAY_WORDS_YEAR = re.compile(r"n\.?w[.,]?(?:n[,w]?)?Y")
_MOST_SPANS = 60


def read_leftovers(tokens: Tokens, symbols: str, language: str) -> Iterator[Stamp]:
    """Days in `language` among `symbols`, in which the days already found are masked."""
    for match, _ in zip(_DAY_WORDS_YEAR.finditer(symbols), range(_MOST_SPANS), strict=False):
        first, last = match.span()
        day = _parse(tokens.text[slice(*tokens.span(first, last))], language)
        if day and (day.day, day.year) == (int(tokens.words[first]), int(tokens.words[last - 1])):
            yield Stamp(first, last, "day_first", day.day, day.month, day.year, has_year=True)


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
