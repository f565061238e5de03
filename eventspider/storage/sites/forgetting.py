"""Removing a domain from a store."""

from __future__ import annotations

import re
from contextlib import suppress

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.base import Backend, batches
from eventspider.storage.backends.tables import SCHEMAS, TABLES, Table
from eventspider.storage.edits.actions import erase_actions
from eventspider.storage.ids import listed_rows
from eventspider.storage.marks import DAYS, marked
from eventspider.storage.revisions.log import erase_history
from eventspider.storage.rows import key_of
from eventspider.storage.sites.venues import days_naming
from eventspider.text.urls import host_of, is_within

_PAGES_AT_ONCE = 200
_SIGHTINGS_AT_ONCE = 2_000


def domain_of(text: str) -> str:
    """The domain in a name or URL as a user types it."""
    text = text.strip()
    host = host_of(text if "//" in text else f"//{text}").removeprefix("*").strip(".")
    with suppress(UnicodeError):
        host = host.encode("idna").decode()
    if host != "localhost" and not re.fullmatch(r"[\w-]+([.:]+[\w-]+)+", host):  # "com" would take too much
        raise EventspiderError(f"{text!r} is not a domain, such as example.org")
    return host


def forgotten_row(domain: str) -> Json:
    return {"key": key_of(domain), "domain": domain}


def remove_domain(backend: Backend, domain: str) -> int:
    """Remove the pages on the domain or embedded by it, and all that is kept of them. Gives their number."""
    pages = _keys_within(backend, "pages", "site", domain) | _keys_within(backend, "pages", "host", domain)
    for keys in batches(pages, _PAGES_AT_ONCE):
        days = {row["key"]: row["day"] for row in backend.find("sightings", ("page", "in", keys))}
        with backend.transaction(), marked(backend, DAYS.on(set(days.values()))):
            _erase_traces(backend, set(days))
            _remove_identities(backend, set(days))
            backend.delete("sightings", days)
            backend.delete("pages", keys)
    erase_actions(backend, domain=domain)
    venues = backend.get("venues", _keys_within(backend, "venues", "site", domain))
    with marked(backend, DAYS.on(days_naming(backend, venues.values()))):
        for table in TABLES:
            for field in ("site", "host"):
                if field in SCHEMAS[table].fields and table not in ("pages", "sightings"):
                    backend.delete(table, _keys_within(backend, table, field, domain))
    return len(pages)


def _keys_within(backend: Backend, table: Table, field: str, domain: str) -> set[str]:
    """The keys of the rows whose field names the domain or a subdomain."""
    names = [name for name in backend.distinct(table, field) if is_within(name, domain)]
    return set(backend.distinct(table, "key", (field, "in", names)))


def _erase_traces(backend: Backend, keys: set[str]) -> None:
    """The log of changes and the user's actions quote the events that these sightings are or were part of."""
    for some in batches(keys, _SIGHTINGS_AT_ONCE):
        events = {identity["event"] for identity in backend.get("identities", some).values()}
        rows = listed_rows(backend, events).values()
        events.update(some, (row["key"] for row in rows))
        with marked(backend, DAYS.on({row["cluster_day"] for row in rows})):
            erase_history(backend, events)
        erase_actions(backend, event_ids=events)


def _remove_identities(backend: Backend, keys: set[str]) -> None:
    """Fixes go only with an event's last sighting."""
    for some in batches(keys, _SIGHTINGS_AT_ONCE):
        events = {identity["event"] for identity in backend.get("identities", some).values()}
        members = backend.find("identities", ("event", "in", events))
        backend.delete("fixes", events - {identity["event"] for identity in members if identity["key"] not in keys})
        backend.delete("identities", some)
