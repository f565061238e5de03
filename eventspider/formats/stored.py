"""A store's events as a listing."""

from __future__ import annotations

from eventspider.formats.listing import listing
from eventspider.items import Event
from eventspider.storage import Query, Store


def stored_listing(store: Store, query: Query) -> list[Event]:
    """By start, with each occurrence of a series."""
    hidden = store.events(Query(start=query.start, end=query.end, listed=False, hidden=True)) if query.listed else ()
    return listing(store.events(query), query.start, query.end, hidden)
