"""What every page is read for, whether or not it has events."""

from __future__ import annotations

from datetime import date
from functools import cached_property

from eventspider.page.created import Creation, find_creation
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.page.hints import Hints

RECENT_DAYS = 60
"""A page older than this takes the year of its dates from its creation."""
_STANDING_LIST = 5
"""A page with more days than this is kept up to date, so its creation says nothing about their year."""


class Facts:
    """The creation time is found among the dates, and may then settle their years. Raises `PageSkipped`."""

    def __init__(self, document: Document, hints: Hints, models: str | None = None) -> None:
        self._document, self._hints, self._models = document, hints, models
        self.headline = find_headline(document)
        self.mentions = self._first_mentions = find_dates(document, hints)
        self.year_anchor = self._year_anchor()
        """The creation day, if the page has days that take their year from it once it is old."""
        if self.year_anchor and (document.fetched_at.date() - self.year_anchor).days > RECENT_DAYS:
            self.mentions = find_dates(document, hints, self.year_anchor)

    @cached_property
    def creation(self) -> Creation:
        return find_creation(self._document, self._hints, self.headline, self._first_mentions, self._models)

    def _year_anchor(self) -> date | None:
        yearless = {mention.day for mention in self._first_mentions if mention.day and not mention.has_year}
        return self.creation.likely_day() if 0 < len(yearless) <= _STANDING_LIST else None
