"""Examples, each with its wrapper and the copy of the page that it was taught on."""

from __future__ import annotations

from eventspider.records import Json, PageCopy
from eventspider.site.examples import Example
from eventspider.storage.backends.base import Backend
from eventspider.storage.copies import copy_row
from eventspider.text.urls import host_of


def save_example(backend: Backend, example: Example, wrapper: Json, copy: PageCopy | None) -> None:
    row = {"key": example.id, "id": example.id, "site": example.site, "host": host_of(example.url)}
    with backend.transaction():
        if copy:
            backend.put("example_copies", [copy_row(example.id, copy)])
        else:
            backend.delete("example_copies", [example.id])
        backend.put("examples", [row | {"example": example.to_json(), "wrapper": wrapper}])


def example_copy(backend: Backend, example_id: str) -> PageCopy | None:
    row = backend.get("example_copies", [example_id]).get(example_id)
    return PageCopy.from_json(row["copy"]) if row else None


def delete_example(backend: Backend, example_id: str) -> None:
    with backend.transaction():
        backend.delete("example_copies", [example_id])
        backend.delete("examples", [example_id])
