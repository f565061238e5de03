"""A response's events and links. This part runs in the reading process."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from eventspider.crawling.browser.detection import waits_for_scripts
from eventspider.crawling.frontier.anchors import Anchor, find_anchors
from eventspider.crawling.sources.buttons import (
    MoreButton,
    find_more_button,
    fragment_in,
    is_fragment,
    loads_on_scroll,
    with_rows,
)
from eventspider.crawling.sources.discovery import find_sources
from eventspider.crawling.sources.paging import Paging, paging_of
from eventspider.crawling.sources.source import Source
from eventspider.extraction.sources.wrapper import SiteWrapper, WrapperChecks
from eventspider.items import PageResult
from eventspider.page.bodies import format_of, load_json
from eventspider.page.document import Document
from eventspider.page.home import Home, home_of
from eventspider.records import Json, PageRecord
from eventspider.site.recording import ReadTask, read_for_store

_MAX_TITLE_LENGTH = 300


class FetchedData(NamedTuple):
    """A response that a page's script got in the browser."""

    url: str
    body: bytes
    is_plain: bool
    """Whether it answered a GET without credentials."""


@dataclass(slots=True)
class ParsedResponse:
    result: PageResult
    record: PageRecord | None = None
    """None if the response was skipped."""
    is_page: bool = False
    """False for a feed."""
    head_title: str = ""
    anchors: list[Anchor] = field(default_factory=list)
    waits_for_scripts: bool = False
    """Whether it lacks events, and looks as if scripts would fill it."""
    is_announced: bool = False
    """Whether the spider middleware has passed it on."""
    titles: dict[str, str] = field(default_factory=dict)
    """By wrapper id, the titles that are to be checked for repeats."""
    repeated: dict[str, str] = field(default_factory=dict)
    """Those of them that were known to be repeats when it was read."""
    expires: datetime | None = None
    packed: str = ""
    """Until when later crawls may use it, and the form in which it is saved for them."""
    prediction: Json | None = None
    """What the models made of it, for a later crawl that has other wrappers."""

    # The rest is only for the events spider.

    sources: list[Source] = field(default_factory=list)
    home: Home | None = None
    """What the page says of its site, if it leads to any data."""
    more_button: MoreButton | None = None
    can_load_more: bool = False
    """Whether it is a list with such a button, or one that may grow as it is scrolled."""
    next_page: str | None = None
    """The whole page that its button leads to."""
    is_json: bool = False
    paging: Paging = field(default_factory=Paging)
    fragment: str = ""
    """The HTML, if it is only a part of a page, such as the rows that a button loads."""
    fetched: list[tuple[str | None, ParsedResponse]] = field(default_factory=list)
    """Those of its scripts' responses that have events, each with its URL if a plain GET gave it."""
    attached: list[ParsedResponse] = field(default_factory=list)
    """The sources that were read with it, whose events are yielded with its own."""


class _ToldChecks(WrapperChecks):
    """A process sees only some of a crawl's pages, so it leaves the counting to the crawl's own."""

    def __init__(self, repeated: Mapping[str, str]) -> None:
        self._repeated = repeated
        self.titles: dict[str, str] = {}

    def repeats_title(self, wrapper: SiteWrapper, title: str, url: str | None) -> bool:
        self.titles[wrapper.id] = title
        return self._repeated.get(wrapper.id) == title


def parse_response(task: ReadTask) -> ParsedResponse:
    if task.fragments:
        task = replace(task, body=with_rows(str(task.body), task.fragments))
    checks = _ToldChecks(task.repeated)
    reading = read_for_store(task, checks)
    parsed = ParsedResponse(reading.result, None if reading.result.skipped else reading.record)
    parsed.titles, parsed.repeated = checks.titles, dict(task.repeated)
    parsed.expires, parsed.prediction = reading.expires, reading.prediction
    if document := reading.document:
        parsed.is_page = True
        parsed.head_title = document.head_title[:_MAX_TITLE_LENGTH]
        parsed.anchors = list(dict.fromkeys(find_anchors(document)))
        parsed.waits_for_scripts = reading.lacks_events and waits_for_scripts(document)
        if task.role == "data":
            _note_fragment(parsed, document)
        elif task.role:
            _find_data(parsed, document, task)
    elif task.role and parsed.record and format_of(task.body) == "json":
        return _with_paging(parsed, task)
    return parsed


def _find_data(parsed: ParsedResponse, document: Document, task: ReadTask) -> None:
    is_own_page = parsed.result.kind == "single" and task.role != "start"
    parsed.sources = find_sources(document, parsed.anchors, is_start=task.role == "start", is_own_page=is_own_page)
    if parsed.result.kind == "multi":
        has_next_page = any(anchor.label == "next" for anchor in parsed.anchors)
        parsed.more_button = find_more_button(document)
        parsed.can_load_more = bool(parsed.more_button) or (not has_next_page and loads_on_scroll(document))
    if parsed.sources or parsed.more_button or task.is_rendered:
        parsed.home = home_of(document, task.options.hints)


def _note_fragment(parsed: ParsedResponse, document: Document) -> None:
    if is_fragment(document.html):
        button = find_more_button(document)
        parsed.fragment, parsed.paging = document.html, Paging(next_url=button.url if button else None)


def _with_paging(parsed: ParsedResponse, task: ReadTask) -> ParsedResponse:
    """JSON without events may wrap the rows that a button loads."""
    value = load_json(task.body, task.content_type)
    parsed.is_json, parsed.paging = True, paging_of(value)
    if task.role != "data" or parsed.result.events or not (fragment := fragment_in(value)):
        return parsed
    rows = parse_response(replace(task, body=fragment))
    if not rows.result.events:
        return parsed
    rows.paging = rows.paging if rows.paging.next_url else parsed.paging
    return rows
