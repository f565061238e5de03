"""Reading a response for a store: with its site's wrappers, and with the record that the store keeps of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import cache

from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import DEFAULT_MIN_CONFIDENCE, Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import Reading, read, states_events
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.items import PageResult
from eventspider.limits import MAX_COPY_BYTES
from eventspider.page.bodies import format_of
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.home import Home
from eventspider.records import Json, PageCopy, PageRecord
from eventspider.site.expiry import expiry_of
from eventspider.site.place_origins import place_origins
from eventspider.site.wrappers.induce.voting import cast_votes
from eventspider.site.wrappers.wrapper import Wrapper, in_use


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
    keeps_copy: bool = True
    """Whether the record should have a copy of the page, if there is a store and the page could hold events."""
    home: Home | None = None
    """For a feed, what the page that led to it says of its site."""
    role: str = ""
    """Why the events spider fetched it; empty if nothing is followed from it."""
    is_rendered: bool = False
    fragments: Sequence[str] = ()
    """The HTML that the page's "Load more" button gave."""
    repeated: Mapping[str, str] = field(default_factory=dict)
    """By wrapper id, a title that it has given too many of the crawl's pages in a row."""
    may_be_saved: bool = False
    """Whether later crawls could use the reading, so that its expiry and prediction are needed."""
    saved_prediction: Json | None = None
    """As in `Context`."""


@dataclass(slots=True)
class Recorded:
    result: PageResult
    record: PageRecord
    """Of no use if the result says that the page was skipped."""
    document: Document | None
    """None for a feed."""
    lacks_events: bool
    """Whether it has none, or only those of an empty list page's markup, which may leave some out."""
    expires: datetime | None
    """Until when the same body would be read the same; None if that is not known."""
    prediction: Json | None
    """For a later task's `saved_prediction`."""


def read_for_store(task: ReadTask, checks: WrapperChecks | None = None) -> Recorded:
    """By default, all pages that a process reads share their `checks`."""
    response = RawResponse(task.body, task.url, task.fetched_at, task.content_type)
    wrappers = in_use(task.wrappers or [], task.url)
    context = Context(task.options, wrappers, checks or _process_checks(), task.home or Home(), task.saved_prediction)
    reading = read(response, context)
    expires = _expiry(reading, wrappers, task) if task.may_be_saved else None  # first, as voting seeks more dates
    record, page = _record(reading, task), reading.page
    wants_copy = task.keeps_copy and task.url and task.wrappers is not None
    if page and task.wrappers is not None:
        given = {pin.event.place for wrapper in wrappers if wrapper.id == reading.wrapper for pin in wrapper.pins}
        record.place_origins = place_origins(reading, given)
    if page and wants_copy and _could_hold_events(reading, page, wrappers):
        copy = _copy_of(page, record.site)
        record.copy = copy if len(copy.compressed) <= MAX_COPY_BYTES else None
    lacks_events = all(event.support.page_is_empty and not event.support.is_headline for event in reading.resolved)
    prediction = page.packed_prediction() if page and task.may_be_saved else None
    return Recorded(reading.result, record, page.document if page else None, lacks_events, expires, prediction)


def _expiry(reading: Reading, wrappers: Sequence[Wrapper], task: ReadTask) -> datetime | None:
    """JSON, XML and RSS have none: the day may decide which of their records are events."""
    if reading.result.skipped or not (reading.page or format_of(task.body) == "ics"):
        return None
    return expiry_of(reading, wrappers, task.fetched_at, task.options.hints)


def _copy_of(page: ParsedPage, site: str) -> PageCopy:
    document = page.document
    return PageCopy(
        url=document.url or "",
        site=site,
        fetched_at=document.fetched_at,
        compressed=PageCopy.compress(document.html),
        hints=_given(page.hints),
        min_confidence=page.options.min_confidence,
    )


def options_for(copy: PageCopy, options: Options) -> Options:
    """The options that the copy was read with, except where `options` departs from the defaults."""
    if options.min_confidence == DEFAULT_MIN_CONFIDENCE and copy.min_confidence is not None:
        options = replace(options, min_confidence=copy.min_confidence)
    return replace(options, hints=Hints(**copy.hints | _given(options.hints)))


def with_options(copy: PageCopy, options: Options) -> PageCopy:
    """The copy, to be read from now on with `options_for` these options."""
    options = options_for(copy, options)
    return replace(copy, hints=_given(options.hints), min_confidence=options.min_confidence)


def parse_copy(copy: PageCopy, options: Options) -> ParsedPage:
    """Raises `PageSkipped`."""
    return ParsedPage(Document(copy.html, copy.url, copy.fetched_at), options_for(copy, options))


def _given(hints: Hints) -> Json:
    return {name: value for name, value in asdict(hints).items() if value}


def _could_hold_events(reading: Reading, page: ParsedPage, wrappers: Sequence[Wrapper]) -> bool:
    """The dates come last: the models have found them already, but a wrapper may have done without."""
    if (
        reading.result.events
        or reading.wrapper
        or states_events(page)
        or any(wrapper.is_for(page) for wrapper in wrappers)
    ):
        return True
    return any(mention.day for mention in page.facts.mentions)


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
