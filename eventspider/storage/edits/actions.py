"""Actions: what one edit changed, kept so that it can be undone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.backends.tables import Table
from eventspider.storage.comparing.joins import parts_of
from eventspider.storage.edits.added import sightings_by_key
from eventspider.storage.edits.splits import sightings_in
from eventspider.storage.edits.venue_names import days_at
from eventspider.storage.fixes.records import Fix, fix_row, load_fixes
from eventspider.storage.ids import current_ids
from eventspider.storage.marks import DAYS, marked
from eventspider.storage.rows import exact_stamp
from eventspider.storage.sites.rules import days_of_sites
from eventspider.text.urls import is_within

_DIGITS = 9


@dataclass(frozen=True, slots=True)
class Action:
    id: str
    """Its number."""
    at: datetime
    summary: str
    event_ids: list[str]


@dataclass(frozen=True, slots=True)
class Step:
    """A change to one row. None stands for no row."""

    table: Table
    key: str
    before: Json | None
    after: Json | None

    def subjects(self) -> set[tuple[str, ...]]:
        """What it changes. Each part of a fix is a subject of its own."""
        if self.table != "fixes":
            return {(self.table, self.key)}
        return {(self.table, self.key, name) for name in _fix(self.before).differences(_fix(self.after))}


def steps_to(backend: Backend, table: Table, rows: dict[str, Json | None]) -> list[Step]:
    """The steps that put these rows, by key, in the place of the stored ones."""
    stored = backend.get(table, rows)
    return [Step(table, key, stored.get(key), row) for key, row in rows.items() if row != stored.get(key)]


def perform(backend: Backend, summary: str, event_ids: list[str], steps: list[Step]) -> Action:
    """The caller holds the lock. The action is kept first, so that one which is cut short can be undone too."""
    number = int(max(backend.distinct("actions", "key"), default="0")) + 1
    row = {"key": f"{number:0{_DIGITS}}", "state": "done", "at": exact_stamp(datetime.now(UTC)), "summary": summary}
    done: Json = row | {"event_ids": event_ids, "steps": list(map(asdict, steps))}
    with backend.transaction():
        backend.put("actions", [done])
        _apply(backend, steps)
    return _action(done)


def revert(backend: Backend, action_id: str) -> Action:
    """The caller holds the lock."""
    key = action_id.strip().zfill(_DIGITS)
    rows = list(backend.find("actions", ("key", ">=", key), ("state", "=", "done")))
    row = next((row for row in rows if row["key"] == key), None)
    if row is None:
        raise EventspiderError(f"there is no action {action_id!r} to undo")
    subjects = _subjects(row)
    if later := [_action(other) for other in rows if other["key"] > key and _subjects(other) & subjects]:
        raise EventspiderError(f"action {later[-1].id} has changed the same since: undo that first")
    steps = _steps(row)
    inverse = [Step(step.table, step.key, step.after, step.before) for step in steps if step.table != "fixes"]
    with backend.transaction():
        _apply(backend, inverse + _reverted_fixes(backend, [step for step in steps if step.table == "fixes"]))
        backend.put("actions", [{"key": key, "state": "undone"}])
    return _action(row)


def latest_actions(backend: Backend, limit: int) -> list[Action]:
    keys = backend.distinct("actions", "key", ("state", "=", "done"))[::-1][:limit]
    rows = backend.get("actions", keys)
    return [_action(rows[key]) for key in keys]


def erase_actions(backend: Backend, *, event_ids: Set[str] = frozenset(), domain: str | None = None) -> None:
    """Drop the actions on these events or the domain's sites, but not what they did. Their numbers stay taken."""

    def is_affected(row: Json) -> bool:
        if domain is None:
            return not event_ids.isdisjoint(row["event_ids"])
        changed = (one for step in _steps(row) for one in (step.before, step.after) if one)
        return any(is_within(one.get("site", ""), domain) for one in changed)

    rows = filter(is_affected, backend.find("actions", ("state", "=", "done")))
    backend.put("actions", [{"key": row["key"], "state": "erased"} for row in rows])


def _reverted_fixes(backend: Backend, steps: list[Step]) -> list[Step]:
    """Consolidation may have passed a fix to another id or joined its event with others, so no row is just put back."""
    fixes, ids = load_fixes(backend), current_ids(backend, [step.key for step in steps])
    parts = parts_of(backend, ids.values())
    changed: dict[str, Fix] = {}
    for step in steps:
        event_id = ids.get(step.key, step.key)
        before, after = _fix(step.before), _fix(step.after)
        changed[event_id] = (fixes | changed).get(event_id, Fix()).reverted(before, after)
        if before.hidden != after.hidden:
            for part in set(parts.get(event_id, ())).difference(changed):
                changed[part] = fixes.get(part, Fix()).reverted(Fix(hidden=before.hidden), Fix(hidden=after.hidden))
    return steps_to(backend, "fixes", {event_id: fix_row(event_id, fix) for event_id, fix in changed.items()})


def _apply(backend: Backend, steps: list[Step]) -> None:
    by_table: dict[Table, list[Step]] = defaultdict(list)
    for step in steps:
        by_table[step.table].append(step)
    days = {day for table, own in by_table.items() for day in _days_affected(backend, table, own)}
    with marked(backend, DAYS.on(days)):
        for table, own in by_table.items():
            backend.put(table, [step.after for step in own if step.after])
            backend.delete(table, [step.key for step in own if not step.after])


def _days_affected(backend: Backend, table: Table, steps: list[Step]) -> Iterator[str]:
    rows = [row for step in steps for row in (step.before, step.after) if row]
    match table:
        case "fixes":
            yield from backend.distinct("events", "cluster_day", ("key", "in", [step.key for step in steps]))
        case "added_events":
            yield from (row["day"] for row in rows)
        case "splits":
            keys = [key for row in rows for key in sightings_in(row)]
            yield from (row["day"] for row in sightings_by_key(backend, keys).values())
        case "venue_names":
            yield from days_at(backend, [row[name] for row in rows for name in ("spelling", "name")])
        case "rules":
            yield from days_of_sites(backend, [row["site"] for row in rows])


def _fix(row: Json | None) -> Fix:
    return Fix(**row["fix"]) if row else Fix()


def _steps(row: Json) -> list[Step]:
    return [Step(**step) for step in row["steps"]]


def _subjects(row: Json) -> set[tuple[str, ...]]:
    return {subject for step in _steps(row) for subject in step.subjects()}


def _action(row: Json) -> Action:
    return Action(row["key"].lstrip("0"), datetime.fromisoformat(row["at"]), row["summary"], row["event_ids"])
