"""Many saved pages read at once, on one core or several."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from queue import SimpleQueue

from eventspider.extraction.identity import assign_ids
from eventspider.extraction.options import Options
from eventspider.extraction.series import without_exceptions
from eventspider.items import PageResult
from eventspider.limits import PageSkipped
from eventspider.records import Json, PageRecord, crawl_id
from eventspider.saved import SourcePage
from eventspider.text.urls import site_of
from eventspider.worker import Worker

_PAGES_PER_JOB = 128  # results come in order, so the other jobs need work for as long as one slow page takes


@dataclass(frozen=True, slots=True)
class Job:
    page: SourcePage
    options: Options
    wrappers: list[Json] | None
    """Those of the page's site; None when there is no store to learn them in."""
    name_file: bool
    """Whether a page without a URL has its file as its events' `source_url`."""
    started_ns: int
    """When the command began. Its pages of one day count as one crawl."""


@dataclass(frozen=True, slots=True)
class Done:
    name: str
    result: PageResult
    """As it is printed."""
    record: PageRecord | None
    """None if the page was skipped."""


def read_all(jobs: Iterable[Job], processes: int, seconds: float) -> Iterator[Done]:
    """A result for each job, in order. Only a few jobs a process are held at a time, and each may take `seconds`."""
    idle: SimpleQueue[Worker[Job, Done]] = SimpleQueue()

    def run(job: Job) -> Done:
        worker = idle.get()
        try:
            return worker.call(job)
        except PageSkipped as reason:
            return Done(job.page.name, PageResult(skipped=str(reason)), None)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(processes))
        for _ in range(processes):
            worker = Worker(read_one, seconds)
            stack.callback(worker.close)
            idle.put(worker)
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        ahead = _PAGES_PER_JOB * processes if processes > 1 else 1
        pending: deque[Future[Done]] = deque()
        for job in jobs:
            pending.append(threads.submit(run, job))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def read_one(job: Job) -> Done:
    from eventspider.site.recording import ReadTask, read_for_store  # only the workers need the models' code

    page = job.page
    fetched_at = page.fetched_at or datetime.now(UTC)
    crawl = crawl_id(fetched_at.astimezone(UTC).date(), job.started_ns)
    if page.is_gone:
        return Done(
            page.name, PageResult(), PageRecord(url=page.address, fetched_at=fetched_at, crawl=crawl, is_gone=True)
        )
    task = ReadTask(
        body=page.body,
        content_type=page.content_type,
        url=page.url,
        fetched_at=fetched_at,
        options=job.options,
        site=site_of(page.url),
        crawl=crawl,
        wrappers=job.wrappers,
    )
    reading = read_for_store(task)
    record = reading.record
    record.url, record.complete = page.address, page.complete
    if job.name_file and not page.url:
        _credit_to_file(record)
    result = without_exceptions(reading.result, fetched_at.date())
    return Done(page.name, result, None if result.skipped else record)


def _credit_to_file(record: PageRecord) -> None:
    uids = [record.uids.get(event.id) for event in record.events]
    for event in record.events:
        event.source_url = record.url
    record.uids = assign_ids(record.events, uids)
