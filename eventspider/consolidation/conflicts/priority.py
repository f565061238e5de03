"""Which source to believe: the one with the higher `priority`, and between equals the venue's own site."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from eventspider.consolidation.conflicts.outline import Outline
from eventspider.consolidation.rules import NO_RULES, SourceRules
from eventspider.consolidation.sighting import MANUAL_SITE
from eventspider.consolidation.venues import COMMON_PLACE_WORDS, Place, PlaceMatch, compare_names, compare_places
from eventspider.items import time_of
from eventspider.text.normalize import letters

_OWN_SHARE = 0.6
_ENOUGH_EVENTS = 3
_LIKELY_OWN, _SURELY_OWN = 1, 2
_NEAR = timedelta(days=7)
"""Further apart, two dates may well be two events: the venue's own site must be sure, and the time the same."""


class Rank(NamedTuple):
    is_manual: bool
    priority: int
    ownership: int
    """How much speaks for the site being the venue's own."""


class Priorities:
    def __init__(self, rules: Mapping[str, SourceRules], places_of: Callable[[str], Sequence[Place]]) -> None:
        """`places_of` gives the places of a site's events, or of a sample of them."""
        self._rules = rules
        self._places_of = places_of

    def winner(self, one: Outline, other: Outline) -> Outline | None:
        """None between equals. An event added by hand yields once a source that had agreed with it moves it."""
        place = one.place if one.place.name else other.place
        low, high = sorted((one, other), key=lambda outline: self.rank(outline.sites, place))
        if MANUAL_SITE in high.sites and one.was_one_with(other):
            return low
        best = self.rank(high.sites, place)
        is_far = abs(one.wall_clock - other.wall_clock) > _NEAR and not one.was_one_with(other)
        has_two_times = len({time_of(one.start), time_of(other.start)} - {""}) > 1
        if is_far and (best.ownership == _LIKELY_OWN or has_two_times):
            best = best._replace(ownership=0)
        return high if best > self.rank(low.sites, place) else None

    def rank(self, sites: Iterable[str], place: Place) -> Rank:
        """That of the best of the sites, for an event at this place."""
        return max(self._rank(site, place) for site in sites)

    def _rank(self, site: str, place: Place) -> Rank:
        rules = self._rules.get(site, NO_RULES)
        is_named = any(_is_named_after(name, place) for name in (*site.split("/"), rules.name or ""))
        return Rank(site == MANUAL_SITE, rules.priority, _SURELY_OWN * is_named + self._dedication(site, place))

    def _dedication(self, site: str, place: Place) -> int:
        """Whether most of the site's events are at the place. It is sure if they are enough, and have its name too.

        A guide's own address may have been assumed for all its events, so an address alone makes it only likely.
        """
        matches = [(own, compare_places(place, own, same_site=False)) for own in self._places_of(site)]
        here = [own for own, match in matches if match is PlaceMatch.SAME]
        elsewhere = sum(match is PlaceMatch.DIFFERENT for _, match in matches)
        enough = _OWN_SHARE * (len(here) + elsewhere)
        if len(here) < enough:
            return 0
        named = sum(compare_names(place.name, own.name) is not PlaceMatch.DIFFERENT for own in here)
        return _SURELY_OWN if named >= enough and len(matches) - elsewhere >= _ENOUGH_EVENTS else _LIKELY_OWN


def _is_named_after(name: str, place: Place) -> bool:
    """Whether a host, a folder or a source's name has all words of the venue's, or nothing but its telling ones."""
    if place.name and all(word in letters(name) for word in place.name):
        return True
    telling = place.name - COMMON_PLACE_WORDS - set(place.city.split())
    rest = letters(name.partition(".")[0]).removeprefix("the")
    return bool(telling) and all(word in rest for word in telling) and len(rest) == sum(map(len, telling))
