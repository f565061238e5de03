"""Finding an example's values on its page, however the user typed them."""

from __future__ import annotations

import datetime as dt
from functools import cache

import numpy as np

from eventspider.page.dates import Mention
from eventspider.page.layout import Layout, Span
from eventspider.text.normalize import letters

_MOST_OCCURRENCES = 200
_SUGGESTIONS = 3
_LONGEST_SUGGESTION = 200


class PageSearch:
    """Compares only letters and digits, without case or accents."""

    def __init__(self, layout: Layout, mentions: list[Mention]) -> None:
        self._layout, self._mentions = layout, mentions
        folded = list(map(cache(letters), layout.text))
        self._letters = "".join(folded)
        self.find, self.days = cache(self._find), cache(self._days)
        self._offsets = np.repeat(np.arange(len(folded)), list(map(len, folded)))

    def _find(self, text: str) -> list[Span]:
        """Where the page shows `text` as whole words."""
        wanted, at = letters(text), -1
        spans: list[Span] = []
        while wanted and len(spans) < _MOST_OCCURRENCES and (at := self._letters.find(wanted, at + 1)) >= 0:
            spans.append(Span(int(self._offsets[at]), int(self._offsets[at + len(wanted) - 1]) + 1))
        return [self._with_marks(span, text) for span in spans if self._is_whole(span)]

    def _days(self, day: dt.date) -> list[int]:
        """The indexes of the mentions of `day`, or else of those that may mean it."""
        exact = [index for index, mention in enumerate(self._mentions) if mention.day == day]
        return exact or [index for index, mention in enumerate(self._mentions) if _may_mean(mention, day)]

    def times(self, time: dt.time) -> list[int]:
        return [index for index, one in enumerate(self._mentions) if time in (one.time, one.doors, *one.more_times)]

    def nearest_texts(self, text: str) -> list[str]:
        from rapidfuzz import fuzz, process  # only an error needs it

        lines = {*self._layout.text.split("\n"), *(block.text for block in self._layout.blocks)}
        choices = sorted(line for line in lines if len(line) <= _LONGEST_SUGGESTION)
        found = process.extract(text, choices, scorer=fuzz.ratio, processor=letters, limit=_SUGGESTIONS)
        return [repr(line) for line, _, _ in found]

    def nearest_days(self, day: dt.date) -> list[str]:
        written = {one.day: self._layout.read(one.span) for one in reversed(self._mentions) if one.day}
        nearest = sorted(written, key=lambda other: abs(other - day))[:_SUGGESTIONS]
        return [f"{other} ({written[other]!r})" for other in nearest]

    def nearest_times(self, time: dt.time) -> list[str]:
        times = {one.time for one in self._mentions if one.time is not None}
        wanted = dt.datetime.combine(dt.date.min, time)
        nearest = sorted(times, key=lambda other: abs(dt.datetime.combine(dt.date.min, other) - wanted))
        return [f"{other:%H:%M}" for other in nearest[:_SUGGESTIONS]]

    def _is_whole(self, span: Span) -> bool:
        text = self._layout.text
        beside = text[max(span.start - 1, 0) : span.start] + text[span.end : span.end + 1]
        return not any(character.isascii() and character.isalnum() for character in beside)

    def _with_marks(self, span: Span, text: str) -> Span:
        """The span with the quotes and brackets that `text` starts and ends with."""
        start, end = span
        page = self._layout.text
        marks = [index for index, character in enumerate(text) if character.isalnum()] or [0]
        for _ in text[: marks[0]]:
            start -= start > 0 and not page[start - 1].isalnum() and not page[start - 1].isspace()
        for _ in text[marks[-1] + 1 :]:
            end += end < len(page) and not page[end].isalnum() and not page[end].isspace()
        return Span(start, end)


def _may_mean(mention: Mention, day: dt.date) -> bool:
    read = mention.day
    if read and mention.end_day and read < day <= mention.end_day:
        return True
    if read is None or (mention.has_year and read.year != day.year):
        return False
    is_swapped = mention.numeric and (read.day, read.month) == (day.month, day.day)
    return is_swapped or (read.month, read.day) == (day.month, day.day)
