"""The one way from a response to its events."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Literal

from w3lib.encoding import html_to_unicode

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.resolve import resolve, to_events
from eventspider.extraction.sources.data import read_data
from eventspider.extraction.sources.data.on_page import page_data
from eventspider.extraction.sources.feed import read_feed
from eventspider.extraction.sources.markup import markup_candidates
from eventspider.extraction.sources.markup.visible import Visible, VisiblePage, VisibleRows
from eventspider.extraction.sources.model import model_candidates
from eventspider.extraction.sources.wrapper import REPEATED_TITLE, UNCONFIRMED, SiteWrapper
from eventspider.garbage import collector_paused
from eventspider.items import MARKED_METHODS, Kind, Location, PageResult
from eventspider.limits import MAX_PAGE_BYTES, PageSkipped
from eventspider.page.bodies import format_of
from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.text.similarity import alike


@dataclass(slots=True)
class Reading:
    """A response's result, and how it came about."""

    result: PageResult
    page: ParsedPage | None = None
    """None for a feed, and for a page that was skipped."""
    found: list[EventCandidate] = field(default_factory=list)
    """What the models or a wrapper found in the text, at any confidence."""
    resolved: list[EventCandidate] = field(default_factory=list)
    """The candidates that became the result's events."""
    uids: dict[str, str] = field(default_factory=dict)
    """By event id, the UIDs that belong to one entry of a feed alone."""
    is_closed: bool = True
    """Whether the body has its closing tag or line, which one that was cut off lacks."""
    wrapper: str | None = None
    """The id of the wrapper that gave the result."""
    misfits: list[str] = field(default_factory=list)
    """The ids of the wrappers that were tried and did not fit."""
    doubts: dict[str, str] = field(default_factory=dict)
    """Those of them whose rules found events, each with the doubt that spoke against it."""
    wrappers: Sequence[SiteWrapper] = ()
    """All that the site had."""
    by_models: Reading | None = None
    """Of a wrapper's page, the reading without the wrapper, if the models ran anyway."""


@collector_paused()
def read(response: RawResponse, context: Context) -> Reading:
    """Read a page or a feed. One that cannot be read comes back as skipped."""
    try:
        if (kind := format_of(response.body)) != "html":
            return _read_feed(kind, response, context)
        document = Document(_decoded(response), response.url, response.fetched_at)
        return _read_page(ParsedPage(document, context.options, saved_prediction=context.saved_prediction), context)
    except PageSkipped as reason:
        return Reading(PageResult(skipped=str(reason)))


def _decoded(response: RawResponse) -> str | bytes:
    """A body that is too large stays as it is, to be refused."""
    if isinstance(response.body, bytes) and len(response.body) <= MAX_PAGE_BYTES:
        return html_to_unicode(response.content_type, response.body)[1]
    return response.body


def _read_feed(kind: Literal["ics", "json", "xml", "rss"], response: RawResponse, context: Context) -> Reading:
    body, content_type = response.body, response.content_type
    if len(body) > MAX_PAGE_BYTES:
        raise PageSkipped(f"the feed is larger than {MAX_PAGE_BYTES:,} bytes")
    document = Document(context.home.as_html(), response.url, response.fetched_at)
    page = ParsedPage(document, context.options, context.home)
    feed = read_feed(body, content_type, page) if kind == "ics" else read_data(kind, body, content_type, page)
    resolved = resolve(feed.candidates, page)
    events, uids = to_events(resolved, page, created=None)
    result = PageResult(kind=_kind(len(events), "none"), events=events, left_out=feed.left_out)
    return Reading(result, resolved=resolved, uids=uids, is_closed=feed.is_closed)


def _read_page(page: ParsedPage, context: Context) -> Reading:
    """By the first wrapper that fits, or else by the models."""
    reading, misfits, doubts = None, [], {}
    by_models = cache(partial(_read_with_models, page))
    for wrapper in context.wrappers:
        if wrapper.confidence < page.options.min_confidence or not wrapper.is_for(page):
            continue
        found = wrapper.find(page)
        if found and (sign := _doubt(page, wrapper, found, context, by_models)):
            doubts[wrapper.id] = sign
        elif found is not None and (reading := _read_with_wrapper(page, wrapper, found)):
            if page.models_have_run and not wrapper.author:
                reading.by_models = by_models()
            break
        misfits.append(wrapper.id)
    reading = reading or by_models()
    reading.misfits, reading.doubts, reading.is_closed = misfits, doubts, page.document.is_closed
    reading.wrappers = context.wrappers
    return reading


def _doubt(
    page: ParsedPage,
    wrapper: SiteWrapper,
    found: list[EventCandidate],
    context: Context,
    by_models: Callable[[], Reading],
) -> str | None:
    """What speaks against the events that a wrapper has `found`, if anything."""
    if sign := wrapper.change(found, page):
        return sign
    first, url = found[0], page.document.url
    if wrapper.has_varied_titles and context.checks.repeats_title(wrapper, first.title, url):
        others = by_models().resolved
        if others and not any(alike(first.title, other.title) for other in others):
            return REPEATED_TITLE
    if wrapper.is_trusted_on(url):
        return None
    return UNCONFIRMED if agreement(resolve_wrapped(page, wrapper, found), by_models().resolved) < 1 else None


def _read_with_models(page: ParsedPage) -> Reading:
    facts = page.facts
    marked = _stated(page, VisiblePage(page.document, facts.mentions)) if states_events(page) else []
    found = model_candidates(page)
    resolved = resolve(marked + found, page, page.prediction.event_page)
    created = facts.creation.beside({candidate.start.day.isoformat() for candidate in resolved})
    events, _ = to_events(resolved, page, created)
    by_markup = bool(events) and events[0].method in MARKED_METHODS
    kind = _kind(len(events), "none" if by_markup else page.prediction.kind)
    return Reading(PageResult(kind=kind, events=events, title=facts.headline, created=created), page, found, resolved)


def states_events(page: ParsedPage) -> bool:
    """Whether the page has events in its markup, its embedded data or its links. Raises `PageSkipped`."""
    return bool(page.markup or page_data(page))


def _stated(page: ParsedPage, visible: Visible) -> list[EventCandidate]:
    return markup_candidates(page, visible) + page_data(page).candidates(page, visible)


def resolve_wrapped(page: ParsedPage, wrapper: SiteWrapper, found: list[EventCandidate]) -> list[EventCandidate]:
    """What a wrapper `found`, with the page's markup. Empty if that disagrees with a learned wrapper."""
    marked = []
    if found and states_events(page):
        is_laid_out = wrapper.kind == "multi"
        visible = VisiblePage(page.document, page.facts.mentions) if is_laid_out else VisibleRows(page.document, found)
        marked = _stated(page, visible)
    return resolve(marked + found, page)


def agreement(one: list[EventCandidate], other: list[EventCandidate]) -> float:
    """The share of their events that two readings have in common, with times, venues and addresses."""
    ours, theirs = set(map(_compared, one)), set(map(_compared, other))
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _compared(event: EventCandidate) -> tuple[object, ...]:
    place = event.location or Location()
    return event.title, event.start, place.name, place.address, place.city


def _read_with_wrapper(page: ParsedPage, wrapper: SiteWrapper, found: list[EventCandidate]) -> Reading | None:
    """None if the page's markup disagrees."""
    resolved = resolve_wrapped(page, wrapper, found)
    if not resolved and not wrapper.author:
        return None
    resolved = [candidate for candidate in resolved if not wrapper.excludes(candidate)]
    events, _ = to_events(resolved, page, page.declared_creation)
    result = PageResult(
        kind=_kind(len(events), wrapper.kind if events else "none"),
        events=events,
        title=find_headline(page.document),
        created=page.declared_creation,
    )
    return Reading(result, page, found, resolved, wrapper=wrapper.id)


def _kind(events: int, classified: Kind) -> Kind:
    """A list stays a list when only one of its events is kept."""
    if events > 1:
        return "multi"
    return "single" if events and classified == "none" else classified
