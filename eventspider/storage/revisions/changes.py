"""What has changed in the listing since a moment, as the log of revisions tells it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from eventspider.consolidation.differences import ChangeKind, changed_fields, kind_of_change
from eventspider.items import Event, without_offset
from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.listing import Listing
from eventspider.storage.rows import exact_stamp, unpack

CHANGE_KINDS: tuple[ChangeKind, ...] = ("cancelled", "moved", "removed", "changed", "new")
"""The most pressing first."""


@dataclass(frozen=True, slots=True)
class Change:
    kind: ChangeKind
    event: Event
    """As it is now; if it was removed, as it was last listed."""
    before: Event | None
    fields: list[str]
    """Those that differ."""
    listing: Listing | None = "listed"
    """Of a removed event, what it is now. None if it was merged into another, or deleted."""


def find_changes(backend: Backend, since: datetime | None, limit: int | None) -> list[Change]:
    """By kind, then by start, with at most `limit` of each kind."""
    new, others = _net_changes(backend, since)
    rows = backend.get("events", new[:limit])
    changes = others + [Change("new", unpack(rows[key]), None, []) for key in new[:limit] if key in rows]
    return [change for kind in CHANGE_KINDS for change in [one for one in changes if one.kind == kind][:limit]]


def count_changes(backend: Backend, since: datetime | None) -> Counter[ChangeKind]:
    new, others = _net_changes(backend, since)
    return Counter[ChangeKind]({"new": len(new)}) + Counter(change.kind for change in others)


def _net_changes(backend: Backend, since: datetime | None) -> tuple[list[str], list[Change]]:
    """The ids of the new events, and the other changes. What was undone again, or was over already, is left out."""
    began = exact_stamp(since) if since else max(backend.distinct("crawls", "at"), default="")
    first: dict[str, Json] = {}
    last: dict[str, Json] = {}
    for row in backend.find("changes", ("at", ">=", began), order="at"):
        first.setdefault(row["event"], row)
        last[row["event"]] = row
    upcoming = [key for key, row in last.items() if max(row["last_day"], first[key]["last_day"]) >= row["today"]]
    ids = sorted(upcoming, key=lambda key: (without_offset(last[key]["start"]), key))
    rows = backend.get("events", [key for key in ids if first[key]["before"]])
    others = (_change(first[key], last[key], rows.get(key)) for key in ids if first[key]["before"])
    return [key for key in ids if not first[key]["before"] and last[key]["is_listed"]], list(filter(None, others))


def _change(first: Json, last: Json, row: Json | None) -> Change | None:
    before = unpack(first["before"])
    if row is None or not last["is_listed"]:
        return Change("removed", unpack(last["before"] or first["before"]), before, [], row["listing"] if row else None)
    event = unpack(row)
    fields = changed_fields(before, event)
    return Change(kind_of_change(before, event, fields), event, before, fields) if fields else None
