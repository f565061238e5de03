"""Reading a site's stored copies again, so that a new example or wrapper takes effect without a crawl."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain

from eventspider.errors import EventspiderError
from eventspider.extraction.options import Options
from eventspider.limits import MAX_COPY_BYTES, PageSkipped
from eventspider.records import Json, PageCopy, PageRecord
from eventspider.site.drafts import Draft
from eventspider.site.examples import Example
from eventspider.site.recording import ReadTask, options_for, parse_copy, read_for_store
from eventspider.site.wrappers.wrapper import Wrapper, in_use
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
    urls = None if changed is None else affected_urls(store, site, changed)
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


def taught_wrappers(store: Store) -> dict[str, Wrapper]:
    """The wrappers of all examples, by id."""
    sites = {example.site for example in store.examples()}
    return {one.id: one for site in sites for one in in_use(store.wrappers(site).values()) if one.author}


def reread_newly_taught(store: Store, before: Mapping[str, Wrapper], sites: Container[str], options: Options) -> None:
    """For the end of a crawl of these sites, which may have missed the examples that were saved or removed meanwhile.

    `before` is what `taught_wrappers` gave when it began. The caller consolidates.
    """
    now = taught_wrappers(store)
    changed = defaultdict(list)
    for wrapper in chain(before.values(), now.values()):
        if wrapper.site in sites and before.get(wrapper.id) != now.get(wrapper.id):
            changed[wrapper.site].append(wrapper)
    for site, wrappers in changed.items():
        reread_site(store, site, options, wrappers)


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


def affected_urls(store: Store, site: str, changed: Sequence[Wrapper]) -> list[str]:
    """The site's pages that these wrappers have read or are for."""
    return [page.url for page in store.pages(site) if _is_affected(page, changed)]


def start_draft(store: Store, copy: PageCopy, options: Options) -> Draft:
    """From the user's stored example for the page, if there is one. Raises `PageSkipped`."""
    blank = Example(url=copy.url, site=copy.site)
    example = next((one for one in store.examples(copy.site) if one.id == blank.id), blank)
    return Draft(parse_copy(copy, options), example, in_use(store.wrappers(copy.site).values(), copy.url))


def changed_wrappers(store: Store, wrapper: Wrapper) -> list[Wrapper]:
    """A new wrapper, and then the one that it would replace, if any."""
    return [wrapper, *(one for one in in_use(store.wrappers(wrapper.site).values()) if one.id == wrapper.id)]


def save_draft(store: Store, draft: Draft, copy: PageCopy, options: Options) -> int:
    """Keep a changed draft's example, and correct the events. Gives the number of pages that were read again."""
    example, wrapper, _ = draft.preview
    assert wrapper
    changed = changed_wrappers(store, wrapper)
    is_from_this_copy = len(changed) == 1 or wrapper.confirmed == copy.fetched_at.timestamp()
    store.put_example(example, wrapper, copy if is_from_this_copy else store.example_copy(example.id))
    pages = reread_site(store, example.site, options, changed, given=copy)
    store.consolidate()
    return pages


def undo_example(store: Store, example: Example, wrapper: Wrapper, options: Options) -> int:
    """Delete an example. Gives the number of pages that were read again. The caller consolidates."""
    copy = store.example_copy(example.id)
    store.drop_example(example.id)
    return reread_site(store, example.site, options, [wrapper], given=copy)


def _is_replaced(copy: PageCopy, given: PageCopy | None) -> bool:
    return given is not None and copy.url == given.url and copy.fetched_at <= given.fetched_at


def _is_affected(page: PageRecord, wrappers: Sequence[Wrapper]) -> bool:
    shape, template = url_shape(page.url), int(page.template or "0", 16)
    return any(one.id == page.wrapper or one.is_own(page.url) or one.covers(shape, template) for one in wrappers)
