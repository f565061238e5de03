"""A sighting with what consolidation needs to know beside the event."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from eventspider.items import FEED_METHODS, Event
from eventspider.records import PlaceOrigin

MANUAL_SITE = "(added)"
"""The site of the events that were added by hand."""


@dataclass(slots=True, eq=False)
class Sighting:
    event: Event
    site: str
    order: int = 0
    """Lower for a sighting that was stored earlier."""
    is_missed: bool = False
    """Whether the latest reading of its page lacks it."""
    is_withdrawn: bool = False
    """Whether that absence is believed."""
    translations: Sequence[str] = ()
    """The URLs of its page in all languages."""
    has_example: bool = False
    """Whether its page was taught itself, and is not merely like one that was."""
    is_row: bool = True
    """False for a feed's entry that has a link, and for an event that is alone on its page."""
    place_origin: PlaceOrigin = "stated"
    parts: Mapping[str, int] = field(default_factory=dict)
    """For each of the user's splits that it was in, the number of its part."""

    @property
    def is_own_page(self) -> bool:
        return not self.is_row and self.event.method not in FEED_METHODS


def are_kept_apart(one: Mapping[str, int], other: Mapping[str, int]) -> bool:
    """Whether a split has these `parts` on different sides."""
    return any(other.get(split, part) != part for split, part in one.items())
