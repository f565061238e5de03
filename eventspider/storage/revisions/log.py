"""How each listed event has changed: its sequence number, and a log of what it was before."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain

from eventspider.consolidation.differences import PUBLISHED_FIELDS, changed_fields
from eventspider.records import Json
from eventspider.storage.backends.base import Backend, batches
from eventspider.storage.rows import exact_stamp, key_of, pack, stamp, unpack

KEPT_DAYS = 90
"""For which the log goes back."""
_DAYS_AT_ONCE = 50
_EVENTS_AT_ONCE = 1_000


@dataclass(frozen=True, slots=True)
class Revision:
    sequence: int
    """From 0. It rises whenever the event changes, or leaves the listing."""
    modified: datetime


def state_of(row: Json) -> str | None:
    """Of an event's row: its id, and a digest of what is published. None unless it is listed."""
    if row["listing"] != "listed":
        return None
    published = json.dumps([row.get(name) for name in PUBLISHED_FIELDS])
    return f"{row['key']} {key_of(row['cluster_day'], published)}"


def record_changes(backend: Backend, days: Sequence[str]) -> None:
    """Compare the events of these days with their latest revisions. Safe to repeat."""
    for some in batches(days, _DAYS_AT_ONCE):
        now, then = (set(backend.distinct(table, "state", ("day", "in", some))) for table in ("outlines", "revisions"))
        for ids in batches(sorted({state.rpartition(" ")[0] for state in now ^ then}), _EVENTS_AT_ONCE):
            _record(backend, ids)


def first_revision(row: Json) -> Json:
    """Of a listed event that has not changed since it was first seen."""
    return _listed(row) | {"version": _version(row["key"], 0, datetime.fromisoformat(row["first_seen"]))}


def _version(event_id: str, sequence: int, modified: datetime) -> str:
    """A revision as one field, which can be read without the snapshot."""
    return f"{event_id} {sequence} {stamp(modified)}"


def _parsed(version: str) -> tuple[str, Revision]:
    event_id, sequence, modified = version.rsplit(" ", 2)
    return event_id, Revision(int(sequence), datetime.fromisoformat(modified))


def _next_version(event_id: str, version: str | None, now: datetime) -> str:
    """Its time is a later one even for a second change within a second."""
    if version is None:
        return _version(event_id, 0, now)
    _, last = _parsed(version)
    return _version(event_id, last.sequence + 1, max(now, last.modified + timedelta(seconds=1)))


def _record(backend: Backend, ids: Sequence[str]) -> None:
    rows = {key: row for key, row in backend.get("events", ids).items() if row["listing"] == "listed"}
    earlier = backend.get("revisions", ids)
    now = datetime.now(UTC)
    revisions, changes = [], []
    for key in ids:
        row, old = rows.get(key), earlier.get(key, {"version": None, "state": None, "snapshot": None})
        new = _listed(row) if row else {"key": key, "day": None, "state": None, "snapshot": None}
        if row and old["snapshot"] and not changed_fields(unpack(old["snapshot"]), unpack(row)):
            revisions.append(old | new)
        elif row or old["state"]:
            revisions.append(new | {"version": _next_version(key, old["version"], now)})
            is_erased = old["state"] and not old["snapshot"]
            changes += [] if is_erased else [_change_row(key, old, new, now)]
    with backend.transaction():
        backend.put("changes", changes)
        backend.put("revisions", revisions)


def _listed(row: Json) -> Json:
    values = {"key": row["key"], "day": row["cluster_day"], "state": state_of(row)}
    return values | {"start": row["start"], "last_day": row["last_day"], "snapshot": pack(unpack(row))}


def _change_row(event_id: str, old: Json, new: Json, now: datetime) -> Json:
    return {
        "key": key_of(event_id, old["version"] or ""),
        "event": event_id,
        "at": exact_stamp(now),
        "today": now.astimezone().date().isoformat(),
        "before": old["snapshot"],
        "is_listed": bool(new["state"]),
        "start": new.get("start") or old["start"],
        "last_day": max(old.get("last_day", ""), new.get("last_day", "")),
    }


def load_revisions(backend: Backend, ids: Iterable[str]) -> dict[str, Revision]:
    found = (
        backend.distinct("revisions", "version", ("key", "in", some)) for some in batches(set(ids), _EVENTS_AT_ONCE)
    )
    return dict(map(_parsed, chain.from_iterable(found)))


def erase_history(backend: Backend, ids: Iterable[str]) -> None:
    """Keep nothing of what these events were. Their days' next consolidation raises the sequence, but logs nothing."""
    ids = list(ids)
    backend.delete("changes", backend.distinct("changes", "key", ("event", "in", ids)))
    listed = (row for row in backend.get("revisions", ids).values() if row["state"])
    backend.put("revisions", [row | {"snapshot": None, "state": f"{row['key']} erased"} for row in listed])


def note_crawls(backend: Backend, crawls: Iterable[str]) -> None:
    """Keep when each crawl first wrote. The days of an archive that is read in one run count as one crawl."""
    runs = {key_of(crawl.rpartition("/")[2]) for crawl in crawls}
    if new := runs - backend.get("crawls", runs).keys():
        backend.put("crawls", [{"key": run, "at": exact_stamp(datetime.now(UTC))} for run in new])


def expire_changes(backend: Backend) -> None:
    last = exact_stamp(datetime.now(UTC) - timedelta(days=KEPT_DAYS))
    for table in ("changes", "crawls"):
        if expired := backend.distinct(table, "key", ("at", "<=", last)):
            backend.delete(table, expired)
