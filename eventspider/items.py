"""What eventspider returns. Absent values are None, never guessed."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from datetime import date
from typing import Any, Literal

Kind = Literal["single", "multi", "none"]
Method = Literal[
    "markup", "embedded", "link", "feed", "json", "xml", "rss", "model", "pattern", "wrapper", "taught", "manual"
]
Status = Literal["scheduled", "cancelled", "postponed"]

FEED_METHODS = frozenset({"feed", "json", "xml", "rss"})
"""The methods that read a response which is data alone, with no page to show it."""
MARKED_METHODS = frozenset({"markup", "embedded", "link"})
"""The methods that read what a page states as data, beside its text."""
DECLARED_METHODS = FEED_METHODS | MARKED_METHODS

CATEGORIES = (
    "music",
    "education",
    "social",
    "exhibition",
    "sports",
    "business",
    "food",
    "theater",
    "comedy",
    "dance",
    "film",
    "civic",
    "other",
)


@dataclass(kw_only=True, slots=True)
class Location:
    """Where an event takes place."""

    name: str | None = None
    """The venue or room."""
    address: str | None = None
    """The street address, without city and postal code."""
    city: str | None = None
    region: str | None = None
    """The state, province or county."""
    postal_code: str | None = None
    country: str | None = None
    """An ISO 3166-1 alpha-2 code."""
    lat: float | None = None
    lon: float | None = None
    """The page's own coordinates, or else the city's."""
    online: bool = False
    """Whether one can attend over the internet."""

    @property
    def label(self) -> str | None:
        """What to call the place: its name, or else its address."""
        return self.name or self.address


@dataclass(kw_only=True, slots=True)
class Price:
    """What it costs to attend; 0 is free."""

    min: float
    max: float
    currency: str | None = None
    """An ISO 4217 code."""


@dataclass(kw_only=True, slots=True)
class Exceptions:
    """Where a series departs from its rule."""

    skipped: list[str] = field(default_factory=list)
    """The days, or starts to the minute, on which the rule's occurrence does not take place."""
    added: list[dict[str, Any]] = field(default_factory=list)
    """Further occurrences, such as moved or cancelled ones: `start`, `end` and the other fields that differ."""


@dataclass(kw_only=True, slots=True)
class Event:
    """What one page says about an event (a sighting), or several sightings merged."""

    id: str = ""
    """Stable across crawls."""
    title: str
    start: str
    """ISO 8601 wall-clock time at the venue: a day, or a day and time with the offset when the zone is known."""
    end: str | None = None
    """Like `start`. A day alone is the last day."""
    doors: str | None = None
    """When the doors open, like `start`."""
    recurrence: str | None = None
    """An RRULE value, such as `FREQ=MONTHLY;BYDAY=2TU`."""
    exceptions: Exceptions | None = None
    """Of a series. Those of one of its occurrences are empty."""
    timezone: str | None = None
    """An IANA name."""
    status: Status = "scheduled"
    location: Location | None = None
    description: str | None = None
    category: str | None = None
    """One of `CATEGORIES`."""
    image: str | None = None
    price: Price | None = None
    ticket_url: str | None = None
    url: str | None = None
    """The event's own page."""
    source_url: str | None = None
    """The page it was read from."""
    page_created: str | None = None
    """That page's creation time, ISO 8601."""
    method: Method = "model"
    confidence: float = 0.0
    """The probability that title, day and place are all right."""
    sources: list[str] | None = None
    """Every page that lists it. Consolidated events only, like `first_seen` and `last_seen`."""
    first_seen: str | None = None
    last_seen: str | None = None

    @property
    def is_series(self) -> bool:
        """Whether it is a series, or an occurrence of one."""
        return bool(self.recurrence or self.exceptions)

    @property
    def first_day(self) -> date:
        return date_of(self.start)

    @property
    def last_day(self) -> date:
        """The day of `end`, or else of `start`. Of a series, that of its first occurrence."""
        return date_of(max(self.start, self.end or ""))

    @property
    def start_time(self) -> str:
        """Such as `19:30`; empty if only the day is known."""
        return time_of(self.start)

    @property
    def start_minute(self) -> str:
        """`start` as it is compared: such as `2027-03-06T19:30`, or the day alone."""
        return minute_of(self.start)

    @property
    def place_name(self) -> str | None:
        return self.location.label if self.location else None

    def to_dict(self) -> dict[str, Any]:
        """The event, ready for JSON. It has `exceptions` only if there are any."""
        values = asdict(self)
        if self.exceptions in (None, Exceptions()):
            del values["exceptions"]
        return values


# The parts of a value such as `2027-03-06T19:30:00+01:00`. A part that it lacks is empty.


def day_of(value: str | None) -> str:
    return (value or "")[:10]


def time_of(value: str | None) -> str:
    """The hour and minute."""
    return (value or "")[11:16]


def minute_of(value: str | None) -> str:
    """The day, hour and minute."""
    return (value or "")[:16]


def offset_of(value: str) -> str:
    return value[19:]


def without_offset(value: str) -> str:
    return value[:19]


def date_of(value: str) -> date:
    return date.fromisoformat(day_of(value))


_NESTED: dict[str, type] = {"location": Location, "price": Price, "exceptions": Exceptions}


def event_from_dict(values: dict[str, Any]) -> Event:
    """The inverse of `Event.to_dict`."""
    return Event(**_typed(values))


def with_fields(event: Event, values: dict[str, Any]) -> Event:
    """A copy with some fields replaced, which are given as `Event.to_dict` gives them."""
    return replace(event, **_typed(values))


def _typed(values: dict[str, Any]) -> dict[str, Any]:
    return values | {name: kind(**values[name]) for name, kind in _NESTED.items() if values.get(name)}


@dataclass(kw_only=True, slots=True)
class PageResult:
    """What `extract` found on a page."""

    kind: Kind = "none"
    events: list[Event] = field(default_factory=list)
    """In page order."""
    title: str | None = None
    """The page's headline."""
    created: str | None = None
    """The page's creation time, ISO 8601."""
    skipped: str | None = None
    """Why the page was not read."""
    left_out: dict[str, int] = field(default_factory=dict)
    """What was left out of a feed, and how many of each."""

    def to_dict(self) -> dict[str, Any]:
        """The result, ready for JSON."""
        events = [event.to_dict() for event in self.events]
        return {
            "kind": self.kind,
            "title": self.title,
            "created": self.created,
            "skipped": self.skipped,
            "left_out": self.left_out,
            "events": events,
        }
