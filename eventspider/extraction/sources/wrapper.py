"""Candidates from one of the site's wrappers, and when to check a wrapper against the models."""

from __future__ import annotations

from collections import Counter
from datetime import datetime
from typing import Protocol

from eventspider.extraction.candidate import EventCandidate, Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.model import model_candidates
from eventspider.items import Kind
from eventspider.page.layout import Element

FIRST_CHECK = 3
CHECK_EVERY = 20
"""Which of a wrapper's pages the models read too."""
_TRUSTED_SECONDS = 7 * 24 * 3600
"""A wrapper that no page has borne out for this long is checked on its first page too."""
_SAME_EVENTS = 0.8


class SiteWrapper(Protocol):
    """What reading needs of `site.wrappers.wrapper.Wrapper`, which says what each member means."""

    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def confidence(self) -> float: ...
    @property
    def confirmed(self) -> float: ...
    @property
    def loose(self) -> tuple[str, ...]: ...
    def is_for(self, page: ParsedPage) -> bool: ...
    def find(self, page: ParsedPage) -> list[EventCandidate]: ...


def wrapper_candidates(page: ParsedPage, wrapper: SiteWrapper) -> list[EventCandidate]:
    """Empty if the page does not fit. The models run only if a time or place that has no fixed spot is missing."""
    candidates = wrapper.find(page)
    excerpts = (candidate.excerpt for candidate in candidates if candidate.excerpt)
    if any(lacks(excerpt, name) for excerpt in excerpts for name in wrapper.loose):
        _fill_gaps(candidates, page)
    return candidates


def lacks(excerpt: Excerpt, name: str) -> bool:
    """Whether its time, venue or address is missing. An address is not missed where there is a venue."""
    return not {"time": excerpt.time, "venue": excerpt.venue, "address": excerpt.address or excerpt.venue}[name]


def _fill_gaps(candidates: list[EventCandidate], page: ParsedPage) -> None:
    """Complete each candidate from the models' surest one whose title lies in its row."""
    root = page.document.root
    by_row: dict[Element, EventCandidate] = {}
    for candidate in candidates:
        assert candidate.excerpt
        by_row[root if candidate.excerpt.is_detail_page else candidate.excerpt.scope] = candidate
    for modelled in sorted(model_candidates(page), key=lambda candidate: -candidate.confidence):
        assert modelled.excerpt
        holder = modelled.excerpt.title_element
        outwards = [root] if holder is None else [holder, *holder.iterancestors()]
        row = next((element for element in outwards if element in by_row), None)
        if row is not None:
            _fill(by_row.pop(row), modelled)


def _fill(candidate: EventCandidate, modelled: EventCandidate) -> None:
    """Take what no rule found from the models, along with their doubt about the place."""
    ours, theirs = candidate.excerpt, modelled.excerpt
    assert ours and theirs
    if ours.time is None and theirs.date.day == ours.date.day:
        ours.time = theirs.time or theirs.date
        candidate.start = ours.start
    if not ours.venue and (theirs.venue or theirs.address):
        ours.venue = theirs.venue
        mean = (candidate.confidence + modelled.confidence) / 2
        candidate.confidence = round(min(candidate.confidence, mean), 3)
        if not ours.address:
            ours.address, ours.nearby = theirs.address, theirs.nearby


class WrapperChecks:
    """Counts each wrapper's pages, and the checks that it has failed in a row."""

    def __init__(self) -> None:
        self._pages: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()

    def is_due(self, wrapper: SiteWrapper, fetched_at: datetime) -> bool:
        """Count a page, and say whether the models should read it too."""
        self._pages[wrapper.id] += 1
        pages = self._pages[wrapper.id]
        is_stale = fetched_at.timestamp() - wrapper.confirmed > _TRUSTED_SECONDS
        return pages % CHECK_EVERY == FIRST_CHECK or self._failures[wrapper.id] > 0 or (is_stale and pages == 1)

    def fails(self, wrapper: SiteWrapper, wrapped: list[EventCandidate], modelled: list[EventCandidate]) -> bool:
        """One disagreement is more likely the models' mistake. After a second in a row they are believed."""
        ours, theirs = ({(one.title, one.start, one.place) for one in found} for found in (wrapped, modelled))
        agree = len(ours & theirs) >= _SAME_EVENTS * max(len(ours), len(theirs))
        self._failures[wrapper.id] = 0 if agree else self._failures[wrapper.id] + 1
        return self._failures[wrapper.id] > 1
