"""Reading a site's stored copies again, so that a change to its wrappers takes effect without a crawl."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from eventspider.errors import EventspiderError
from eventspider.extraction.options import Options
from eventspider.limits import MAX_COPY_BYTES, PageSkipped
from eventspider.records import Json, PageCopy, PageRecord
from eventspider.site.recording import ReadTask, options_for, read_for_store
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage import Store
from eventspider.text.urls import url_shape

Reader = Callable[[ReadTask], PageRecord]
"""Raises `PageSkipped`."""


def read_record(task: ReadTask) -> PageRecord:
    """The `Reader` that works in this process. A `Worker` of it gives one with a time limit."""
    try:
        recorded = read_for_store(task)
    except EventspiderError:
        raise
    except Exception as error:  # one page must not keep the others from being read
        raise PageSkipped(f"reading failed: {error!r}") from error
    if recorded.result.skipped:
        raise PageSkipped(recorded.result.skipped)
    return recorded.record


def reread_site(
    store: Store,
    site: str,
    options: Options,
    changed: Sequence[Wrapper] | None = None,
    reader: Reader = read_record,
    given: PageCopy | None = None,
) -> int:
    """Read the site's copies with its wrappers, and store the results as corrections. Gives the number of pages.

    With `changed`, only the pages that these wrappers have read or are for.
    A `given` copy is read too, and stored unless its page has been read since. The caller consolidates.
    """
    wrappers = list(store.wrappers(site).values())
    urls = None if changed is None else [page.url for page in store.pages(site) if _is_affected(page, changed)]
    read_urls: set[str] = set()

    def corrections() -> Iterator[PageRecord]:
        stored = (copy for copy in store.copies(site, urls) if not _is_replaced(copy, given))
        for copy in chain([given] if given else [], stored):
            with suppress(PageSkipped):  # its stored reading stays
                record = read_copy(copy, wrappers, options, reader)
                record.copy = copy if copy is given and len(copy.compressed) <= MAX_COPY_BYTES else None
                read_urls.add(copy.url)
                yield record

    store.write(corrections())
    return len(read_urls)


def read_copy(copy: PageCopy, wrappers: list[Json], options: Options, reader: Reader = read_record) -> PageRecord:
    """The copy's reading, as a correction of the stored one. Raises `PageSkipped`."""
    task = ReadTask(
        body=copy.html,
        url=copy.url,
        fetched_at=copy.fetched_at,
        options=options_for(copy, options),
        site=copy.site,
        wrappers=wrappers,
        keeps_copy=False,
    )
    record = reader(task)
    record.is_correction = True
    return record


def _is_replaced(copy: PageCopy, given: PageCopy | None) -> bool:
    return given is not None and copy.url == given.url and copy.fetched_at <= given.fetched_at


def _is_affected(page: PageRecord, wrappers: Sequence[Wrapper]) -> bool:
    shape, template = url_shape(page.url), int(page.template or "0", 16)
    return any(one.id == page.wrapper or one.is_own(page.url) or one.covers(shape, template) for one in wrappers)
