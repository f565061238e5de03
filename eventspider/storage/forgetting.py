"""Removing a domain from a store."""

from __future__ import annotations

import re
from contextlib import suppress

from eventspider.errors import EventspiderError
from eventspider.storage.backends.base import Backend, batches
from eventspider.storage.fixes.records import delete_fixes
from eventspider.storage.marks import DAYS, marked
from eventspider.storage.writing import days_naming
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


def remove_domain(backend: Backend, domain: str) -> int:
    """Remove the pages on the domain or embedded by it, and what was learned from them. Gives their number."""
    pages: set[str] = set()
    for field in ("site", "host"):
        names = [name for name in backend.distinct("pages", field) if is_within(name, domain)]
        pages.update(backend.distinct("pages", "key", (field, "in", names)))
    for keys in batches(pages, _PAGES_AT_ONCE):
        days = {row["key"]: row["day"] for row in backend.find("sightings", ("page", "in", keys))}
        with backend.transaction(), marked(backend, DAYS.on(set(days.values()))):
            _remove_identities(backend, set(days))
            backend.delete("sightings", days)
            backend.delete("pages", keys)
    sites = [site for site in backend.distinct("notes", "site") if is_within(site, domain)]
    notes = list(backend.find("notes", ("site", "in", sites)))
    with marked(backend, DAYS.on(days_naming(backend, [row for row in notes if row["kind"] == "venue"]))):
        backend.delete("notes", [row["key"] for row in notes])
    return len(pages)


def _remove_identities(backend: Backend, keys: set[str]) -> None:
    """Fixes go only with an event's last sighting."""
    for some in batches(keys, _SIGHTINGS_AT_ONCE):
        events = {identity["event"] for identity in backend.get("identities", some).values()}
        members = backend.find("identities", ("event", "in", events))
        delete_fixes(backend, events - {identity["event"] for identity in members if identity["key"] not in keys})
        backend.delete("identities", some)
