"""Teaching by clicking. The form holds all that was said, as the flags of `eventspider teach` do."""

from __future__ import annotations

from collections import defaultdict
from contextlib import closing, suppress
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eventspider.crawling.fetching import fetch_page
from eventspider.crawling.starts import start_from
from eventspider.desk.marks import as_shown, clickable_marks, event_marks
from eventspider.desk.state import current_desk
from eventspider.errors import EventspiderError
from eventspider.formats.page_copy import marked_copy
from eventspider.items import Event
from eventspider.limits import PageSkipped
from eventspider.page.hints import Hints
from eventspider.records import PageCopy
from eventspider.rereading import affected_urls, changed_wrappers, read_copy, start_draft
from eventspider.site.drafts import Draft
from eventspider.site.examples import ExampleEvent
from eventspider.site.recording import parse_copy, with_options
from eventspider.site.typed_examples import example_event
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage.sites.example_pages import check_admitted, fetched_copy
from eventspider.text.urls import plain_url
from eventspider.worker import Worker

blueprint = Blueprint("teaching", __name__, url_prefix="/teach")

_FETCH_SECONDS = 120
_OTHER_PAGES_AT_FIRST = 10


class Row(NamedTuple):
    event: Event
    number: int | None
    """In the reading before any row was left out. None for a row that came only with that."""
    is_left_out: bool


class OtherPage(NamedTuple):
    """What the example changes on another of the site's pages."""

    url: str
    lost: list[Event]
    gained: list[Event]


@blueprint.get("")
def index() -> str:
    url = start_from(request.args["url"], Hints()).url
    return render_template("teach.html", url=url, copy=current_desk().copy_of(url))


@blueprint.post("/fetch")
def fetch() -> ResponseReturnValue:
    """In a process of its own, as Twisted's reactor runs only once in each."""
    desk, url = current_desk(), start_from(request.form["url"], Hints()).url
    check_admitted(desk.store, url)
    with closing(Worker(fetch_page, _FETCH_SECONDS)) as worker:
        page = worker.call(url)
    copy = fetched_copy(desk.store, url, page.url, page.html)
    desk.fetched[copy.url] = copy
    return "", {"Location": url_for(".index", url=copy.url)}


@blueprint.post("/preview")
def preview() -> str:
    copy = _copy()
    draft, reading, rows = _draft(copy)
    page = parse_copy(copy, current_desk().options)
    marks = event_marks(page, map(as_shown, draft.preview.events)) + clickable_marks(page)
    others, unread = (
        _other_pages(draft.preview.wrapper, copy) if draft.is_changed and draft.preview.wrapper else ([], 0)
    )
    marked = marked_copy(page.document.layout, marks)
    return render_template(
        "preview.html", draft=draft, reading=reading, rows=rows, marked=marked, others=others, unread=unread
    )


@blueprint.post("/save")
def save() -> ResponseReturnValue:
    desk, copy = current_desk(), _copy()
    check_admitted(desk.store, copy.url)
    draft, _, _ = _draft(copy)
    if not draft.is_changed:
        raise EventspiderError("nothing to teach: click an event's title and date")
    desk.history.save_example(draft, copy)
    return "", {"Location": url_for("sites.site", site=copy.site)}


@blueprint.post("/remove")
def remove() -> str:
    desk = current_desk()
    example = next((one for one in desk.store.examples() if one.id == request.form["id"]), None)
    desk.history.remove_example(example or abort(404, "This example is gone already."))
    return ""


def _copy() -> PageCopy:
    desk = current_desk()
    copy = desk.copy_of(request.form["url"])
    if copy is None or copy.fetched_at.isoformat() != request.form["fetched_at"]:
        raise EventspiderError("a crawl has read this page again: reload, and look at the new copy")
    return with_options(copy, desk.options)


def _draft(copy: PageCopy) -> tuple[Draft, int, list[Row]]:
    """The draft that the form describes, the number of its reading, and its rows with those that were left out."""
    desk = current_desk()
    draft = start_draft(desk.store, copy, desk.options)
    if "none" in request.form:
        draft.set_no_events()
    elif events := _example_events():
        draft.add(events)
    if not draft.choose(max(request.form.get("reading", 1, type=int), 1)):
        draft.choose(1)
    reading = draft.number
    numbers = {_key(event): number for number, event in enumerate(draft.preview.events, 1)}
    left_out = set(request.form.getlist("not_row", type=int))
    rows = [Row(event, at, True) for at, event in enumerate(draft.preview.events, 1) if at in left_out]
    if left_out:
        draft = _settled(draft, copy)
        draft.leave_out(left_out)
    rows += [Row(event, numbers.get(_key(event)), False) for event in draft.preview.events]
    return draft, reading, sorted(rows, key=lambda row: row.number or 0)


def _settled(draft: Draft, copy: PageCopy) -> Draft:
    """As if its reading had been saved, so that leaving out a row changes no other."""
    example, wrapper, _ = draft.preview
    return Draft(parse_copy(copy, current_desk().options), example, [wrapper]) if wrapper else draft


def _example_events() -> list[ExampleEvent]:
    """Those that have their title and day."""
    columns = (request.form.getlist(name) for name in ("title", "day", "time", "place"))
    return [example_event(*values) for values in zip(*columns, strict=False) if values[0].strip() and values[1]]


def _other_pages(wrapper: Wrapper, copy: PageCopy) -> tuple[list[OtherPage], int]:
    """The site's other pages that the wrapper is for, read with it; and how many more there are."""
    desk = current_desk()
    store = desk.store
    affected = affected_urls(store, copy.site, changed_wrappers(store, wrapper))
    urls = sorted(url for url in affected if plain_url(url) != plain_url(copy.url))
    wanted = urls if "all_pages" in request.form else urls[:_OTHER_PAGES_AT_FIRST]
    wrappers = list((store.wrappers(copy.site) | {wrapper.id: wrapper.to_json()}).values())
    stored = defaultdict(list)
    for event in store.sightings(copy.site) if wanted else ():
        stored[event.source_url].append(event)
    pages = []
    for other in store.copies(copy.site, wanted):
        with suppress(PageSkipped):  # its stored reading would stay
            before, after = stored[other.url], read_copy(other, wrappers, desk.options).events
            pages.append(OtherPage(other.url, _without(before, after), _without(after, before)))
    return sorted(pages, key=lambda page: page.url), len(urls) - len(wanted)


def _without(events: list[Event], others: list[Event]) -> list[Event]:
    keys = set(map(_key, others))
    return [event for event in events if _key(event) not in keys]


def _key(event: Event) -> tuple[str, str, str | None]:
    return event.title, event.start_minute, event.place_name
