"""Reading a response for a store: with its site's wrappers, and with the record that the store keeps of it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from functools import cache

from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.read import Reading, read
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.items import PageResult
from eventspider.page.document import Document
from eventspider.records import Json, PageRecord
from eventspider.site.wrappers.induce.voting import cast_votes
from eventspider.site.wrappers.wrapper import in_use


@dataclass(frozen=True, kw_only=True, slots=True)
class ReadTask:
    """All that a reading process is sent for one response."""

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
class Recorded:
    result: PageResult
    record: PageRecord
    """Of no use if the result says that the page was skipped."""
    document: Document | None
    """None for a feed."""


def read_for_store(task: ReadTask, checks: WrapperChecks | None = None) -> Recorded:
    """By default, all pages that a process reads share their `checks`."""
    response = RawResponse(task.body, task.url, task.fetched_at, task.content_type)
    reading = read(response, Context(task.options, in_use(task.wrappers or [], task.url), checks or _process_checks()))
    return Recorded(reading.result, _record(reading, task), reading.page.document if reading.page else None)


def _record(reading: Reading, task: ReadTask) -> PageRecord:
    page = reading.page
    record = PageRecord(
        url=task.url or "",
        fetched_at=task.fetched_at,
        site=task.site,
        crawl=task.crawl,
        kind=reading.result.kind,
        events=reading.result.events,
        is_closed=reading.is_closed,
        uids=reading.uids,
        translations=page.document.translations if page else [],
        wrapper=reading.wrapper,
    )
    if page and task.wrappers is not None:
        record.template = f"{page.template:x}"
        if by_models := reading.by_models if reading.wrapper else reading:
            votes = cast_votes(by_models, page)
            votes.misfits = reading.misfits
            record.votes = votes.to_json()
    return record


@cache
def _process_checks() -> WrapperChecks:
    return WrapperChecks()
