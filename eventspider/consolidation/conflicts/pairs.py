"""Pairs of events that may be one: conflicts between sources on a day or time, and likely duplicates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import combinations
from typing import Literal

from eventspider.consolidation.conflicts.outline import Outline
from eventspider.consolidation.own_pages import starts_agree
from eventspider.consolidation.sighting import are_kept_apart
from eventspider.consolidation.titles import FRAMING_WORDS, KINDS_OF_EVENT
from eventspider.consolidation.venues import COMMON_PLACE_WORDS, PlaceMatch
from eventspider.items import day_of, time_of

Ruling = Callable[[Outline, Outline], Outline | None]
"""Gives the one of two events whose sources are to be believed, if either's are."""

_MOST_COMPARED = 20
"""Of one block. This keeps the work linear when thousands of events look alike."""
_NEAR = timedelta(hours=1)
_LONGEST_MOVE = timedelta(days=60)
_SHOWING_WORDS = FRAMING_WORDS - KINDS_OF_EVENT
_TELLING_WORDS = 2


@dataclass(frozen=True, slots=True)
class Pair:
    kind: Literal["conflict", "duplicate"]
    one: Outline
    other: Outline
    winner: Outline | None = None
    """If there is one, the two are listed as one event, at its day and time."""


def pairs_of_day(outlines: list[Outline], rule: Ruling) -> Iterator[Pair]:
    """Among the events of one day."""
    candidates = list(_candidates(outlines))
    alike: dict[Outline, list[Outline]] = defaultdict(list)
    for one, other in candidates:
        if one.may_be(other):
            alike[one].append(other)
            alike[other].append(one)
    for one, other in candidates:
        if are_kept_apart(one.parts, other.parts):
            continue
        if starts_agree(one.start, other.start):
            if _is_likely_duplicate(one, other):
                yield Pair("duplicate", one, other)
        elif other in alike[one] and _is_one_showing(one, other, alike):
            yield _conflict(one, other, rule if _has_same_name(one, other) else None)


def pairs_of_title(outlines: list[Outline], rule: Ruling) -> Iterator[Pair]:
    """Among events with one `title_key`, those of different days."""
    running = {frozenset(pair): pair for pair in _running_twice(outlines)}
    for one, other in running.values():
        yield Pair("duplicate", one, other, winner=one)
    by_id = {outline.id: outline for outline in outlines}
    parted = [(by_id[one.parted_from], one) for one in outlines if one.parted_from in by_id]
    found = {frozenset(pair): pair for pair in [*parted, *_candidates(_only_dates(outlines))]}
    for one, other in (pair for key, pair in found.items() if key not in running):
        if _is_other_day_of(one, other) and not are_kept_apart(one.parts, other.parts):
            yield _conflict(one, other, rule)


def _candidates(outlines: Iterable[Outline]) -> Iterator[tuple[Outline, Outline]]:
    """Those that share a `title_key`, or a word of their titles and a sign of their places. The older comes first."""
    blocks: dict[Hashable, list[Outline]] = defaultdict(list)
    for outline in sorted(outlines, key=lambda outline: (outline.order, outline.id)):
        place = outline.place
        areas = [*(place.name - COMMON_PLACE_WORDS or [place.name]), place.address, outline.link]
        blocks[outline.title_key].append(outline)
        for area in filter(None, areas):
            for word in outline.words:
                blocks[area, word].append(outline)
    distinct = dict.fromkeys(tuple(block) for block in blocks.values() if 1 < len(block) <= _MOST_COMPARED)
    yield from dict.fromkeys(pair for block in distinct for pair in combinations(block, 2))


def _conflict(one: Outline, other: Outline, rule: Ruling | None) -> Pair:
    """It is settled only if the two are surely at one place."""
    is_sure = one.compare_place(other) is PlaceMatch.SAME or one.was_one_with(other)
    winner = rule(one, other) if rule and is_sure else None
    if winner and not _may_prevail(winner, loser=other if winner is one else one):
        winner = None
    return Pair("conflict", one, other, winner)


def _may_prevail(winner: Outline, loser: Outline) -> bool:
    """A wrong version that was hidden stays so by itself. An event that was called off may have got a new day."""
    if loser.is_hidden and not winner.is_hidden:
        return False
    return winner.status == "scheduled" or loser.day <= winner.day


def _is_one_showing(one: Outline, other: Outline, alike: dict[Outline, list[Outline]]) -> bool:
    """Whether two times are two sources' word on one showing, and not an early and a late show."""
    if one.shares_a_site(other) or one.recurrence != other.recurrence:
        return False
    if one.was_one_with(other):
        return True
    gaps = [_gap(own, more) for own in (one, other) for more in alike[own] if own.shares_a_site(more)]
    return not gaps or (_gap(one, other) <= _NEAR and 2 * _gap(one, other) < min(gaps))


def _has_same_name(one: Outline, other: Outline) -> bool:
    """Hours apart, a title with "Late Show" or a few more words may well name another event."""
    if _gap(one, other) <= _NEAR or one.was_one_with(other):
        return True
    return one.title_key == other.title_key and _SHOWING_WORDS.isdisjoint(one.words ^ other.words)


def _gap(one: Outline, other: Outline) -> timedelta:
    return abs(one.wall_clock - other.wall_clock)


def _is_likely_duplicate(one: Outline, other: Outline) -> bool:
    """Of two events whose starts agree. One page does not list an event twice under two names."""
    if not set(one.pages).isdisjoint(other.pages):
        return False
    shared = (one.words & other.words) - KINDS_OF_EVENT - one.place.name
    is_timed = bool(time_of(one.start) and time_of(other.start))
    places = one.compare_place(other)
    if places is PlaceMatch.SAME:
        return one.may_be(other) or (is_timed and bool(shared) and not one.shares_a_site(other))
    if places is PlaceMatch.UNKNOWN:
        return one.may_be(other) and (len(shared) >= _TELLING_WORDS or one.shares_a_site(other))
    is_one_city = len({one.place.city, other.place.city} - {""}) <= 1
    is_telling = one.words == other.words and len(shared) >= _TELLING_WORDS
    return is_timed and is_telling and is_one_city and not one.shares_a_site(other)


def _only_dates(outlines: list[Outline]) -> Iterator[Outline]:
    """Those that are no date of a run: none of their sites has the title at that place again within a while."""
    by_site: dict[str, list[Outline]] = defaultdict(list)
    for outline in sorted(outlines, key=lambda outline: outline.start):
        for site in outline.sites:
            by_site[site].append(outline)
    if len(by_site) < 2:
        return
    in_runs = {
        outline
        for listed in by_site.values()
        for index, one in enumerate(listed, 1)
        for other in listed[index : index + _MOST_COMPARED]
        if (one.recurrence or _gap(one, other) <= _LONGEST_MOVE) and one.may_be(other)
        for outline in (one, other)
    }
    yield from (outline for outline in outlines if outline not in in_runs)


def _is_other_day_of(one: Outline, other: Outline) -> bool:
    """Whether two sources give one event different days. What was announced after the other was over is a new event."""
    if one.day == other.day or one.shares_a_site(other) or one.recurrence or other.recurrence:
        return False
    if one.was_one_with(other):
        return True
    if one.lasts_days != other.lasts_days or _gap(one, other) > _LONGEST_MOVE:
        return False
    announced = max(day_of(one.first_seen), day_of(other.first_seen))
    return announced <= min(one.last_day, other.last_day) and one.may_be(other)


def _running_twice(outlines: list[Outline]) -> Iterator[tuple[Outline, Outline]]:
    """An event that is on "until 14 March" starts when each page was first read. The earlier comes first."""
    runs = sorted((one for one in outlines if one.lasts_days and not one.recurrence), key=lambda one: one.start)
    for index, later in enumerate(runs):
        if _was_found_running(later):
            earlier = runs[max(index - _MOST_COMPARED, 0) : index]
            yield from ((one, later) for one in earlier if _is_same_run(one, later))


def _was_found_running(outline: Outline) -> bool:
    return outline.start == day_of(outline.first_seen)


def _is_same_run(earlier: Outline, later: Outline) -> bool:
    if not earlier.day < later.day <= earlier.last_day or are_kept_apart(earlier.parts, later.parts):
        return False
    is_placed = earlier.compare_place(later) is PlaceMatch.SAME or earlier.shares_a_site(later)
    return is_placed and earlier.may_be(later) and _may_prevail(earlier, later)
