"""An event as data states it: in JSON or XML, in an RSS item, or in a link that adds it to a calendar."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date

from eventspider.extraction.sources.data.records.times import Times
from eventspider.items import Location, Status


@dataclass(kw_only=True, slots=True, eq=False)
class Record:
    """In plain text, but with its times, place and links as they are written."""

    title: str
    times: Times
    timezone: str | None = None
    default_zone: str | None = None
    """One that its source names, but not for this event. The zone of its town goes before it."""
    is_utc_true: bool | None = None
    """Whether its times in UTC really are; None if that has to be worked out."""
    recurrence: str | None = None
    skipped: list[date] = field(default_factory=list)
    status: Status = "scheduled"
    is_private: bool = False
    location: Location | None = None
    description: str | None = None
    price: str | None = None
    is_free: bool = False
    url: str | None = None
    image: str | None = None
    ticket_url: str | None = None
    uid: str | None = None
    is_listed: bool = False
    """Whether it stands in a list that is called one of events."""
