"""The copy of a page that a user is about to teach on."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from eventspider.errors import EventspiderError
from eventspider.page.bodies import format_of
from eventspider.records import PageCopy
from eventspider.text.urls import clean_url, host_of, is_within, site_of

if TYPE_CHECKING:
    from eventspider.storage import Store


def check_admitted(store: Store, url: str) -> None:
    """Raises `EventspiderError` if the URL's domain was forgotten."""
    for domain in store.forgotten():
        if is_within(host_of(url), domain):
            raise EventspiderError(f"{domain} was forgotten: let it in again with `eventspider forget --undo {domain}`")


def stored_copy(store: Store, url: str) -> PageCopy | None:
    return store.copy_of(url) or store.copy_of(clean_url(url) or url)


def new_copy(url: str, site: str, html: str, fetched_at: datetime | None, stored: PageCopy | None) -> PageCopy:
    """A page that the store knows keeps its URL, site and hints."""
    fetched_at, compressed = fetched_at or datetime.now(UTC), PageCopy.compress(html)
    if stored:
        return replace(stored, fetched_at=fetched_at, compressed=compressed)
    return PageCopy(url=url, site=site, fetched_at=fetched_at, compressed=compressed)


def fetched_copy(store: Store, url: str, final_url: str, html: str) -> PageCopy:
    """Of what `url` has just given, after its redirects. Raises `EventspiderError`."""
    check_admitted(store, final_url)
    if format_of(html) != "html":
        raise EventspiderError(f"{url} is a feed, and only a web page can be taught")
    return new_copy(final_url, site_of(url), html, None, store.copy_of(final_url))
