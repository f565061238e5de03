"""Many saved pages read at once, on one core or several."""

from __future__ import annotations

import signal
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from eventspider.errors import EventspiderError
from eventspider.extraction.identity import assign_ids
from eventspider.extraction.options import Options
from eventspider.extraction.reader import read_html
from eventspider.items import PageResult
from eventspider.records import Json, PageRecord
from eventspider.sources import SourcePage

if TYPE_CHECKING:
    from concurrent.futures import Future

    from eventspider.extraction.wrappers import WrapperReader

_PAGES_PER_TASK = 8
_TASKS_PER_JOB = 16  # results come in order, so the other jobs need work for as long as one slow page takes


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Task:
    page: SourcePage
    options: Options
    wrappers: list[Json] | None
    """Those of the page's site; None when there is no store to learn them in."""
    name_file: bool
    """Whether a page without a URL has its file as its events' `source_url`."""


def read_all(tasks: Iterable[Task], jobs: int) -> Iterator[PageRecord | Skipped]:
    """A result for each task, in order. Only a few tasks a job are held at a time."""
    return map(read_one, tasks) if jobs == 1 else _in_parallel(iter(tasks), jobs)


def read_one(task: Task) -> PageRecord | Skipped:
    page = task.page
    record = PageRecord(
        url=page.address,
        fetched_at=page.fetched_at or datetime.now(UTC),
        complete=page.complete,
    )
    try:
        result = _read_by_models(task) if task.wrappers is None else _read_by_wrappers(task, task.wrappers, record)
    except EventspiderError:
        raise
    except Exception as error:  # one page must not cost the rest of an archive
        return Skipped(page.name, f"reading it failed with {error!r}")
    if result.skipped:
        return Skipped(page.name, result.skipped)
    record.kind, record.events = result.kind, result.events
    if task.name_file and not page.url:
        for event in record.events:
            event.source_url = record.url
        assign_ids(record.events)
    return record


def _read_by_models(task: Task) -> PageResult:
    return read_html(task.page.html, task.page.url, task.page.fetched_at, task.options).result


def _read_by_wrappers(task: Task, wrappers: list[Json], record: PageRecord) -> PageResult:
    reader = _wrapper_reader()
    reader.use(record.site, wrappers)
    outcome = reader.read_html(task.page.html, task.page.url, task.page.fetched_at, task.options, record.site)
    record.template, record.votes, record.wrapper = outcome.template, outcome.votes, outcome.wrapper
    return outcome.result


@cache
def _wrapper_reader() -> WrapperReader:
    """One for each process, as it counts a wrapper's pages to know which to check."""
    from eventspider.extraction.wrappers import WrapperReader

    return WrapperReader()


def _read_several(tasks: list[Task]) -> list[PageRecord | Skipped]:
    return [read_one(task) for task in tasks]


def _in_parallel(tasks: Iterator[Task], jobs: int) -> Iterator[PageRecord | Skipped]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    leave_interrupts_to_parent = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), signal.signal, leave_interrupts_to_parent)
    pending: deque[Future[list[PageRecord | Skipped]]] = deque()
    try:
        while several := list(islice(tasks, _PAGES_PER_TASK)):
            pending.append(pool.submit(_read_several, several))
            if len(pending) >= _TASKS_PER_JOB * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor:
        raise EventspiderError("a worker process was killed, perhaps for lack of memory: try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)
