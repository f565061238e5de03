"""Marks for the work that consolidation has yet to do.

A writer leaves a mark. The consolidator turns it into a second kind before it reads anything, and removes that one
when it is done. So neither a write meanwhile nor a crash leaves anything out of date without a mark.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.rows import note


@dataclass(frozen=True)
class Marks:
    waiting: str
    taken: str
    """The kinds of note."""

    def on(self, names: Iterable[str]) -> list[Json]:
        return [note(self.waiting, name=name) for name in names]

    def take(self, backend: Backend, more: Iterable[str] = ()) -> set[str]:
        """The marked names, and `more`. They stay marked until they are cleared."""
        names = {row["name"] for row in backend.find("notes", ("kind", "in", [self.waiting, self.taken]))}.union(more)
        if names:
            with backend.transaction():
                backend.put("notes", [note(self.taken, name=name) for name in names])
                backend.delete("notes", [row["key"] for row in self.on(names)])
        return names

    def clear(self, backend: Backend, names: Iterable[str]) -> None:
        backend.delete("notes", [note(self.taken, name=name)["key"] for name in names])


DAYS = Marks("changed", "redoing")
"""Days whose sightings or fixes changed."""
MOVES = Marks("moved", "following")
"""Keys of sightings that went to another day or time."""
VISITS = Marks("revised", "reviewing")
"""A crawl's id and a site, with a space between them, if the crawl changed sightings there."""


@contextmanager
def marked(backend: Backend, marks: list[Json]) -> Iterator[None]:
    """Mark before a change, in case it is cut short, and after, in case a consolidation passed meanwhile."""
    backend.put("notes", marks)
    yield
    backend.put("notes", marks)
