"""Candidates from a page's embedded JSON and "add to calendar" links, each with what the visible page says to it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.showtimes import showtimes
from eventspider.extraction.sources.data.candidates import to_candidates
from eventspider.extraction.sources.data.embedded import embedded_values
from eventspider.extraction.sources.data.links import calendar_links
from eventspider.extraction.sources.data.records.search import find_records
from eventspider.extraction.sources.data.records.times import UTC
from eventspider.extraction.sources.feed import read_feed
from eventspider.extraction.sources.markup import distinct, find_support, unlabelled_title
from eventspider.extraction.sources.markup.times import Settled, Shown, possible_days, settle
from eventspider.extraction.sources.markup.visible import Visible
from eventspider.page.calendars import is_feed
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.text.iso import Moment
from eventspider.text.normalize import letters
from eventspider.text.urls import is_same_page


class PageData:
    """What a page states as data, beside its markup. It is false if there is none. Raises `PageSkipped`."""

    def __init__(self, document: Document, hints: Hints) -> None:
        values = embedded_values(document)
        self._embedded = find_records(values, document, hints) if values else []
        self._linked, self._calendars = calendar_links(document)

    def __bool__(self) -> bool:
        return bool(self._embedded or self._linked or self._calendars)

    def candidates(self, page: ParsedPage, visible: Visible) -> list[EventCandidate]:
        """The resolver gives their confidence."""
        embedded = to_candidates(self._embedded, "embedded", page, visible, Counter())
        linked = to_candidates(self._linked, "link", page, visible, Counter())
        for calendar in filter(is_feed, self._calendars):
            linked += [replace(entry, method="link") for entry in read_feed(calendar, None, page).candidates]
        embedded, linked = _checked(embedded, page, visible), _checked(linked, page, visible)
        is_calendar = len(embedded) > 1 or any(record.is_listed for record in self._embedded)
        for candidate in embedded:
            candidate.support.may_await_scripts = is_calendar
        linked = [candidate for candidate in linked if candidate.start.offset != UTC]
        _mark_usual_address(linked)
        return embedded + linked


def page_data(page: ParsedPage) -> PageData:
    """Raises `PageSkipped`."""
    return page.document.shared(PageData, page.hints)


def _mark_usual_address(linked: list[EventCandidate]) -> None:
    """The address that most of a list's links give is the site's own."""
    addresses = Counter(one.location.address for one in linked if one.location)
    for candidate in linked:
        if candidate.location and 2 * addresses[candidate.location.address] > max(len(linked), 2):
            candidate.support.place_is_sites = True


def _checked(candidates: list[EventCandidate], page: ParsedPage, visible: Visible) -> list[EventCandidate]:
    is_alone = len({letters(candidate.title) for candidate in candidates}) == 1
    showings = Counter((candidate.title, candidate.start.day) for candidate in candidates)
    for candidate in candidates:
        is_only_showing = showings[candidate.title, candidate.start.day] == 1
        _check(candidate, page, visible, is_alone, is_only_showing)
    return distinct(candidates)


def _set_times(candidate: EventCandidate, shown: Shown) -> Settled:
    """A start in UTC whose zone is unknown can only be told from the page: its day, and its own time if it has one."""
    is_instant = candidate.start.offset == UTC
    confirming = shown._replace(near=shown.own) if is_instant else shown
    settled = settle(candidate.start, candidate.end, candidate.doors, candidate.timezone, confirming)
    if settled.time_shown:
        start, end, candidate.doors = showtimes(settled.when, None)[0]
        if start != candidate.start:
            candidate.start, candidate.end = start, end
    elif is_instant and (day := next((one.day for one in shown.near if one.day), None)):
        candidate.start, candidate.end, candidate.doors = Moment(day), None, None
    return settled


def _check(
    candidate: EventCandidate, page: ParsedPage, visible: Visible, is_alone: bool, is_only_showing: bool
) -> None:
    """Note what the page bears out. A time that it shows for the event replaces the stated one."""
    title = candidate.title = unlabelled_title(candidate.title, candidate.location, page, visible)
    is_own = is_same_page(candidate.url, page.document.url) or visible.is_name(title) or visible.is_heading(title)
    is_headline = visible.is_headline(title) and (is_alone or is_own)
    shown = visible.dates_by(title, possible_days(candidate.start), whole_page=is_headline)
    if not is_only_showing:
        shown = shown._replace(own=[])
    settled = _set_times(candidate, shown)
    candidate.uid = None
    candidate.spans = {"title": shown.title} if shown.title else {}
    candidate.support = find_support(candidate, settled, page, visible, is_headline, is_alone)
    if candidate.method == "embedded":
        candidate.support.time_is_exact = candidate.start.time is not None
        candidate.support.place_is_exact = candidate.place not in (None, page.hints.venue, page.hints.address)
