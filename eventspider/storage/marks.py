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
from eventspider.storage.rows import key_of


@dataclass(frozen=True)
class Marks:
    waiting: str
    taken: str
    """The two kinds of row."""

    def on(self, names: Iterable[str]) -> list[Json]:
        return _rows(self.waiting, names)

    def take(self, backend: Backend, more: Iterable[str] = ()) -> set[str]:
        """The marked names, and `more`. They stay marked until they are cleared."""
        names = {row["name"] for row in backend.find("marks", ("kind", "in", [self.waiting, self.taken]))}.union(more)
        if names:
            with backend.transaction():
                backend.put("marks", _rows(self.taken, names))
                backend.delete("marks", [row["key"] for row in self.on(names)])
        return names

    def are_left_over(self, backend: Backend) -> bool:
        """Whether a consolidation was cut short."""
        return bool(backend.distinct("marks", "kind", ("kind", "=", self.taken)))

    def keep(self, backend: Backend, names: Iterable[str]) -> None:
        """Mark names that the consolidator has come upon itself."""
        backend.put("marks", _rows(self.taken, names))

    def clear(self, backend: Backend, names: Iterable[str]) -> None:
        backend.delete("marks", [row["key"] for row in _rows(self.taken, names)])


DAYS = Marks("day", "day taken")
"""Days whose sightings or fixes changed."""
MOVES = Marks("move", "move taken")
"""Keys of sightings that went to another day or time."""
VISITS = Marks("visit", "visit taken")
"""A crawl's id and a site, with a space between them, if the crawl changed sightings there."""


@contextmanager
def marked(backend: Backend, marks: list[Json]) -> Iterator[None]:
    """Mark before a change, in case it is cut short, and after, in case a consolidation passed meanwhile."""
    backend.put("marks", marks)
    yield
    backend.put("marks", marks)


def _rows(kind: str, names: Iterable[str]) -> list[Json]:
    return [{"key": key_of(kind, name), "kind": kind, "name": name} for name in names]
