"""The searches for dates that were made on a page, kept to tell what they would find on another day."""

from __future__ import annotations

from copy import copy
from datetime import date, datetime
from typing import NamedTuple

from eventspider.page.dates.finder import find_mentions
from eventspider.page.dates.mention import Mention
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Layout


class DateSearch(NamedTuple):
    text: str
    layout: Layout | None
    """None unless the text is the whole page's."""
    hints: Hints
    created: date | None
    mentions: list[Mention]

    def repeated(self, document: Document, fetched_at: datetime) -> list[Mention]:
        """The mentions, had the page been fetched then."""
        later = copy(document)
        later.fetched_at = fetched_at
        return find_mentions(self.text, self.layout, later, self.hints, self.created)


def search_dates(
    text: str, layout: Layout | None, document: Document, hints: Hints, created: date | None
) -> list[Mention]:
    mentions = find_mentions(text, layout, document, hints, created)
    searches_of(document).append(DateSearch(text, layout, hints, created, mentions))
    return mentions


def searches_of(document: Document) -> list[DateSearch]:
    return document.shared(_no_searches, None)


def _no_searches(document: Document, key: None) -> list[DateSearch]:
    return []
