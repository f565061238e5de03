"""An event in short, as its own sightings give it: what is needed to compare it with other events."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from eventspider.consolidation.titles import SIMILAR, Title, similarity, title_words
from eventspider.consolidation.venues import Place, PlaceMatch, compare_places
from eventspider.items import Status, day_of, without_offset
from eventspider.text.iso import ONE_DAY


@dataclass(kw_only=True, eq=False)
class Outline:
    id: str
    order: int
    """Lower for an older event."""
    title: str
    title_key: str
    start: str
    end: str | None
    recurrence: str | None
    status: Status
    place: Place
    link: str
    first_seen: str
    is_hidden: bool
    sites: list[str]
    pages: list[str]
    """Those that stand by it."""
    sightings: list[str]
    parts: Mapping[str, int]
    """As in `Sighting`."""
    parted_from: str | None
    """The event that it was part of until a source moved that."""

    @property
    def day(self) -> str:
        return day_of(self.start)

    @property
    def last_day(self) -> str:
        return day_of(max(self.start, self.end or ""))

    @property
    def wall_clock(self) -> datetime:
        return datetime.fromisoformat(without_offset(self.start))

    @property
    def lasts_days(self) -> bool:
        """A night that goes on after midnight does not."""
        return bool(self.end and datetime.fromisoformat(without_offset(self.end)) - self.wall_clock >= ONE_DAY)

    @cached_property
    def words(self) -> Title:
        return title_words(self.title)

    def shares_a_site(self, other: Outline) -> bool:
        return not set(self.sites).isdisjoint(other.sites)

    def was_one_with(self, other: Outline) -> bool:
        return self.parted_from == other.id or other.parted_from == self.id

    def compare_place(self, other: Outline) -> PlaceMatch:
        """A link that both have makes up for a place that one lacks."""
        match = compare_places(self.place, other.place, self.shares_a_site(other))
        return PlaceMatch.SAME if match is PlaceMatch.UNKNOWN and self.link and self.link == other.link else match

    def likeness(self, other: Outline) -> float:
        """Of the titles, which may or may not name the place and the year."""
        context = self.place.name.union(other.place.name, self.place.city.split(), [self.start.partition("-")[0]])
        return similarity(self.words, other.words, context)

    def may_be(self, other: Outline) -> bool:
        """Whether neither title nor place tells them apart."""
        return self.compare_place(other) is not PlaceMatch.DIFFERENT and self.likeness(other) >= SIMILAR
