"""Dates and times on a page."""

from __future__ import annotations

from bisect import bisect_right
from datetime import date
from itertools import accumulate

from eventspider.page.dates.mention import Mention
from eventspider.page.dates.searches import search_dates
from eventspider.page.dates.written import WrittenDates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Span

__all__ = ["Mention", "find_dates", "read_dates"]

_BETWEEN_TEXTS = "\n\n"


def find_dates(document: Document, hints: Hints, created: date | None = None) -> list[Mention]:
    """Every date and time in the page's text, in order. `created` is the day that the page was written."""
    return search_dates(document.shared(_whole_page, None), document, hints, created)


def _whole_page(document: Document, key: None) -> WrittenDates:
    return WrittenDates(document.layout.text, document.layout, document)


def read_dates(texts: list[str], document: Document, hints: Hints, created: date | None = None) -> list[list[Mention]]:
    """The mentions in each of `texts`, which come from the page in that order. Spans count from each text's start."""
    starts = list(accumulate((len(text) + len(_BETWEEN_TEXTS) for text in texts), initial=0))
    found: list[list[Mention]] = [[] for _ in texts]
    dates = WrittenDates(_BETWEEN_TEXTS.join(texts), None, document)
    for mention in search_dates(dates, document, hints, created):
        index = bisect_right(starts, mention.span.start) - 1
        mention.span = Span(mention.span.start - starts[index], mention.span.end - starts[index])
        found[index].append(mention)
    return found
