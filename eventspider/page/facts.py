"""What every page is read for, whether or not it has events."""

from __future__ import annotations

from typing import NamedTuple

from eventspider.page.created import Creation, find_creation
from eventspider.page.dates import Mention, find_dates
from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.page.hints import Hints

_RECENT_DAYS = 60
_STANDING_LIST = 5
"""A page with more days than this is kept up to date, so its creation says nothing about their year."""


class Facts(NamedTuple):
    headline: str | None
    creation: Creation
    mentions: list[Mention]


def read_facts(document: Document, hints: Hints, models: str | None = None) -> Facts:
    """The creation time is found among the dates, and may then settle their years."""
    headline, mentions = find_headline(document), find_dates(document, hints)
    creation = find_creation(document, hints, headline, mentions, models)
    if created := creation.likely_day():
        yearless = {mention.day for mention in mentions if mention.day and not mention.has_year}
        if 0 < len(yearless) <= _STANDING_LIST and (document.fetched_at.date() - created).days > _RECENT_DAYS:
            mentions = find_dates(document, hints, created)
    return Facts(headline, creation, mentions)
