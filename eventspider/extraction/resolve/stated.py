"""One list from all that a page states as data: its markup, its embedded JSON and its "add to calendar" links."""

from __future__ import annotations

import re

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.resolve.twins import BELIEVED, Twins, pair_up
from eventspider.text.iso import Moment
from eventspider.text.similarity import alike

_PRECEDENCE = ("markup", "embedded", "link")
_NUMBERED_PAGE = re.compile(r"https?://[^/]+/[^?#]*?\d{5,}")
"""An address as far as the event's number."""


def stated_once(candidates: list[EventCandidate]) -> list[EventCandidate]:
    """Those of `candidates` that the page states as data. A later source only fills the gaps of an earlier one."""
    stated: list[EventCandidate] = []
    for method in _PRECEDENCE:
        further = [candidate for candidate in candidates if candidate.method == method]
        if stated and further:
            repeats, further = pair_up(stated, further)
            retitled = _by_own_page(stated, further)
            merged = set(retitled.values())
            further = [one for one in further if one not in merged]
            for candidate, repeat in (*repeats.items(), *retitled.items()):
                _merge_repeat(candidate, repeat)
        stated += further
    return stated


def without_site_wide(stated: list[EventCandidate], found: list[EventCandidate], headline: str) -> list[EventCandidate]:
    """One event's own page often embeds the site's other events too. `found` is what its text gave."""
    believed = [candidate for candidate in found if candidate.confidence >= BELIEVED]
    is_own_page = all(one.excerpt and one.excerpt.is_detail_page and alike(one.title, headline) for one in believed)
    if not believed or not is_own_page:
        return stated
    return [one for one in stated if one.method != "embedded" or one.support.is_headline or alike(one.title, headline)]


def _by_own_page(stated: list[EventCandidate], further: list[EventCandidate]) -> Twins:
    """The pairs with different titles, but one start and one page, whatever its query."""
    ours, theirs = _by_start_and_page(stated), _by_start_and_page(further)
    return {ours[key][0]: theirs[key][0] for key in ours if len(ours[key]) == len(theirs.get(key, ())) == 1}


def _by_start_and_page(candidates: list[EventCandidate]) -> dict[tuple[Moment, str], list[EventCandidate]]:
    groups: dict[tuple[Moment, str], list[EventCandidate]] = {}
    for candidate in candidates:
        if own_page := _NUMBERED_PAGE.match(candidate.url or ""):
            groups.setdefault((candidate.start, own_page[0]), []).append(candidate)
    return groups


def _merge_repeat(candidate: EventCandidate, repeat: EventCandidate) -> None:
    """Markup's time is the least reliable, so it stands only if the page shows it."""
    support = candidate.support
    is_doubtful = candidate.method == "markup" or repeat.support.time_shown
    if is_doubtful and not support.time_shown and repeat.start.time is not None and repeat.start != candidate.start:
        candidate.start, candidate.end, candidate.doors = repeat.start, repeat.end, repeat.doors
        support.time_shown, support.time_is_marked = repeat.support.time_shown, repeat.support.time_is_marked
    if repeat.start == candidate.start:
        candidate.end = candidate.end or repeat.end
        candidate.doors = candidate.doors or repeat.doors
    if repeat.support.title_shown and not support.title_shown:
        candidate.title, candidate.spans = repeat.title, repeat.spans
        support.title_shown = True
    if repeat.method == "link" and not (repeat.location and repeat.location.address):
        repeat.location = None  # the text is better at a name alone
    if candidate.location is None:
        support.place_shown, support.place_is_sites = repeat.support.place_shown, repeat.support.place_is_sites
    support.day_shown |= repeat.support.day_shown
    support.may_await_scripts |= repeat.support.may_await_scripts
    support.time_is_exact |= repeat.support.time_is_exact and repeat.start == candidate.start
    support.place_is_exact |= repeat.support.place_is_exact and candidate.place in (None, repeat.place)
    candidate.fill_gaps(repeat)
