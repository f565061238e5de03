"""Which earlier sighting a new one continues, after a site has corrected, moved or renamed an event."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from eventspider.consolidation.running import is_still_running, starts_when_seen
from eventspider.consolidation.titles import SIMILAR, Title, similarity, title_words
from eventspider.consolidation.venues import PlaceMatch, Venues, compare_places
from eventspider.items import Event, day_of
from eventspider.recurrence.occurrences import final_day

_MOST_COMPARED = 30


@dataclass(eq=False)
class Version:
    """An event as one reading gave it."""

    key: str
    event: Event
    uid: str | None = None

    @cached_property
    def title(self) -> Title:
        return title_words(self.event.title)

    @property
    def day(self) -> str:
        return day_of(self.event.start)


PairTest = Callable[[Version, Version], bool]


def _always(old: Version, new: Version) -> bool:
    return True


class Succession:
    """Pairs new versions with old ones, each at most once. Of old ones that fit alike, the first is taken."""

    def __init__(self, old: list[Version], new: list[Version], today: date, may_follow: PairTest = _always) -> None:
        self.predecessors: dict[Version, Version] = {}
        """For each new version that has one."""
        self._old, self._new = old, new
        self._today = today.isoformat()
        self._may_follow = may_follow

    def pair_by_identity(self) -> None:
        """By what singles an event out: all its main fields, its UID, its own page or its id."""
        links = Counter(version.event.url for version in self._new)
        self._pair(lambda version: (_fields(version.event), version.uid), _always)
        self._pair(lambda version: _fields(version.event), _always)
        self._pair(lambda version: version.uid, self._is_same_entry)
        self._pair(lambda version: version.event.url if links[version.event.url] == 1 else None, self._is_same_page)
        self._pair(lambda version: version.key, lambda old, new: not new.uid and not new.event.url)

    def pair_by_likeness(self, listed: Iterable[Version]) -> None:
        """By title, time and place. `listed` is all that the page or site lists now."""
        self._pair(lambda version: (version.title, version.event.start_minute), _places_agree)
        self._pair(lambda version: (version.title, version.event.start_minute), _always)
        self._pair(lambda version: (version.title, version.day), _places_agree)
        self._pair(lambda version: version.event.start_minute, _is_retitled)
        self._pair(lambda version: version.event.end, self._is_same_run)
        self._pair(lambda version: version.title if version.event.end else None, self._is_same_run)
        self._pair(lambda version: version.title, _is_same_series)
        if self._old and self._new:
            lost = _grouped(filter(self._is_unfinished, self._old), lambda version: version.title)
            listed_by_title = _grouped(listed, lambda version: version.title)
            gained = _grouped(self._new, lambda version: version.title)

            def is_moved(old: Version, new: Version) -> bool:
                candidates = [version for version in gained[new.title] if self._may_follow(old, version)]
                return _is_only_move(old, new, lost[new.title], candidates, listed_by_title[new.title])

            self._pair(lambda version: version.title if self._is_unfinished(version) else None, is_moved)

    def pair_as_corrections(self, misread: Container[Version]) -> None:
        """Two readings of the same text: by any one field that they share, or as the only event of each.

        `misread` are the old versions that came from that text.
        """
        self._old = [version for version in self._old if version in misread]
        self._pair_in_order(lambda version: version.event.url)
        self._pair_in_order(lambda version: version.title)
        self._pair_in_order(lambda version: version.event.start_minute)
        self._pair_in_order(lambda version: version.day)
        if not self.predecessors and len(self._old) == len(self._new) == 1:
            self._pair(lambda version: True, _always)

    def _pair_in_order(self, group: Callable[[Version], Hashable]) -> None:
        """Pair the versions of each group that has as many old ones as new ones."""
        old, new = (Counter(map(group, versions)) for versions in (self._old, self._new))
        self._pair(group, lambda _, version: old[group(version)] == new[group(version)])

    def _pair(self, group: Callable[[Version], Hashable], fits: PairTest) -> None:
        """Pair the unpaired versions of one group, unless that is None."""
        if not self._old or not self._new:
            return
        before = _grouped(self._old, group)
        for new in self._new:
            candidates = before[key] if (key := group(new)) is not None else []
            fitting = (old for old in candidates[:_MOST_COMPARED] if self._may_follow(old, new) and fits(old, new))
            if old := next(fitting, None):
                candidates.remove(old)
                self.predecessors[new] = old
        taken = set(self.predecessors.values())
        self._old = [version for version in self._old if version not in taken]
        self._new = [version for version in self._new if version not in self.predecessors]

    def _is_same_entry(self, old: Version, new: Version) -> bool:
        """A UID that outlives its event and names another was only a row's number."""
        return _are_alike(old, new) or old.day == new.day or self._is_unfinished(old)

    def _is_same_page(self, old: Version, new: Version) -> bool:
        """A page such as /next-concert is used for one event after another."""
        if not _are_alike(old, new):
            return old.event.start_minute == new.event.start_minute
        return old.day == new.day or new.event.is_series or not self._took_place(old)

    def _is_same_run(self, old: Version, new: Version) -> bool:
        is_running = starts_when_seen(new.event, self._today) and is_still_running(old.event, new.event)
        return is_running and _is_retitled(old, new)

    def _took_place(self, version: Version) -> bool:
        """A day that had passed when it was first seen may have been mistyped."""
        was_announced = day_of(version.event.first_seen) <= final_day(version.event)
        return was_announced and version.event.status == "scheduled" and not self._is_unfinished(version)

    def _is_unfinished(self, version: Version) -> bool:
        return final_day(version.event) >= self._today


def _is_only_move(
    old: Version, new: Version, lost: list[Version], gained: list[Version], listed: list[Version]
) -> bool:
    """Whether a title lost this one day and gained this one, and is not a run of dates that moves on."""

    def days(versions: list[Version]) -> set[str]:
        return {version.day for version in versions if _places_agree(version, new)}

    if max(len(lost), len(gained)) > _MOST_COMPARED or days(lost) != {old.day} or days(gained) != {new.day}:
        return False
    first, last = sorted((old.day, new.day))
    return _places_agree(old, new) and not any(first < day < last for day in days(listed))


def _is_same_series(old: Version, new: Version) -> bool:
    """A page gives a series its next date as its start, so that moves on."""
    return (
        old.event.is_series and new.event.is_series and _is_same_rule(old.event, new.event) and _places_agree(old, new)
    )


def _is_same_rule(old: Event, new: Event) -> bool:
    return old.recurrence == new.recurrence and old.start_time == new.start_time


def _is_retitled(old: Version, new: Version) -> bool:
    return _are_alike(old, new) and _places_agree(old, new)


def _are_alike(old: Version, new: Version) -> bool:
    return similarity(old.title, new.title) >= SIMILAR


def _places_agree(old: Version, new: Version) -> bool:
    one, other = (Venues().resolve(version.event.location, "") for version in (old, new))
    return compare_places(one, other, same_site=True) is not PlaceMatch.DIFFERENT


def _fields(event: Event) -> Hashable:
    place = event.location and (event.location.name, event.location.address)
    return event.title, event.start_minute, event.url, place


def _grouped(versions: Iterable[Version], group: Callable[[Version], Hashable]) -> dict[Hashable, list[Version]]:
    groups = defaultdict(list)
    for version in versions:
        groups[group(version)].append(version)
    return groups
