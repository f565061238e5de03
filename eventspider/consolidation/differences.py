"""How two versions of an event differ, to someone who reads the calendar."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from eventspider.consolidation.running import is_still_running, starts_when_seen
from eventspider.items import Event, Exceptions, date_of
from eventspider.recurrence.occurrences import next_occurrences
from eventspider.text.iso import ONE_DAY

ChangeKind = Literal["new", "moved", "changed", "cancelled", "removed"]

PUBLISHED_FIELDS = (
    "title",
    "start",
    "end",
    "doors",
    "recurrence",
    "exceptions",
    "timezone",
    "status",
    "location",
    "description",
    "category",
    "image",
    "price",
    "ticket_url",
    "url",
)


def changed_fields(before: Event, after: Event) -> list[str]:
    """A start that has only moved on with the days is no change: that of a series, or of a running event."""
    if before.is_series and after.is_series:
        before, after = _from_day_on(before, after), _from_day_on(after, after)
    elif is_still_running(before, after) and starts_when_seen(after, after.last_seen):
        before = replace(before, start=after.start)
    return [name for name in PUBLISHED_FIELDS if getattr(before, name) != getattr(after, name)]


def kind_of_change(before: Event, after: Event, fields: list[str]) -> ChangeKind:
    if "status" in fields and after.status == "cancelled":
        return "cancelled"
    return "moved" if "start" in fields and before.start_minute != after.start_minute else "changed"


def _from_day_on(series: Event, latest: Event) -> Event:
    """The series without the dates that have passed and that its `latest` version has dropped."""
    day = min(latest.first_day, date_of(latest.last_seen or latest.start))
    if series.first_day < day + ONE_DAY and (ahead := next_occurrences(replace(series, exceptions=None), day, 1)):
        series = replace(ahead[0], exceptions=series.exceptions)
    known = series.exceptions or Exceptions()
    skipped = [start for start in known.skipped if date_of(start) >= day]
    added = [fields for fields in known.added if date_of(fields["start"]) >= day]
    return replace(series, exceptions=Exceptions(skipped=skipped, added=added))
