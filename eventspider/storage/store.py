"""The store: all that eventspider remembers, the same over either database."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Self

from eventspider.consolidation.own_pages import starts_agree
from eventspider.errors import EventspiderError
from eventspider.items import Event, day_of, minute_of
from eventspider.records import Json, PageCopy, PageRecord, day_of_crawl
from eventspider.site.examples import Example
from eventspider.storage import copies, days
from eventspider.storage.backends.base import Backend, Condition, batches
from eventspider.storage.backends.tables import FORMAT, Table
from eventspider.storage.fixes.fields import apply_fix, parse_fields
from eventspider.storage.fixes.records import Fix, load_fixes, save_fixes
from eventspider.storage.lifecycle.losses import Loss, held_crawls
from eventspider.storage.listing import Query
from eventspider.storage.marks import DAYS, marked
from eventspider.storage.migration import migrate, rows_in_notes
from eventspider.storage.rows import key_of, page_record, unpack
from eventspider.storage.sites import examples
from eventspider.storage.sites.forgetting import domain_of, forgotten_row, remove_domain
from eventspider.storage.sites.reports import reports_by_site, save_report
from eventspider.storage.sites.wrappers import WRAPPER_TABLES, delete_wrapper, save_wrapper
from eventspider.storage.writing import write_pages
from eventspider.text.urls import host_of, is_within

if TYPE_CHECKING:
    from eventspider.site.wrappers.wrapper import Wrapper

_PAGES_AT_ONCE = 500
_MOST_MERGES = 5


class Store:
    """Calls block, and may come from any thread. They raise `EventspiderError`; `StoreUnavailable` may pass."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.name = backend.name
        self._is_current = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.backend.close()

    def upgrade(self) -> None:
        """Migrate a store of an older format. Listing needs none, so a read-only store can still be listed."""
        if self._is_outdated():
            migrate(self.backend)

    def _is_outdated(self) -> bool:
        self._is_current = self._is_current or self.backend.read_format() == FORMAT
        return not self._is_current

    # Pages and their sightings

    def write(self, records: Iterable[PageRecord]) -> None:
        """Keep the pages and their sightings, except those of forgotten domains. Safe to repeat."""
        for batch in batches(records, _PAGES_AT_ONCE):
            self.upgrade()
            with self.backend.transaction():
                forgotten = self.forgotten()
                write_pages(self.backend, [record for record in batch if not _is_forgotten(record, forgotten)])

    def sites(self) -> list[str]:
        return self.backend.distinct("pages", "site")

    def pages(self, site: str) -> Iterator[PageRecord]:
        """The latest reading of each of the site's pages, without its events."""
        return map(page_record, self.backend.find("pages", ("site", "=", site)))

    def event_pages(self, site: str) -> list[str]:
        """The URLs worth reading again: the site's lists, then the pages of its upcoming events, the stalest first."""
        today = datetime.now(UTC).date().isoformat()
        held = held_crawls(self.backend)[site]
        found = [
            (not row["is_list"], row["last_day"] < today, day_of(row["last_read"]), row["last_day"], row["url"])
            for row in self.backend.find("pages", ("site", "=", site))
            if _is_worth_reading(row, today, held)
        ]
        return [url for *_, url in sorted(found)]

    def sightings(self, site: str | None = None) -> Iterator[Event]:
        """Every sighting that the latest reading of its page has."""
        rows = self.backend.find("sightings", *_of_site(site))
        return (unpack(row["event"]) for row in rows if not row["missed_in"])

    def copy_of(self, url: str) -> PageCopy | None:
        """The page's latest copy. The URL's scheme, `www.` and closing slash need not be those that it was read at."""
        return None if self._is_outdated() else copies.find_copy(self.backend, url)

    def copies(self, site: str, urls: Iterable[str] | None = None) -> Iterator[PageCopy]:
        """The latest copies of the site's pages, or of those among `urls`. Only a few are held at a time."""
        return iter(()) if self._is_outdated() else copies.site_copies(self.backend, site, urls)

    # Examples

    def put_example(self, example: Example, wrapper: Wrapper, copy: PageCopy | None) -> None:
        """Keep an example, its wrapper and the copy it was taught on, in place of any with its id. Reads no page."""
        if self.admits(example):
            examples.save_example(self.backend, example, wrapper.to_json(), copy)

    def admits(self, example: Example) -> bool:
        """False if its domain was forgotten."""
        return self._admits(example.site) and self._admits(host_of(example.url))

    def examples(self, site: str | None = None) -> list[Example]:
        """By site and URL. Each has its wrapper among `wrappers`, under the same id."""
        found = (Example.from_json(row["example"]) for row in self._rows("examples", site))
        return sorted(found, key=lambda example: (example.site, example.url, example.author))

    def outdated_examples(self) -> list[Example]:
        """Those whose page has been redesigned since it was taught."""
        rows = examples.outdated(self.backend, self._rows("examples"))
        return sorted((Example.from_json(row["example"]) for row in rows), key=lambda example: example.url)

    def example_copy(self, example_id: str) -> PageCopy | None:
        """The copy that the example was taught on. An imported example has none."""
        return None if self._is_outdated() else examples.example_copy(self.backend, example_id)

    def drop_example(self, example_id: str) -> None:
        """Delete an example, its wrapper and the copy it was taught on. Reads no page."""
        self.upgrade()
        examples.delete_example(self.backend, example_id)

    # Events

    def consolidate(self, *, everything: bool = False, wait: bool = True) -> days.Summary | None:
        """Rebuild the events of the days that changed, and delete old copies.

        None if another worker is at it and `wait` is off.
        """
        self.upgrade()
        with self.backend.lock(wait) as held:
            if not held:
                return None
            copies.expire_copies(self.backend)
            return days.consolidate(self.backend, everything)

    def events(self, query: Query | None = None) -> Iterator[Event]:
        """Events as of the last consolidation, by start. Rules are not expanded."""
        return map(unpack, self.backend.find("events", *(query or Query()).conditions(), order="start"))

    def events_of_crawl(self, crawl: str, sites: Iterable[str]) -> list[Event]:
        """The listed events of these sites that are upcoming, or that the crawl saw."""
        today = day_of_crawl(crawl).isoformat()
        events: dict[str, Json] = {}
        for site in sites:
            rows = self.backend.find("sightings", ("site", "=", site))
            keys = [row["key"] for row in rows if row["last_day"] >= today or row["last_crawl"] == crawl]
            identities = self.backend.get("identities", keys).values()
            events |= self.backend.get("events", {identity["event"] for identity in identities})
        return [unpack(row) for row in events.values() if row["listing"] == "listed"]

    def event(self, event_id: str) -> Event | None:
        """The event with this id, or the one that it was merged into."""
        self.upgrade()
        row = self._event_row(event_id)
        return unpack(row) if row else None

    def fix(self, event_id: str, fields: Mapping[str, str] | None = None, *, hidden: bool | None = None) -> Event:
        """Correct an event's fields, given as text, or hide it. This adds to earlier fixes."""
        values = parse_fields(fields or {})

        def save(row: Json) -> None:
            fixed = apply_fix(unpack(row), values)
            if fixed.end and minute_of(fixed.end) < fixed.start_minute and not starts_agree(fixed.start, fixed.end):
                raise EventspiderError(f"the event would end ({fixed.end}) before it starts ({fixed.start})")
            earlier = load_fixes(self.backend).get(row["key"], Fix())
            save_fixes(self.backend, {row["key"]: earlier.changed(values, hidden, fixed.start)})

        return self._change_fixes(event_id, save)

    def unfix(self, event_id: str) -> Event:
        """Take back all of an event's fixes."""
        return self._change_fixes(event_id, lambda row: self.backend.delete("fixes", [row["key"]]))

    def _change_fixes(self, event_id: str, change: Callable[[Json], None]) -> Event:
        """Under the lock, because consolidation moves fixes from one id to another."""
        self.upgrade()
        with self.backend.lock(wait=True):
            row = self._current_row(event_id)
            with marked(self.backend, DAYS.on([row["cluster_day"]])):
                change(row)
            return unpack(self._current_row(row["key"]))

    def _current_row(self, event_id: str) -> Json:
        days.consolidate(self.backend, everything=False)
        row = self._event_row(event_id)
        if row is None:
            raise EventspiderError(f"there is no event {event_id!r} in {self.name}")
        return row

    def _event_row(self, event_id: str) -> Json | None:
        """An id that was merged away is a sighting's key, whose identity names the event."""
        for _ in range(_MOST_MERGES):
            if row := self.backend.get("events", [event_id]).get(event_id):
                return row
            event_id = self.backend.get("identities", [event_id]).get(event_id, {}).get("event", event_id)
        return None

    # Sites

    def forget(self, domain: str) -> int:
        """Remove all that came from a domain and its subdomains, and keep it out. Gives the number of pages."""
        domain = domain_of(domain)
        self.upgrade()
        self.backend.put("forgotten_domains", [forgotten_row(domain)])
        with self.backend.lock(wait=True):
            days.consolidate(self.backend, everything=False)  # so that other sites' sightings have the events' ids
            pages = remove_domain(self.backend, domain)
            days.consolidate(self.backend, everything=False)
        return pages

    def unforget(self, domain: str) -> None:
        """Let a forgotten domain in again."""
        domain = domain_of(domain)
        if domain not in self.forgotten():
            raise EventspiderError(f"{domain} is not among the forgotten domains")
        self.upgrade()
        self.backend.delete("forgotten_domains", [forgotten_row(domain)["key"]])

    def forgotten(self) -> set[str]:
        return {row["domain"] for row in self._rows("forgotten_domains")}

    def wrappers(self, site: str) -> dict[str, Json]:
        """The site's wrappers by id, with the taught ones and those that the user dropped."""
        return {row["id"]: row["wrapper"] for table in WRAPPER_TABLES for row in self._rows(table, site)}

    def all_wrappers(self) -> dict[str, dict[str, Json]]:
        """Wrappers by site and id."""
        sites = {row["site"] for table in WRAPPER_TABLES for row in self._rows(table)}
        return {site: self.wrappers(site) for site in sorted(sites)}

    def put_wrapper(self, site: str, wrapper_id: str, wrapper: Json) -> None:
        """Keep a learned wrapper, or one that the user dropped, which has the time of that as `dropped`."""
        if self._admits(site):
            save_wrapper(self.backend, site, wrapper_id, wrapper)

    def drop_wrapper(self, site: str, wrapper_id: str) -> None:
        """Delete a learned wrapper."""
        self.upgrade()
        delete_wrapper(self.backend, site, wrapper_id)

    def needs_browser(self, site: str) -> bool:
        return bool(self._rows("browser_sites", site))

    def set_needs_browser(self, site: str, needed: bool = True) -> None:
        if self._admits(site) and needed:
            self.backend.put("browser_sites", [{"key": key_of(site), "site": site}])
        else:
            self.backend.delete("browser_sites", [key_of(site)])

    def add_report(self, site: str, crawl: str, report: Json) -> None:
        """Keep one worker's report on a site. The workers of one crawl give the same `crawl`."""
        if self._admits(site):
            save_report(self.backend, site, crawl, report)

    def reports(self) -> dict[str, list[Json]]:
        """Each site's latest reports, newest first. Of one crawl's workers, whole numbers are summed."""
        return reports_by_site(self._rows("reports"))

    def losses(self, crawls: Container[str]) -> dict[str, Loss]:
        """By site, the sudden losses in these crawls that wait for another to agree, as of the last consolidation."""
        return {row["site"]: Loss(**row["loss"]) for row in self._rows("losses") if row["crawl"] in crawls}

    def _rows(self, table: Table, site: str | None = None) -> list[Json]:
        """The rows of a table that format 1 lacked, whether or not the store has been migrated."""
        if self._is_outdated() and self.backend.has_table("notes"):
            return rows_in_notes(self.backend, *_of_site(site))[table]
        return list(self.backend.find(table, *_of_site(site)))

    def _admits(self, site: str) -> bool:
        """Get ready to write, and tell whether anything may be kept of the site."""
        self.upgrade()
        return not any(is_within(site, domain) for domain in self.forgotten())


def _of_site(site: str | None) -> list[Condition]:
    return [] if site is None else [("site", "=", site)]


def _is_worth_reading(page: Json, today: str, held: set[str]) -> bool:
    """Not a page that two crawls found gone, nor one that only a bad night led to."""
    if len(page["gone_in"]) > 1 or (page["first_crawl"] == page["crawl"] and page["crawl"] in held):
        return False
    return page["last_day"] >= today or (page["is_list"] and page["last_day"] >= day_of(page["last_listed"]))


def _is_forgotten(record: PageRecord, domains: set[str]) -> bool:
    return any(is_within(record.site, domain) or is_within(host_of(record.url), domain) for domain in domains)
