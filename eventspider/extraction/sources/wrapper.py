"""Candidates from one of the site's wrappers, and the gaps that the models fill in them."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain
from typing import Protocol

from eventspider.extraction.candidate import NEARBY_CHARACTERS, EventCandidate, Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.model import model_candidates
from eventspider.items import Kind
from eventspider.page.layout import Element, Layout, Span

REPEATED_TITLE = "repeated title"
"""The sign of change that `WrapperChecks` looks for."""
UNCONFIRMED = "unconfirmed"
"""The doubt about a wrapper that is not yet proven, on a page that the models read otherwise."""
_MOST_REPEATS = 2
_MOST_IN_ROW = 50


class SiteWrapper(Protocol):
    """What reading needs of `site.wrappers.wrapper.Wrapper`, which says what each member means."""

    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def confidence(self) -> float: ...
    @property
    def has_varied_titles(self) -> bool: ...
    @property
    def author(self) -> str: ...
    def is_trusted_on(self, url: str | None) -> bool: ...
    def is_for(self, page: ParsedPage) -> bool: ...
    def find(self, page: ParsedPage) -> list[EventCandidate] | None: ...
    def change(self, found: list[EventCandidate], page: ParsedPage) -> str | None: ...
    def excludes(self, candidate: EventCandidate) -> bool: ...


def fill_gaps(candidates: list[EventCandidate], page: ParsedPage, loose: tuple[str, ...], place: str | None) -> None:
    """Give a wrapper's candidates the times and places that its rules did not find.

    The models run only if a `loose` field is missing. Where the wrapper has a `place` for the events that name none,
    the models' place counts only if it stands in the event's own row.
    """
    excerpts = [candidate.excerpt for candidate in candidates if candidate.excerpt]
    if any(lacks(excerpt, name) for excerpt in excerpts for name in loose):
        asks_place = "venue" in loose or "address" in loose
        titles = {candidate.title for candidate in candidates}
        timed: dict[Span | None, str] = {
            one.excerpt.time.span: one.title for one in candidates if one.excerpt and one.excerpt.time
        }
        for candidate, twin in modelled_twins(candidates, model_candidates(page)).items():
            if timed.get(twin.spans.get("time"), candidate.title) == candidate.title:  # not another row's time
                _fill_time(candidate, twin)
            is_title = twin.excerpt is not None and twin.excerpt.venue in titles
            if asks_place and not is_title and (place is None or is_in_row(twin, candidate, page.document.layout)):
                _fill_place(candidate, twin)
    if place and (unplaced := [excerpt for excerpt in excerpts if lacks(excerpt, "address")]):
        nearby = text_following(place, page.document.layout.text)
        for excerpt in unplaced:
            excerpt.venue, excerpt.nearby = place, nearby


def text_following(place: str, text: str) -> str:
    """What follows a place where the page first names it, which may give its town."""
    return text.partition(place)[2][:NEARBY_CHARACTERS]


def lacks(excerpt: Excerpt, name: str) -> bool:
    """Whether its time, venue or address is missing. An address is not missed where there is a venue."""
    return not {"time": excerpt.time, "venue": excerpt.venue, "address": excerpt.address or excerpt.venue}[name]


def modelled_twins(
    candidates: list[EventCandidate], modelled: list[EventCandidate]
) -> dict[EventCandidate, EventCandidate]:
    """For each of a wrapper's candidates, the models' surest one from the same row, and best from the same day."""
    by_element: dict[Element | None, list[EventCandidate]] = defaultdict(list)
    for other in sorted(modelled, key=lambda other: -other.confidence):
        assert other.excerpt
        holder = other.excerpt.title_element
        for element in (None,) if holder is None else (None, holder, *holder.iterancestors()):
            by_element[element].append(other)
    by_date = {other.spans["date"]: other for other in reversed(by_element[None])}
    twins = {}
    for candidate in candidates:
        excerpt = candidate.excerpt
        assert excerpt
        in_row = by_element[None if excerpt.is_detail_page else excerpt.scope][:_MOST_IN_ROW]
        on_day = (other for other in in_row if other.start.day == candidate.start.day)
        if twin := next(chain(on_day, in_row), None) or by_date.get(excerpt.date.span):
            twins[candidate] = twin
    return twins


def is_in_row(modelled: EventCandidate, candidate: EventCandidate, layout: Layout) -> bool:
    """Whether the models found their place within the candidate's own element."""
    assert candidate.excerpt
    span = modelled.place_span
    if span is None:
        return False
    holder = layout.node_at(span.start).element
    return candidate.excerpt.scope in (holder, *holder.iterancestors())


def _fill_time(candidate: EventCandidate, modelled: EventCandidate) -> None:
    ours, theirs = candidate.excerpt, modelled.excerpt
    assert ours and theirs
    if ours.time is None and theirs.date.day == ours.date.day:
        ours.time = theirs.time or theirs.date
        candidate.start = ours.start


def _fill_place(candidate: EventCandidate, modelled: EventCandidate) -> None:
    """A learned wrapper takes on some of the models' doubt with it."""
    ours, theirs = candidate.excerpt, modelled.excerpt
    assert ours and theirs
    if not ours.venue and (theirs.venue or theirs.address):
        ours.venue = theirs.venue
        if candidate.method == "wrapper":
            mean = (candidate.confidence + modelled.confidence) / 2
            candidate.confidence = round(min(candidate.confidence, mean), 3)
        if not ours.address:
            ours.address, ours.nearby = theirs.address, theirs.nearby


class WrapperChecks:
    """Notices a wrapper that gives page after page one title, as when its rule has come to find a fixed heading."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[str, set[str | None]]] = {}

    def repeats_title(self, wrapper: SiteWrapper, title: str, url: str | None) -> bool:
        """Count a page, and say whether too many in a row have had its title."""
        latest, urls = self._latest.get(wrapper.id, ("", set()))
        urls = urls if title == latest else set()
        if len(urls) <= _MOST_REPEATS:
            urls.add(url)
        self._latest[wrapper.id] = (title, urls)
        return len(urls) > _MOST_REPEATS
