"""A calendar: events with what its agenda and its feeds say about them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from tzlocal import get_localzone_name

from eventspider.formats.credits import Sources
from eventspider.items import Event

if TYPE_CHECKING:
    from eventspider.storage import Revision

DEFAULT_LOCALE = "en_GB"
MAIN_FEED = "events.ics"


@dataclass(frozen=True, kw_only=True)
class Calendar:
    events: Sequence[Event]
    """In order of start, with their rules expanded."""
    today: date = field(default_factory=date.today)
    title: str | None = None
    locale: str = DEFAULT_LOCALE
    zone: str | None = None
    """The zone in which times without one are meant. By default it is the events' `home_zone`."""
    is_published: bool = False
    """Whether it is part of a site, where the feeds lie beside the agenda."""
    url: str | None = None
    """The address of that site, with a closing slash."""
    sources: Sources = field(default_factory=dict)
    revisions: Mapping[str, Revision] = field(default_factory=dict)
    """By event id."""


def category_of(event: Event) -> str:
    """The category that it is filed under."""
    return event.category or "other"


def feed_name(category: str) -> str:
    return f"{category}.ics"


def home_zone(events: Iterable[Event]) -> str | None:
    """The events' commonest zone, or else the user's."""
    zones = Counter(event.timezone for event in events if event.timezone)
    if zones:
        return zones.most_common(1)[0][0]
    try:
        return ZoneInfo(os.environ.get("EVENTSPIDER_TIMEZONE") or get_localzone_name() or "").key
    except (LookupError, ValueError, OSError):
        return None


def today_in(zone: str | None) -> date:
    return datetime.now(ZoneInfo(zone) if zone else None).date()
