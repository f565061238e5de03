"""The searches for dates that were made on a page, kept to tell what they would find on another day."""

from __future__ import annotations

from datetime import date, datetime
from zoneinfo import ZoneInfo

from eventspider.page.dates.finder import find_mentions
from eventspider.page.dates.mention import Mention
from eventspider.page.dates.written import WrittenDates
from eventspider.page.dates.written_day import WrittenDay
from eventspider.page.document import Document
from eventspider.page.hints import Hints


class DateSearch:
    def __init__(self, dates: WrittenDates, hints: Hints, created: date | None, fetched_at: datetime) -> None:
        self._dates, self._hints, self._created = dates, hints, created
        self.is_of_whole_page = dates.layout is not None
        fetched = self._local_day(fetched_at)
        days = dates.settled_days(hints.date_order, created, fetched)
        self._outcome = _outcome(days)
        self.mentions = find_mentions(dates, days, created, fetched)

    def is_steady(self, fetched_at: datetime) -> bool:
        """Whether the days would get the same months and years, had the page been fetched then."""
        days = self._dates.settled_days(self._hints.date_order, self._created, self._local_day(fetched_at))
        return _outcome(days) == self._outcome

    def _local_day(self, moment: datetime) -> date:
        zone = self._hints.timezone
        return (moment.astimezone(ZoneInfo(zone)) if zone else moment).date()


def _outcome(days: list[WrittenDay]) -> list[tuple[int | None, ...]]:
    return [(written.first, written.year, written.month, written.day) for written in days]


def search_dates(dates: WrittenDates, document: Document, hints: Hints, created: date | None) -> list[Mention]:
    search = DateSearch(dates, hints, created, document.fetched_at)
    searches_of(document).append(search)
    return search.mentions


def searches_of(document: Document) -> list[DateSearch]:
    return document.shared(_no_searches, None)


def _no_searches(document: Document, key: None) -> list[DateSearch]:
    return []
