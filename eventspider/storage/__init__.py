"""Where sightings, events and wrappers are kept."""

from __future__ import annotations

import os

from eventspider.consolidation.rules import SourceRules
from eventspider.errors import EventspiderError
from eventspider.records import PageRecord
from eventspider.storage.backends.base import Backend, StoreUnavailable
from eventspider.storage.comparing.review import Concern
from eventspider.storage.days import Summary
from eventspider.storage.edits.actions import Action
from eventspider.storage.lifecycle.losses import Loss
from eventspider.storage.listing import Query
from eventspider.storage.revisions.changes import Change
from eventspider.storage.revisions.log import Revision
from eventspider.storage.sites.rules import RULE_NAMES, parse_rules
from eventspider.storage.store import Store
from eventspider.storage.writer import Writer

__all__ = [
    "RULE_NAMES",
    "Action",
    "Change",
    "Concern",
    "Loss",
    "PageRecord",
    "Query",
    "Revision",
    "SourceRules",
    "Store",
    "StoreUnavailable",
    "Summary",
    "Writer",
    "open_store",
    "parse_rules",
]


def open_store(
    target: str | os.PathLike[str], *, create: bool = True, api_key: str | None = None, ca_file: str | None = None
) -> Store:
    """Open a SQLite path or an Elasticsearch URL. `create` makes the store if need be, and means to write."""
    store = Store(_open_backend(os.fspath(target).strip(), create, api_key, ca_file))
    try:
        if create:
            store.upgrade()
    except EventspiderError:
        store.close()
        raise
    return store


def _open_backend(target: str, create: bool, api_key: str | None, ca_file: str | None) -> Backend:
    if "://" not in target:
        from eventspider.storage.backends.sqlite import SqliteBackend

        return SqliteBackend(target, create)
    if not target.lower().startswith(("http://", "https://")):
        raise EventspiderError("a store is the path of a SQLite file, or the http or https URL of Elasticsearch")
    from eventspider.storage.backends.elasticsearch import ElasticsearchBackend

    api_key = api_key or os.environ.get("EVENTSPIDER_STORE_API_KEY")
    ca_file = ca_file or os.environ.get("EVENTSPIDER_STORE_CA_FILE")
    return ElasticsearchBackend(target, api_key, ca_file, create)
