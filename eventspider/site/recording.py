"""From a response's body, be it a page or a feed, to its result and its record for the store."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from itertools import islice

from w3lib.encoding import html_to_unicode

from eventspider.extraction.options import Options
from eventspider.extraction.reader import read_html
from eventspider.extraction.sources.feed import read_feed
from eventspider.items import PageResult
from eventspider.limits import MAX_OCCURRENCES_PER_FEED, MAX_PAGE_BYTES
from eventspider.page.calendars import is_feed
from eventspider.page.document import Document
from eventspider.records import Json, PageRecord
from eventspider.recurrence.occurrences import spelled_out
from eventspider.site.wrappers import Outcome, WrapperReader


@dataclass(frozen=True, kw_only=True, slots=True)
class Task:
    body: bytes | str
    content_type: str | None = None
    url: str | None
    fetched_at: datetime
    options: Options
    site: str = ""
    crawl: str = ""
    wrappers: list[Json] | None = None
    """Those of the page's site; None when there is no store to learn them in."""


@dataclass(slots=True)
class Reading:
    result: PageResult
    record: PageRecord
    """Of no use if the result says that the page was skipped."""
    document: Document | None = None
    """None for a feed."""


def read(task: Task) -> Reading:
    record = PageRecord(url=task.url or "", fetched_at=task.fetched_at, site=task.site, crawl=task.crawl)
    if is_feed(task.body):
        feed = read_feed(task.body, task.url, task.fetched_at, task.options, task.content_type)
        reading = Reading(feed.result, replace(record, uids=feed.uids, is_closed=feed.is_closed))
    else:
        page = _read_page(task)
        record = replace(record, template=page.template, votes=page.votes, wrapper=page.wrapper)
        if page.document:
            record.translations, record.is_closed = page.document.translations, page.document.is_closed
        reading = Reading(page.result, record, page.document)
    reading.record.kind, reading.record.events = reading.result.kind, reading.result.events
    return reading


def without_exceptions(result: PageResult, today: date) -> PageResult:
    """The result with each series that has exceptions ahead spelt out as its occurrences."""
    if not any(event.exceptions for event in result.events):
        return result
    occurrences = (occurrence for event in result.events for occurrence in spelled_out(event, today))
    events = list(islice(occurrences, MAX_OCCURRENCES_PER_FEED + 1))
    if len(events) > MAX_OCCURRENCES_PER_FEED:
        return PageResult(skipped=f"the series have more than {MAX_OCCURRENCES_PER_FEED:,} dates")
    return replace(result, events=events, kind="multi" if len(events) > 1 else result.kind)


def _read_page(task: Task) -> Outcome:
    html = task.body
    if isinstance(html, bytes) and len(html) <= MAX_PAGE_BYTES:
        html = html_to_unicode(task.content_type, html)[1]
    if task.wrappers is None:
        reading = read_html(html, task.url, task.fetched_at, task.options)
        return Outcome(reading.result, reading.document)
    reader = _wrapper_reader()
    reader.use(task.site, task.wrappers)
    return reader.read_html(html, task.url, task.fetched_at, task.options, task.site)


@cache
def _wrapper_reader() -> WrapperReader:
    """One for each process, as it counts a wrapper's pages to know which to check."""
    return WrapperReader()
