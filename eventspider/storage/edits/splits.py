"""Splits: groups of sightings that the user said are different events."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from uuid import uuid4

from eventspider.records import Json
from eventspider.storage.backends.base import Backend


def split_row(groups: Iterable[list[str]]) -> Json:
    return {"key": uuid4().hex, "groups": [{"sightings": keys} for keys in groups]}


def sightings_in(split: Json) -> list[str]:
    return [key for group in _groups(split) for key in group]


def load_parts(backend: Backend) -> dict[str, dict[str, int]]:
    """By key, each sighting's `parts`."""
    parts: dict[str, dict[str, int]] = defaultdict(dict)
    for split in backend.find("splits"):
        for number, group in enumerate(split["groups"]):
            for key in group["sightings"]:
                parts[key][split["key"]] = number
    return dict(parts)


def pass_on_parts(backend: Backend, successors: Mapping[str, str]) -> None:
    """A sighting that continues another, as on a new page, is on that one's side. `successors` are by its key."""
    changed = []
    for split in backend.find("splits") if successors else ():
        known = set(sightings_in(split))
        new = {old: key for old, key in successors.items() if old in known and key not in known}
        if new:
            groups = ([*keys, *(new[key] for key in keys if key in new)] for keys in _groups(split))
            changed.append(split_row(groups) | {"key": split["key"]})
    backend.put("splits", changed)


def reunited(backend: Backend, keys: set[str]) -> dict[str, Json | None]:
    """By key, the splits that part these sightings, with them on one side. None if nothing is left of one."""
    rows: dict[str, Json | None] = {}
    for split in backend.find("splits"):
        others = [group for group in _groups(split) if keys.isdisjoint(group)]
        sides = [group for group in _groups(split) if group not in others]
        if len(sides) > 1:
            united = [key for group in sides for key in group]
            rows[split["key"]] = split_row([united, *others]) | {"key": split["key"]} if others else None
    return rows


def _groups(split: Json) -> list[list[str]]:
    return [group["sightings"] for group in split["groups"]]


def groups_by_source(rows: list[Json]) -> list[list[str]]:
    """An event's sightings by site; if one site has all that still stand, by page; or else one by one."""
    standing = [row for row in rows if not row["missed_in"]] or rows
    name = next((name for name in ("site", "page") if len({row[name] for row in standing}) > 1), "key")
    return grouped(standing if name == "key" else rows, lambda row: row[name])


def grouped(rows: Iterable[Json], group_of: Callable[[Json], object]) -> list[list[str]]:
    groups = defaultdict(list)
    for row in rows:
        groups[group_of(row)].append(row["key"])
    return list(groups.values())
