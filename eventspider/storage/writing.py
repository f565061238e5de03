"""Putting a batch of pages and their sightings into a backend."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace

from eventspider.consolidation.own_pages import adopted_times
from eventspider.consolidation.taught import LinkedSighting, taught_times
from eventspider.items import FEED_METHODS, event_from_dict
from eventspider.records import Json, PageCopy, PageRecord
from eventspider.recurrence.occurrences import final_day
from eventspider.storage.backends.base import Backend
from eventspider.storage.copies import save_copies
from eventspider.storage.lifecycle.corrections import correct
from eventspider.storage.lifecycle.losses import held_crawls
from eventspider.storage.lifecycle.revision import revise
from eventspider.storage.lifecycle.sightings import start_of, with_adopted_times
from eventspider.storage.marks import DAYS, MOVES, VISITS, marked
from eventspider.storage.readings import save_readings
from eventspider.storage.revisions.log import note_crawls
from eventspider.storage.rows import key_of, stamp
from eventspider.storage.sites.spellings import new_spellings
from eventspider.storage.sites.venues import days_naming, new_venues
from eventspider.text.urls import host_of


def write_pages(backend: Backend, records: list[PageRecord]) -> None:
    """Writing a batch again, whole or after it was cut short, gives the same store."""
    keys = [key_of(record.url) for record in records]
    with backend.transaction():
        pages = backend.get("pages", keys)
        before = {row["key"]: row for row in backend.find("sightings", ("page", "in", keys))}
        by_page: dict[str, dict[str, Json]] = defaultdict(dict)
        for key, row in before.items():
            by_page[row["page"]][key] = row
        visits: set[str] = set()
        copies: dict[str, PageCopy | None] = {}
        held = held_crawls(backend) if any(record.is_correction for record in records) else {}
        for key, record in zip(keys, records, strict=True):
            page = pages.get(key, {})
            if record.is_gone and not page:
                continue
            is_latest = record.complete and stamp(record.fetched_at) >= page.get("last_read", "")
            if record.is_correction and page:
                if not is_latest:
                    continue
                record = replace(record, crawl=page["crawl"], site=page["site"])
                is_held = record.crawl in held[record.site]
                revision = correct(record, by_page[key], is_held)
                needs_review = is_held  # what the crawl seemed to lose may be back
            else:
                revision = revise(record, by_page[key], page)
                needs_review = bool(revision.rows)
            if needs_review:
                visits.add(f"{record.crawl} {record.site}")
            by_page[key].update((row["key"], row) for row in revision.rows)
            if is_latest and (record.copy or (page and not record.is_correction and not record.is_unchanged)):
                copies[key] = record.copy
            if is_latest or not page:
                pages[key] = _page_row(key, record, page, revision.is_doubted)
        after = {key: row for rows in by_page.values() for key, row in rows.items()}
        _agree_with_own_pages(backend, before, after)
        changed = [row for key, row in after.items() if row != before.get(key)]
        venues = new_venues(backend, records)
        spellings, respelt_days = new_spellings(backend, records)
        days = [*days_naming(backend, venues), *respelt_days]
        marks = _marks(changed, before) + DAYS.on(days) + VISITS.on(visits if changed else ())
        note_crawls(backend, {record.crawl for record in records if not record.is_correction})
        with marked(backend, marks):
            backend.put("pages", pages.values())  # first, because a site is forgotten by way of its pages
            backend.put("sightings", changed)
            backend.put("venues", venues)
            backend.put("spellings", spellings)
            save_copies(backend, copies)
            save_readings(backend, (record.saved for record in records if record.saved))


def _agree_with_own_pages(backend: Backend, before: dict[str, Json], after: dict[str, Json]) -> None:
    """Put feed entries, list rows and their own pages on one day. Those from other pages are added to both mappings."""
    links = _links_to_follow(backend, [*before.values(), *after.values()])
    for row in backend.find("sightings", ("own_page", "in", links)) if links else ():
        before.setdefault(row["key"], row)
        after.setdefault(row["key"], row)
    linked = [row for row in after.values() if row["own_page"] and not row["missed_in"]]
    with_feeds = (row for row in _linked_with(linked, FEED_METHODS) if not row["is_row"])
    times = adopted_times((row["own_page"], event_from_dict(row["event"])) for row in with_feeds)
    times |= taught_times(
        LinkedSighting(
            row["own_page"], event_from_dict(row["event"]), row["is_row"], row["has_example"], row["former_starts"]
        )
        for row in _linked_with(linked, {"taught"})
    )
    after.update({key: with_adopted_times(row, times.get(key)) for key, row in after.items() if not row["missed_in"]})


def _links_to_follow(backend: Backend, rows: list[Json]) -> set[str]:
    """A list's rows matter only on a site that is or was taught."""
    rows = [row for row in rows if row["own_page"]]
    sites = {row["site"] for row in rows if row["is_row"]}
    taught = set(backend.distinct("examples", "site", ("site", "in", sites)) if sites else ())
    taught.update(row["site"] for row in rows if row["adopted"] or row["event"]["method"] == "taught")
    return {row["own_page"] for row in rows if not row["is_row"] or row["site"] in taught}


def _linked_with(rows: list[Json], methods: Container[str]) -> list[Json]:
    """The rows that share their own page with a sighting of one of these methods."""
    links = {row["own_page"] for row in rows if row["event"]["method"] in methods}
    return [row for row in rows if row["own_page"] in links]


def _marks(changed: list[Json], before: dict[str, Json]) -> list[Json]:
    moved = [row["key"] for row in changed if start_of(row) != start_of(before.get(row["key"], row))]
    return MOVES.on(moved) + DAYS.on({row["day"] for row in changed}.union(before[key]["day"] for key in moved))


def _page_row(key: str, record: PageRecord, earlier: Json, is_doubted: bool) -> Json:
    fetched_at = stamp(record.fetched_at)
    if record.is_gone:
        gone_in = sorted({*earlier["gone_in"], record.crawl})[-2:]
        return earlier | {
            "last_read": fetched_at,
            "crawl": record.crawl,
            "gone_in": gone_in,
            "votes": None,
            "wrapper": None,
        }
    was_misread = record.is_correction and earlier.get("last_listed") == fetched_at
    listed = (bool(record.events) or was_misread) and record.complete and not is_doubted
    last_day = max(map(final_day, record.events), default="")
    return {
        "key": key,
        "url": record.url,
        "site": record.site,
        "host": host_of(record.url),
        "fetched_at": fetched_at,
        "last_read": fetched_at if record.complete else "",
        "first_crawl": earlier.get("first_crawl", record.crawl),
        "crawl": record.crawl,
        "gone_in": [],
        "is_closed": record.is_closed,
        "kind": record.kind,
        "template": record.template,
        "votes": _votes(record, earlier),
        "wrapper": record.wrapper,
        "last_listed": fetched_at if listed else earlier.get("last_listed", ""),
        "last_day": last_day if listed else max(last_day, earlier.get("last_day", "")),
        "is_list": record.kind == "multi" if listed else earlier.get("is_list", False),
    }


def _votes(record: PageRecord, earlier: Json) -> Json | None:
    """A page that only a wrapper read keeps its votes. One that chooses the same rules again keeps their age."""
    old, new = earlier.get("votes"), record.votes
    if new is None:
        return old if record.wrapper else None
    if old and earlier["template"] == record.template and old.get("rules") == new.get("rules"):
        return new | {"first_at": old.get("first_at") or old.get("at")}
    return new
