"""Reading a page by a wrapper, without the networks and without the page's whole text."""

from __future__ import annotations

from eventspider.extraction.category import categorize
from eventspider.extraction.details import add_details, is_event_title, split_status
from eventspider.extraction.identity import assign_ids
from eventspider.extraction.options import Options
from eventspider.extraction.reconcile import reconcile
from eventspider.extraction.wrappers.moments import Moments
from eventspider.extraction.wrappers.rules import Finder, Value, first, select
from eventspider.extraction.wrappers.wrapper import Wrapper
from eventspider.items import Event, PageResult
from eventspider.limits import MAX_EVENTS_PER_PAGE
from eventspider.page.created import quick_created
from eventspider.page.dates import find_dates, schedule
from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.page.hints import Hints
from eventspider.page.layout import Element
from eventspider.page.markup import find_markup
from eventspider.page.places import locate

_WHOLE_ROWS = 0.8
"""The share of a list's rows with a title that must give an event."""


def apply(wrapper: Wrapper, document: Document, options: Options) -> PageResult | None:
    """None if the page does not fit, and is for the models to read."""
    created = quick_created(document)
    events = _events(wrapper, document, options.hints, Moments(document, options.hints, created))
    if events and (marked := find_markup(document)):
        events = reconcile(document, options.hints, marked, events, find_dates(document, options.hints), 1.0)
    events = [event for event in events if event.confidence >= options.min_confidence]
    if not events or len(events) > MAX_EVENTS_PER_PAGE:
        return None
    for event in events:
        event.source_url, event.page_created = document.url, created
    categorize(events, document, options.models)
    assign_ids(events)
    return PageResult(kind=wrapper.kind, events=events, title=find_headline(document), created=created)


def _events(wrapper: Wrapper, document: Document, hints: Hints, moments: Moments) -> list[Event]:
    single, finder = wrapper.kind == "single", Finder()
    contexts = [document.root] if single else select(wrapper.rules["scope"].xpath, document.root)
    columns = {name: rule for name, rule in wrapper.rules.items() if name != "scope"}
    rows = [
        (context, {name: value for name, rule in columns.items() if (value := finder.find(rule, context))})
        for context in contexts[: MAX_EVENTS_PER_PAGE + 1]
    ]
    rows = [(context, row) for context, row in rows if "title" in row]
    moments.read(row[name].text for _, row in rows for name in ("date", "time") if name in row)
    events, whole = [], 0
    for context, row in rows:
        scope = _main_content(wrapper, document) if single else context
        found = _row_events(wrapper, row, scope, document, hints, moments)
        whole += bool(found)
        events += found
    return events if whole >= _WHOLE_ROWS * len(rows) else []


def _main_content(wrapper: Wrapper, document: Document) -> Element:
    scope = first(wrapper.rules["scope"].xpath, document.root) if "scope" in wrapper.rules else None
    return document.root if scope is None else scope


def _row_events(
    wrapper: Wrapper, row: dict[str, Value], scope: Element, document: Document, hints: Hints, moments: Moments
) -> list[Event]:
    single = wrapper.kind == "single"
    day = moments.date_in(row["date"].text) if "date" in row else None
    clock = moments.time_in(row["time"].text) if "time" in row else None
    found = {**row, "time": clock}
    if day is None or (single and not all(found.get(name) for name in wrapper.required)):
        return []
    venue, address = row.get("venue"), row.get("address")
    place = address or venue
    title, status = split_status(row["title"].line)
    if not is_event_title(title):
        return []
    nearby = place.nearby() if place else ""
    location, zone = locate(venue and venue.text, address and address.text, nearby, document, hints)
    events = [
        Event(title=title, status=status, location=location, timezone=zone, **times._asdict())
        for times in schedule(day, clock, zone)
    ]
    for event in events:
        event.method, event.confidence = "wrapper", wrapper.confidence
        add_details(event, document, scope, row["title"].element, single)
    return events
