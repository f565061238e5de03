"""Keeping up to date which events are listed as one. All that is here follows from the pairs and the user's merges."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import asdict

from eventspider.consolidation.conflicts.joining import Join, joins_of
from eventspider.storage.backends.base import Backend
from eventspider.storage.comparing.outlines import to_outline
from eventspider.storage.fixes.records import load_fixes
from eventspider.storage.ids import current_ids
from eventspider.storage.marks import DAYS


def load_joins(backend: Backend) -> list[Join]:
    return [Join(**row["join"]) for row in backend.find("joins")]


def load_join(backend: Backend, event_id: str) -> Join | None:
    """That which is listed under this id."""
    row = backend.get("joins", [event_id]).get(event_id)
    return Join(**row["join"]) if row else None


def parts_of(backend: Backend, ids: Iterable[str]) -> dict[str, list[str]]:
    """For each event, the ids of all that are listed as one under its id; at least its own."""
    ids = list(ids)
    joins = backend.get("joins", ids)
    return {event_id: list(joins[event_id]["join"]["parts"]) if event_id in joins else [event_id] for event_id in ids}


def update_joins(backend: Backend, rebuilt: Container[str]) -> set[str]:
    """After these days were rebuilt. Gives the days that must be rebuilt for the joins, which it has marked."""
    stored = {join.id: join for join in load_joins(backend)}
    joins = {join.id: join for join in _wanted(backend)}
    changed = [join for join in (*stored.values(), *joins.values()) if stored.get(join.id) != joins.get(join.id)]
    days = {day for join in changed for day in join.days.values()}
    touched = (join for join in joins.values() if any(day in rebuilt for day in join.days.values()))
    days.update(join.days[join.id] for join in touched if join.days[join.id] not in rebuilt)
    if days:
        with backend.transaction():
            DAYS.keep(backend, days)
            new = (join for join in joins.values() if join != stored.get(join.id))
            backend.put("joins", [{"key": join.id, "join": asdict(join)} for join in new])
            backend.delete("joins", stored.keys() - joins.keys())
    return days


def _wanted(backend: Backend) -> list[Join]:
    given = {event_id: fix.merged_into for event_id, fix in load_fixes(backend).items() if fix.merged_into}
    current = current_ids(backend, given.values())
    merges = {event_id: current[target] for event_id, target in given.items() if target in current}
    rulings = sorted(
        (loser, row["winner"])
        for row in backend.find("pairs", ("winner", ">=", ""))
        for loser in row["ids"]
        if loser != row["winner"]
    )
    rows = backend.get("outlines", {event_id for pair in (*merges.items(), *rulings) for event_id in pair})
    return joins_of(merges, rulings, {event_id: to_outline(row) for event_id, row in rows.items()})
