"""The static site: a store's calendar as an agenda, feeds and JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TextIO

from eventspider.formats.agenda import write_agenda
from eventspider.formats.agenda.language import Language
from eventspider.formats.calendar import (
    DEFAULT_LOCALE,
    MAIN_FEED,
    Calendar,
    category_of,
    feed_name,
    home_zone,
    today_in,
)
from eventspider.formats.credits import public_event, stored_sources
from eventspider.formats.files import Write
from eventspider.formats.ics import write_ics
from eventspider.formats.jsonl import write_json
from eventspider.formats.listing import listing
from eventspider.items import CATEGORIES
from eventspider.storage import Query, Store
from eventspider.text.iso import ONE_DAY


def published_calendar(
    store: Store,
    *,
    title: str | None = None,
    locale: str = DEFAULT_LOCALE,
    url: str | None = None,
    last: date | None = None,
) -> Calendar:
    """What the store lists from today on. Today is the events' own, which a server on UTC may have left behind."""
    query = Query(start=date.today() - 2 * ONE_DAY, end=last)  # clocks differ by up to 26 hours
    # Revisions first: during a crawl, an event's old version must not take the new one's sequence.
    revisions = store.revisions([event.id for event in store.events(query)])
    stored = list(store.events(query))
    zone = home_zone(stored)
    today = today_in(zone)
    events = listing(stored, today, last, store.events(Query(start=today, end=last, listed=False, hidden=True)))
    return Calendar(
        events=events,
        today=today,
        title=title or Language(locale).words["events"],
        locale=locale,
        zone=zone,
        is_published=True,
        url=url,
        sources=stored_sources(store, events),
        revisions=revisions,
    )


def site_files(calendar: Calendar) -> Mapping[str, Write]:
    """What writes each file, by name. A category without events has its feed too, as people may subscribe to it."""
    return {
        MAIN_FEED: partial(write_ics, calendar),
        **{feed_name(category): partial(write_ics, _of_category(calendar, category)) for category in CATEGORIES},
        "events.json": partial(_write_public_json, calendar),
        "index.html": partial(write_agenda, calendar),
    }


def _write_public_json(calendar: Calendar, file: TextIO) -> None:
    write_json((public_event(event, calendar.sources) for event in calendar.events), file)


def _of_category(calendar: Calendar, category: str) -> Calendar:
    return replace(
        calendar,
        title=f"{calendar.title}: {Language(calendar.locale).category(category)}",
        events=[event for event in calendar.events if category_of(event) == category],
    )
