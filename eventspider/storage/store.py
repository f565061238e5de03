"""The store: all that eventspider remembers, the same over either database."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Self

from eventspider.consolidation.differences import ChangeKind
from eventspider.consolidation.rules import NO_RULES, SourceRules
from eventspider.errors import EventspiderError
from eventspider.items import FEED_METHODS, Event, day_of
from eventspider.records import Json, PageCopy, PageRecord, SavedReading, day_of_crawl
from eventspider.site.examples import Example
from eventspider.storage import copies, days, readings
from eventspider.storage.backends.base import Backend, Condition, batches
from eventspider.storage.backends.tables import FORMAT, Table
from eventspider.storage.comparing.joins import load_join, parts_of
from eventspider.storage.comparing.review import Review
from eventspider.storage.edits.added import sightings_by_key
from eventspider.storage.edits.editor import Editor
from eventspider.storage.edits.venue_names import names_by_spelling
from eventspider.storage.fixes.records import NO_FIX, Fix, joined_fix, load_fixes
from eventspider.storage.ids import full_id, listed_rows
from eventspider.storage.lifecycle.losses import Loss, held_crawls
from eventspider.storage.lifecycle.sightings import is_withdrawn
from eventspider.storage.listing import Listing, Query, find_events
from eventspider.storage.migration import migrate, rows_in_notes
from eventspider.storage.revisions.changes import Change, count_changes, find_changes
from eventspider.storage.revisions.log import Revision, expire_changes, load_revisions, note_crawls
from eventspider.storage.rows import key_of, page_record, unpack
from eventspider.storage.sites import examples
from eventspider.storage.sites.forgetting import domain_of, forgotten_row, remove_domain
from eventspider.storage.sites.naming import site_named
from eventspider.storage.sites.reports import reports_by_site, save_report
from eventspider.storage.sites.rules import rules_by_site, save_file_rules
from eventspider.storage.sites.wrappers import WRAPPER_TABLES, delete_wrapper, save_wrapper
from eventspider.storage.writing import write_pages
from eventspider.text.urls import host_of, is_within, site_of

if TYPE_CHECKING:
    from eventspider.site.wrappers.wrapper import Wrapper

_PAGES_AT_ONCE = 500


class Store:
    """Calls block, and may come from any thread. They raise `EventspiderError`; `StoreUnavailable` may pass."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.name = backend.name
        self.edit = Editor(backend, self.upgrade, self._admits)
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

    def site_named(self, text: str) -> str:
        """The site that a user means by a host, a URL or a name. Raises `EventspiderError`."""
        return site_named(text, sorted({*self.sites(), *self.reports()}), self.rules())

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
        self.upgrade()
        rows = self.backend.find("sightings", *_of_site(site))
        return (unpack(row["event"]) for row in rows if not row["missed_in"])

    def copy_of(self, url: str) -> PageCopy | None:
        """The page's latest copy. The URL's scheme, `www.` and closing slash need not be those that it was read at."""
        return None if self._is_outdated() else copies.find_copy(self.backend, url)

    def copies(self, site: str, urls: Iterable[str] | None = None) -> Iterator[PageCopy]:
        """The latest copies of the site's pages, or of those among `urls`. Only a few are held at a time."""
        return iter(()) if self._is_outdated() else copies.site_copies(self.backend, site, urls)

    def saved_keys(self, site: str) -> set[str]:
        """The `key_of` each of the site's URLs that has a saved reading."""
        return set() if self._is_outdated() else set(self.backend.distinct("readings", "key", ("site", "=", site)))

    def saved_reading(self, url: str) -> SavedReading | None:
        return readings.find_reading(self.backend, url)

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
            readings.expire_readings(self.backend)
            expire_changes(self.backend)
            return days.consolidate(self.backend, everything)

    def events(self, query: Query | None = None) -> Iterator[Event]:
        """Events as of the last consolidation, by start. Rules are not expanded."""
        return find_events(self.backend, query or Query(), has_outlines=not self._is_outdated())

    def events_of_crawl(self, crawl: str, sites: Iterable[str]) -> list[Event]:
        """The listed events of these sites that are upcoming, or that the crawl saw."""
        today = day_of_crawl(crawl).isoformat()
        events: dict[str, Json] = {}
        for site in sites:
            rows = self.backend.find("sightings", ("site", "=", site))
            keys = [row["key"] for row in rows if row["last_day"] >= today or row["last_crawl"] == crawl]
            identities = self.backend.get("identities", keys).values()
            rows_by_id = listed_rows(self.backend, {identity["event"] for identity in identities})
            events |= {row["key"]: row for row in rows_by_id.values()}
        return [unpack(row) for row in events.values() if row["listing"] == "listed"]

    def event(self, event_id: str) -> Event | None:
        """The event with this id, or the one that it was merged into."""
        return next(iter(self.events_by_id([event_id])), None)

    def events_by_id(self, ids: Sequence[str]) -> list[Event]:
        """Those that there are, in this order and each once."""
        self.upgrade()
        found = listed_rows(self.backend, ids)
        rows = {found[event_id]["key"]: found[event_id] for event_id in ids if event_id in found}
        return list(map(unpack, rows.values()))

    def full_id(self, start: str) -> str:
        """The id of the one event whose id starts so. Raises `EventspiderError`."""
        self.upgrade()
        return full_id(self.backend, start)

    def listing_of(self, event_id: str) -> Listing:
        return self._event_row(event_id)["listing"]

    def listings_of_page(self, url: str) -> list[tuple[Event, Listing | None]] | None:
        """The page's sightings, each with how its event is listed, if it has one yet. None if the page is unknown."""
        self.upgrade()
        if not self.backend.get("pages", [key_of(url)]):
            return None
        rows = [row for row in self.backend.find("sightings", ("page", "=", key_of(url))) if not row["missed_in"]]
        ids = {key: one["event"] for key, one in self.backend.get("identities", [row["key"] for row in rows]).items()}
        listings = {key: row["listing"] for key, row in listed_rows(self.backend, ids.values()).items()}
        return [(unpack(row["event"]), listings.get(ids.get(row["key"], ""))) for row in rows]

    def sightings_of(self, event_id: str) -> list[Event]:
        """What each page says of the event; if no page lists it any more, what each said last."""
        (parts,) = parts_of(self.backend, [self._event_row(event_id)["key"]]).values()
        keys = [key for row in self.backend.get("events", parts).values() for key in row["sightings"]]
        rows = sorted(sightings_by_key(self.backend, keys).values(), key=lambda row: row["order"])
        held = held_crawls(self.backend)
        standing = [row for row in rows if not is_withdrawn(row, held[row["site"]])]
        return [unpack(row["event"]) for row in standing or rows]

    def fix_of(self, event_id: str) -> Fix:
        """The user's fixes that hold for the event."""
        key = self._event_row(event_id)["key"]
        fixes, join = load_fixes(self.backend), load_join(self.backend, key)
        fix = joined_fix(join, fixes) if join else fixes.get(key, NO_FIX)
        return fix.without(self.backend.get("outlines", [key]).get(key, {}).get("overtaken", ()))

    def fix(self, event_id: str, fields: Mapping[str, str] | None = None, *, hidden: bool | None = None) -> Event:
        """`edit.fix` for one event, which it gives as it then is."""
        self.edit.fix([event_id], fields, hidden=hidden)
        return unpack(self._event_row(event_id))

    def unfix(self, event_id: str) -> Event:
        """`edit.unfix` for one event, which it gives as it then is."""
        self.edit.unfix([event_id])
        return unpack(self._event_row(event_id))

    def _event_row(self, event_id: str) -> Json:
        self.upgrade()
        if row := listed_rows(self.backend, [event_id]).get(event_id):
            return row
        raise EventspiderError(f"there is no event {event_id!r} in {self.name}")

    # What consolidation has found

    @property
    def review(self) -> Review:
        self.upgrade()
        return Review(self.backend)

    def changes(self, since: datetime | None = None, limit: int | None = None) -> list[Change]:
        """Of upcoming events, by default since the last crawl began. `limit` is for each kind."""
        return [] if self._is_outdated() else find_changes(self.backend, since, limit)

    def change_counts(self, since: datetime | None = None) -> Counter[ChangeKind]:
        return Counter() if self._is_outdated() else count_changes(self.backend, since)

    def revisions(self, ids: Iterable[str]) -> dict[str, Revision]:
        """By id. A store of format 1 has none."""
        return {} if self._is_outdated() else load_revisions(self.backend, ids)

    def counts(self) -> Counter[str]:
        """By site, the number of its upcoming listed events."""
        counts = Counter[str]()
        for sites, number in self._upcoming_by("sites").items():
            counts.update(dict.fromkeys(filter(None, sites.split(" ")), number))
        return counts

    def venue_counts(self) -> dict[str, int]:
        """By name or else address, the number of each place's upcoming listed events."""
        return self._upcoming_by("venue")

    def venue_names(self) -> dict[str, str]:
        """By spelling, the names that the user gave."""
        return names_by_spelling(self._rows("venue_names"))

    def _upcoming_by(self, field: str) -> dict[str, int]:
        self.upgrade()
        today = date.today().isoformat()
        return self.backend.counts("outlines", field, ("listing", "=", "listed"), ("last_day", ">=", today))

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

    def data_urls(self, site: str) -> list[Json]:
        """What a crawl has noted of the URLs from which the site's pages load their events."""
        return [note for row in self._rows("data_urls", site) for note in row["notes"]]

    def set_data_urls(self, site: str, notes: list[Json]) -> None:
        if self._admits(site) and notes:
            self.backend.put("data_urls", [{"key": key_of(site), "site": site, "notes": notes}])
        else:
            self.backend.delete("data_urls", [key_of(site)])

    def rules(self) -> dict[str, SourceRules]:
        """By site, of those that have any."""
        return rules_by_site(self._rows("rules"))

    def set_rules(self, rules: Mapping[str, SourceRules]) -> None:
        """Take the rules of the sites file. They hold from the next consolidation on, for stored events too.

        A rule that was set with `edit.set_rules` stays until the file's own changes.
        """
        self.upgrade()
        forgotten = self.forgotten()
        save_file_rules(self.backend, {site: new for site, new in rules.items() if not _is_within_any(site, forgotten)})

    def source_names(self, urls: Iterable[str]) -> dict[str, str]:
        """For each page, the `name` of the site that it was crawled for, or else that site."""
        rules = self.rules()
        return {url: rules.get(site, NO_RULES).name or site for url, site in self.source_sites(urls).items()}

    def source_sites(self, urls: Iterable[str]) -> dict[str, str]:
        """For each page, the site that it was crawled for."""
        sites = {url: site_of(url) for url in urls}
        return sites | {page["url"]: page["site"] for page in self.backend.get("pages", map(key_of, sites)).values()}

    def feeds_among(self, urls: Iterable[str]) -> set[str]:
        """Those that were read as feeds or data, and not as pages."""
        pages = batches(map(key_of, urls), _PAGES_AT_ONCE)
        events = (row["event"] for keys in pages for row in self.backend.find("sightings", ("page", "in", keys)))
        return {event["source_url"] for event in events if event["method"] in FEED_METHODS}

    def added_sites(self) -> list[dict[str, str]]:
        """Those added in the desk, each like a row of the sites file."""
        return sorted((row["columns"] for row in self._rows("added_sites")), key=lambda columns: columns["url"])

    def add_report(self, site: str, crawl: str, report: Json) -> None:
        """Keep one worker's report on a site. The workers of one crawl give the same `crawl`."""
        if self._admits(site):
            note_crawls(self.backend, [crawl])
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
        return not _is_within_any(site, self.forgotten())


def _of_site(site: str | None) -> list[Condition]:
    return [] if site is None else [("site", "=", site)]


def _is_worth_reading(page: Json, today: str, held: set[str]) -> bool:
    """Not a page that two crawls found gone, nor one that only a bad night led to."""
    if len(page["gone_in"]) > 1 or (page["first_crawl"] == page["crawl"] and page["crawl"] in held):
        return False
    return page["last_day"] >= today or (page["is_list"] and page["last_day"] >= day_of(page["last_listed"]))


def _is_forgotten(record: PageRecord, domains: set[str]) -> bool:
    return _is_within_any(record.site, domains) or _is_within_any(host_of(record.url), domains)


def _is_within_any(host: str, domains: set[str]) -> bool:
    return any(is_within(host, domain) for domain in domains)
