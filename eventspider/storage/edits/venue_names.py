"""The one name that the user gave to a venue's spellings, on all sites."""

from __future__ import annotations

from collections.abc import Iterable

from eventspider.consolidation.venues import spelling_key
from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.rows import key_of


def venue_name_row(spelling: str, name: str) -> Json:
    return {"key": key_of(spelling_key(spelling)), "spelling": spelling, "name": name}


def names_by_spelling(rows: Iterable[Json]) -> dict[str, str]:
    return {row["spelling"]: row["name"] for row in rows}


def load_venue_names(backend: Backend) -> dict[str, str]:
    """By `spelling_key`."""
    return {spelling_key(row["spelling"]): row["name"] for row in backend.find("venue_names")}


def days_at(backend: Backend, spellings: Iterable[str]) -> list[str]:
    """The days with an event whose place has one of these spellings."""
    keys = set(map(spelling_key, spellings))
    names = [name for name in backend.distinct("outlines", "venue") if spelling_key(name) in keys]
    return backend.distinct("outlines", "day", ("venue", "in", names)) if names else []
