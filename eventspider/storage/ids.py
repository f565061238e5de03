"""Finding an event by an id that it once had, or by the start of its id."""

from __future__ import annotations

from collections.abc import Iterable

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.base import Backend

_MOST_MERGES = 5
_MOST_NAMED = 3


def current_ids(backend: Backend, ids: Iterable[str]) -> dict[str, str]:
    """The ids that these events have now. One that was merged away is a sighting's key, whose identity has the new."""
    found: dict[str, str] = {}
    sought = {event_id: event_id for event_id in ids}
    for _ in range(_MOST_MERGES):
        if not sought:
            break
        present = set(backend.distinct("events", "key", ("key", "in", set(sought.values()))))
        found |= {given: key for given, key in sought.items() if key in present}
        identities = backend.get("identities", set(sought.values()) - present)
        sought = {given: identities[key]["event"] for given, key in sought.items() if key in identities}
    return found


def listed_rows(backend: Backend, ids: Iterable[str]) -> dict[str, Json]:
    """For each id that is known, the row of its event, or of the one that it is listed as part of."""
    current = current_ids(backend, ids)
    rows = backend.get("events", set(current.values()))
    rows |= backend.get("events", {row["part_of"] for row in rows.values() if row.get("part_of")})
    own = {given: rows[key] for given, key in current.items() if key in rows}
    return {given: rows.get(row.get("part_of", ""), row) for given, row in own.items()}


def full_id(backend: Backend, start: str) -> str:
    """The id of the one event that has, or had, an id with this start."""
    start = start.strip()
    start = start if current_ids(backend, [start]) else start.lower()
    ids = backend.distinct("events", "key", ("key", ">=", start), ("key", "<=", f"{start}~")) if start else []
    rows = {row["key"]: row for row in listed_rows(backend, [start] if start in ids or not ids else ids).values()}
    if not rows:
        raise EventspiderError(f"there is no event {start!r} in {backend.name}")
    if len(rows) > 1:
        named = ", ".join(f"{key} ({rows[key]['title']})" for key in sorted(rows)[:_MOST_NAMED])
        raise EventspiderError(f"{len(rows):,} events have an id that starts with {start!r}, such as {named}")
    return next(iter(rows))
