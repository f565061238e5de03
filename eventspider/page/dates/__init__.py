"""Dates and times on a page."""

from __future__ import annotations

from datetime import date

from eventspider.page.dates.lexicon import languages_of, lexicon_for
from eventspider.page.dates.mention import Mention, Times, iso, schedule
from eventspider.page.dates.phrases import find_phrases
from eventspider.page.dates.tokens import Tokens, fold
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Span

__all__ = ["Mention", "Times", "find_dates", "iso", "read_dates", "schedule"]


def find_dates(document: Document, hints: Hints, created: date | None = None) -> list[Mention]:
    """Every date and time in the page's text, in order."""
    return _mentions(document.layout.text, document, hints, created)


def read_dates(texts: list[str], document: Document, hints: Hints, created: date | None = None) -> list[list[Mention]]:
    """The dates in each of a page's `texts`, with spans relative to that text."""
    return [_mentions(text, document, hints, created) for text in texts]


def _mentions(text: str, document: Document, hints: Hints, created: date | None) -> list[Mention]:
    import re

    folded = fold(text)
    tokens = Tokens(folded, lexicon_for(languages_of(folded, document.locale[0])))
    tokens.symbols = re.sub(r"(?<=[\n])([nMWXYo.,]{1,4})\n(?=[nMWXYo.,]{1,4}\n)", r"\1~", tokens.symbols)
    english = tokens.lexicon.languages[0] == "en"
    today = created or document.fetched_at.date()
    found = []
    month = None
    for phrase in find_phrases(tokens, english):
        days = []
        for stamp in (phrase.start, phrase.end):
            options = []
            if stamp and stamp.day is None:
                month = stamp.month
            elif stamp and stamp.day and (stamp.month or (month and stamp.weekday is not None)):
                d, m = stamp.day, stamp.month or month or 0
                if stamp.unordered and (m > 12 or (d < 13 and english and stamp.mark == "/")):
                    d, m = m, d
                for year in [stamp.year] if stamp.year else range(today.year - 5, today.year + 2):
                    try:
                        options.append(date(year, m, d))
                    except ValueError:
                        continue
                options.sort(key=lambda day: (stamp.weekday not in (None, day.weekday()), abs((day - today).days - 60)))
            days.append(options[0] if options else None)
        clock, start = phrase.clock, phrase.start
        if days[0] or clock:
            mention = Mention(span=Span(*tokens.span(phrase.first, phrase.last)), day=days[0])
            if days[0] and start:
                mention.end_day = days[1] if days[1] and days[1] > days[0] else None
                mention.has_year, mention.has_weekday = start.has_year, start.weekday is not None
                mention.numeric = bool(start.mark)
            if clock:
                mention.time, mention.end_time, mention.doors = clock.start, clock.end, clock.doors
                mention.more_times, mention.zone = clock.more, clock.zone
            found.append(mention)
    return found
