"""A site's wrappers. Those that were taught or dropped have tables of their own, which learning never changes."""

from __future__ import annotations

from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.backends.tables import Table
from eventspider.storage.rows import key_of

WRAPPER_TABLES: tuple[Table, ...] = ("dropped_wrappers", "wrappers", "examples")
"""In the order of reading: a wrapper that was learned again hides the dropped one with its id."""


def wrapper_row(site: str, wrapper_id: str, wrapper: Json) -> tuple[Table, Json]:
    table: Table = "dropped_wrappers" if "dropped" in wrapper else "wrappers"
    return table, {"key": key_of(site, wrapper_id), "site": site, "id": wrapper_id, "wrapper": wrapper}


def save_wrapper(backend: Backend, site: str, wrapper_id: str, wrapper: Json) -> None:
    table, row = wrapper_row(site, wrapper_id, wrapper)
    with backend.transaction():
        backend.put(table, [row])
        if table == "dropped_wrappers":
            delete_wrapper(backend, site, wrapper_id)


def delete_wrapper(backend: Backend, site: str, wrapper_id: str) -> None:
    backend.delete("wrappers", [key_of(site, wrapper_id)])
