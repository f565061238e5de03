"""A date or time found on a page."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass

from eventspider.page.layout import Span

OTHER_ROLES = frozenset({"published", "deadline", "sale", "hours"})
"""The roles of a date or time that is not an event's own."""
NO_START_ROLES = OTHER_ROLES | {"end"}
FORMER_ROLES = frozenset({"former", "moved"})
"""The roles of a date that no longer holds. No finished mention has them."""


@dataclass(slots=True, kw_only=True)
class Mention:
    """One date, one time, or a date with the time that follows it."""

    span: Span
    """All its words: weekday, "from", time, zone."""
    day: dt.date | None = None
    """None for a time standing alone."""
    time: dt.time | None = None
    """The start of the show. It is the doors only when nothing else is given."""
    end_day: dt.date | None = None
    end_time: dt.time | None = None
    doors: dt.time | None = None
    more_times: tuple[dt.time, ...] = ()
    """Further showtimes."""
    after_midnight: bool = False
    """The time was written as 24:00 or later, so it falls on the morning after `day`."""
    running_on: dt.date | None = None
    """The day of the fetch, if `day` is the last day of something that has begun: "until 14 March"."""
    recurrence: str | None = None
    """An RRULE value; `day` is then the next occurrence."""
    zone: str | None = None
    """An IANA name, if the text names a zone."""
    role: str | None = None
    """What the words round it call it: event, end, doors, deadline, sale, published or hours."""
    has_year: bool = False
    has_weekday: bool = False
    weekday_conflict: bool = False
    numeric: bool = False
    ambiguous: bool = False
    """Day and month could be swapped, and the page gives no evidence."""
    relative: bool = False
    inherited: bool = False
    """The month or year comes from a heading or a grid."""
    from_attribute: bool = False
