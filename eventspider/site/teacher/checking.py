"""Checking a teacher's events against the page, so that nothing counts that the page does not show."""

from __future__ import annotations

import datetime as dt

from eventspider.extraction.parsed import ParsedPage
from eventspider.page.dates import Mention
from eventspider.site.examples import ExampleEvent
from eventspider.site.teaching.search import PageSearch
from eventspider.text.normalize import letters

_FEWEST_LETTERS = 2
_MOST_CHARACTERS = 300
_FURTHEST_AHEAD = dt.timedelta(days=366)
"""How far after the page was fetched a teacher may put a date whose year is not written."""


class AnswerChecker:
    def __init__(self, page: ParsedPage) -> None:
        self._page = page
        self._search = PageSearch(page.document.layout, page.facts.mentions)

    def checked(self, event: ExampleEvent) -> ExampleEvent | None:
        """The event in the page's own spelling, without a time or place that the page lacks.

        None if the page lacks its title or its day.
        """
        title = self._as_shown(event.title)
        mentions = (self._page.facts.mentions[index] for index in self._search.days(event.day))
        if title is None or not any(self._agrees(mention, event.day) for mention in mentions):
            return None
        time = event.time if event.time is not None and self._search.times(event.time) else None
        return ExampleEvent(title, event.day, time, self._as_shown(event.place or ""))

    def _as_shown(self, text: str) -> str | None:
        if len(text) > _MOST_CHARACTERS or len(letters(text)) < _FEWEST_LETTERS:
            return None
        spellings = [self._page.document.layout.read(span) for span in self._search.find(text)]
        return text if text in spellings else next(iter(spellings), None)

    def _agrees(self, mention: Mention, day: dt.date) -> bool:
        """A teacher may settle only what the page leaves open: a missing year, or the order of day and month."""
        read = mention.day
        if read is None or read == day:
            return read == day
        if (read.month, read.day) != (day.month, day.day) and not mention.ambiguous:
            return False
        if mention.has_weekday and not mention.weekday_conflict and read.weekday() != day.weekday():
            return False
        return mention.has_year or day - self._page.document.fetched_at.date() <= _FURTHEST_AHEAD
