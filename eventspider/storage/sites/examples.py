"""Examples, each with its wrapper and the copy of the page that it was taught on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from eventspider.records import Json, PageCopy
from eventspider.site.examples import Example
from eventspider.storage.backends.base import Backend
from eventspider.storage.copies import copy_row
from eventspider.text.urls import host_of, plain_url

_FEW_NEW_NAMES = 3
"""So many classes and ids may come with a notice that a list is empty."""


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


def outdated(backend: Backend, rows: list[Json]) -> Iterator[Json]:
    """The rows of the examples whose rules no longer fit their own page."""
    by_site = defaultdict(list)
    for row in rows:
        if row["wrapper"]["rules"]:
            by_site[row["site"]].append(row)
    for site, examples in by_site.items():
        in_order = sorted(backend.find("pages", ("site", "=", site)), key=lambda page: page["last_read"])
        pages = {plain_url(page["url"]): page for page in in_order if not page["gone_in"]}
        for row in examples:
            page = pages.get(plain_url(row["example"]["url"]))
            if page and _is_redesigned(backend, page, row["wrapper"]):
                yield row


def _is_redesigned(backend: Backend, page: Json, wrapper: Json) -> bool:
    """An empty list is no redesign: it has lost the classes of its rows, but gained few."""
    is_newer = page["last_read"] and datetime.fromisoformat(page["last_read"]).timestamp() > wrapper["confirmed"]
    if not is_newer or page["wrapper"] == wrapper["id"]:
        return False
    taught, now = int(wrapper["template"], 16), int(page["template"] or "0", 16)
    if (now & ~taught).bit_count() > max((now & taught).bit_count(), _FEW_NEW_NAMES):
        return True
    return any(row["last_crawl"] == page["crawl"] for row in backend.find("sightings", ("page", "=", page["key"])))


def delete_example(backend: Backend, example_id: str) -> None:
    with backend.transaction():
        backend.delete("example_copies", [example_id])
        backend.delete("examples", [example_id])
