"""The latest copy of each page that could hold events."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from eventspider.records import Json, PageCopy
from eventspider.storage.backends.base import Backend, batches
from eventspider.storage.rows import key_of
from eventspider.text.urls import host_of, plain_url

KEPT_DAYS = 60
"""Counted from when the copy was stored, so that those from an old archive last as long as any."""
_COPIES_AT_ONCE = 20


def copy_row(key: str, copy: PageCopy) -> Json:
    return {"key": key, "site": copy.site, "host": host_of(copy.url), "copy": copy.to_json()}


def save_copies(backend: Backend, copies: Mapping[str, PageCopy | None]) -> None:
    """By page key. A page with None loses the copy that it had."""
    today = datetime.now(UTC).date().isoformat()
    rows = (
        copy_row(key, copy) | {"plain_url": key_of(plain_url(copy.url)), "kept_on": today, "digest": copy.digest}
        for key, copy in copies.items()
        if copy
    )
    backend.put("copies", rows)
    backend.delete("copies", [key for key, copy in copies.items() if copy is None])


def find_copy(backend: Backend, url: str) -> PageCopy | None:
    rows = backend.find("copies", ("plain_url", "=", key_of(plain_url(url))))
    return max(_loaded(backend, list(rows)), key=lambda copy: (copy.url == url, copy.fetched_at), default=None)


def site_copies(backend: Backend, site: str, urls: Iterable[str] | None) -> Iterator[PageCopy]:
    keys = backend.distinct("copies", "key", ("site", "=", site)) if urls is None else map(key_of, urls)
    for some in batches(keys, _COPIES_AT_ONCE):
        yield from _loaded(backend, list(backend.get("copies", some).values()))


def _loaded(backend: Backend, rows: list[Json]) -> Iterator[PageCopy]:
    """Each as of the latest fetch that gave it. A crawl does not write the copy of an unchanged page again."""
    pages = backend.get("pages", [row["key"] for row in rows])
    for row in rows:
        copy, last_read = PageCopy.from_json(row["copy"]), pages.get(row["key"], {}).get("last_read")
        yield replace(copy, fetched_at=max(copy.fetched_at, datetime.fromisoformat(last_read))) if last_read else copy


def copy_digest(backend: Backend, key: str) -> str:
    """Empty if the page has no copy."""
    return next(iter(backend.distinct("copies", "digest", ("key", "=", key))), "")


def expire_copies(backend: Backend) -> None:
    last_day = (datetime.now(UTC).date() - timedelta(days=KEPT_DAYS)).isoformat()
    if expired := backend.distinct("copies", "key", ("kept_on", "<=", last_day)):
        backend.delete("copies", expired)
