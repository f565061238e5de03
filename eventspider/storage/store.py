"""The store: all that eventspider remembers, the same over either database."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, Self
from uuid import uuid4

from eventspider.errors import EventspiderError
from eventspider.items import Event
from eventspider.records import Json, PageRecord, host_of, is_within
from eventspider.storage import days
from eventspider.storage.backend import Backend, Condition, batches
from eventspider.storage.fixes import apply_fix, fix_for, parse_fields
from eventspider.storage.forgetting import domain_of, remove_domain
from eventspider.storage.listing import Query
from eventspider.storage.reports import KEPT_CRAWLS, by_crawl, summed
from eventspider.storage.rows import note, page_record, unpack
from eventspider.storage.writing import write_pages

_PAGES_AT_ONCE = 500


class Store:
    """Calls block, and may come from any thread. They raise `EventspiderError`; `StoreUnavailable` may pass."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.name = backend.name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.backend.close()

    # Pages and their sightings

    def write(self, records: Iterable[PageRecord]) -> None:
        """Keep the pages and their sightings, except those of forgotten domains. Safe to repeat."""
        for batch in batches(records, _PAGES_AT_ONCE):
            with self.backend.transaction():
                forgotten = self.forgotten()
                write_pages(self.backend, [record for record in batch if not _is_forgotten(record, forgotten)])

    def sites(self) -> list[str]:
        return self.backend.distinct("pages", "site")

    def pages(self, site: str) -> Iterator[PageRecord]:
        """The latest reading of each of the site's pages, without its events."""
        return map(page_record, self.backend.find("pages", ("site", "=", site)))

    def event_pages(self, site: str) -> list[str]:
        """The URLs worth reading again: the site's lists, then the pages of its upcoming events."""
        today = datetime.now(UTC).date().isoformat()
        found = [
            (not row["is_list"], row["last_day"] < today, row["last_day"], row["url"])
            for row in self.backend.find("pages", ("site", "=", site))
            if row["last_day"] >= today or (row["is_list"] and row["last_day"] >= row["last_listed"][:10])
        ]
        return [url for *_, url in sorted(found)]

    def sightings(self, site: str | None = None) -> Iterator[Event]:
        """Every sighting that its page still stands by."""
        return (unpack(row["event"]) for row in self.backend.find("sightings", *_of_site(site)) if not row["gone"])

    # Events

    def consolidate(self, *, everything: bool = False, wait: bool = True) -> days.Summary | None:
        """Rebuild the events of the days that changed. None if another worker is at it and `wait` is off."""
        with self.backend.lock(wait) as held:
            return days.consolidate(self.backend, everything) if held else None

    def events(self, query: Query | None = None) -> Iterator[Event]:
        """Events as of the last consolidation, by start. Rules are not expanded."""
        return map(unpack, self.backend.find("events", *(query or Query()).conditions(), order="start"))

    def event(self, event_id: str) -> Event | None:
        """The event with this id, or the one that it was merged into."""
        row = self._event_row(event_id)
        return unpack(row) if row else None

    def fix(self, event_id: str, fields: Mapping[str, str] | None = None, *, hidden: bool | None = None) -> Event:
        """Correct an event's fields, given as text, or hide it. This adds to earlier fixes."""
        values = parse_fields(fields or {})
        row = self._row_to_fix(event_id)
        fixed = apply_fix(unpack(row), values)
        if fixed.end and fixed.end[:16] < fixed.start[: min(16, len(fixed.end))]:
            raise EventspiderError(f"the event would end ({fixed.end}) before it starts ({fixed.start})")
        earlier = fix_for(row["sightings"], self._notes("fix")) or {"hidden": False, "fields": {}}
        fix = {"hidden": earlier["hidden"] if hidden is None else hidden, "fields": earlier["fields"] | values}
        with days.changing(self.backend, [row["cluster_day"]]):
            # Under every sighting's id, so that it holds whichever of them remain.
            self.backend.put("notes", [note("fix", "", key, fix | {"at": time.time()}) for key in row["sightings"]])
        return unpack(self._row_to_fix(event_id))

    def unfix(self, event_id: str) -> Event:
        """Take back all of an event's fixes."""
        row = self._row_to_fix(event_id)
        with days.changing(self.backend, [row["cluster_day"]]):
            self.backend.delete("notes", [note("fix", "", key)["key"] for key in row["sightings"]])
        return unpack(self._row_to_fix(event_id))

    def _row_to_fix(self, event_id: str) -> Json:
        self.consolidate()
        row = self._event_row(event_id)
        if row is None:
            raise EventspiderError(f"there is no event {event_id!r} in {self.name}")
        return row

    def _event_row(self, event_id: str) -> Json | None:
        if row := self.backend.get("events", [event_id]).get(event_id):
            return row
        sighting = self.backend.get("sightings", [event_id]).get(event_id)
        rows = list(self.backend.find("events", ("cluster_day", "=", sighting["day"]))) if sighting else []
        return next((row for row in rows if event_id in row["sightings"]), None)

    # Sites

    def forget(self, domain: str) -> int:
        """Remove all that came from a domain and its subdomains, and keep it out. Gives the number of pages."""
        domain = domain_of(domain)
        self.backend.put("notes", [note("forgotten", name=domain)])
        pages = remove_domain(self.backend, domain)
        self.consolidate()
        return pages

    def unforget(self, domain: str) -> None:
        """Let a forgotten domain in again."""
        domain = domain_of(domain)
        if domain not in self.forgotten():
            raise EventspiderError(f"{domain} is not among the forgotten domains")
        self.backend.delete("notes", [note("forgotten", name=domain)["key"]])

    def forgotten(self) -> set[str]:
        return set(self._notes("forgotten"))

    def wrappers(self, site: str) -> dict[str, Json]:
        """The site's wrappers, by id."""
        return self._notes("wrapper", site)

    def all_wrappers(self) -> dict[str, dict[str, Json]]:
        """Wrappers by site and id."""
        return {site: self.wrappers(site) for site in self.backend.distinct("notes", "site", ("kind", "=", "wrapper"))}

    def put_wrapper(self, site: str, wrapper_id: str, wrapper: Json) -> None:
        self._remember(note("wrapper", site, wrapper_id, wrapper))

    def drop_wrapper(self, site: str, wrapper_id: str) -> None:
        self.backend.delete("notes", [note("wrapper", site, wrapper_id)["key"]])

    def needs_browser(self, site: str) -> bool:
        return bool(self._notes("browser", site).get(""))

    def set_needs_browser(self, site: str, needed: bool = True) -> None:
        self._remember(note("browser", site, value=needed))

    def add_report(self, site: str, crawl: str, report: Json) -> None:
        """Keep one worker's report on a site. The workers of one crawl give the same `crawl`."""
        self._remember(note("report", site, uuid4().hex, {"crawl": crawl, "at": time.time(), "report": report}))
        crawls = by_crawl(self.backend.find("notes", ("kind", "=", "report"), ("site", "=", site)))
        self.backend.delete("notes", [row["key"] for rows in crawls[KEPT_CRAWLS:] for row in rows])

    def reports(self) -> dict[str, list[Json]]:
        """Each site's latest reports, newest first. Of one crawl's workers, whole numbers are summed."""
        sites = defaultdict(list)
        for row in self.backend.find("notes", ("kind", "=", "report")):
            sites[row["site"]].append(row)
        return {site: [summed(rows) for rows in by_crawl(sites[site])] for site in sorted(sites)}

    def _notes(self, kind: str, site: str | None = None) -> dict[str, Any]:
        return {row["name"]: row["value"] for row in self.backend.find("notes", ("kind", "=", kind), *_of_site(site))}

    def _remember(self, row: Json) -> None:
        if not any(is_within(row["site"], domain) for domain in self.forgotten()):
            self.backend.put("notes", [row])


def _of_site(site: str | None) -> list[Condition]:
    return [] if site is None else [("site", "=", site)]


def _is_forgotten(record: PageRecord, domains: set[str]) -> bool:
    return any(is_within(record.site, domain) or is_within(host_of(record.url), domain) for domain in domains)
