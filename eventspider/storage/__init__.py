"""Where sightings, events and wrappers are kept."""

from __future__ import annotations

import os

from eventspider.errors import EventspiderError
from eventspider.records import PageRecord
from eventspider.storage.backend import StoreUnavailable
from eventspider.storage.days import Summary
from eventspider.storage.listing import Query
from eventspider.storage.store import Store
from eventspider.storage.writer import Writer

__all__ = ["PageRecord", "Query", "Store", "StoreUnavailable", "Summary", "Writer", "open_store"]


def open_store(
    target: str | os.PathLike[str], *, create: bool = True, api_key: str | None = None, ca_file: str | None = None
) -> Store:
    """Open a SQLite path or an Elasticsearch URL. `create` makes the store if need be, and means to write."""
    target = os.fspath(target).strip()
    if "://" not in target:
        from eventspider.storage.sqlite import SqliteBackend

        return Store(SqliteBackend(target, create))
    if not target.lower().startswith(("http://", "https://")):
        raise EventspiderError("a store is the path of a SQLite file, or the http or https URL of Elasticsearch")
    from eventspider.storage.elasticsearch import ElasticsearchBackend

    api_key = api_key or os.environ.get("EVENTSPIDER_STORE_API_KEY")
    ca_file = ca_file or os.environ.get("EVENTSPIDER_STORE_CA_FILE")
    return Store(ElasticsearchBackend(target, api_key, ca_file, create))
