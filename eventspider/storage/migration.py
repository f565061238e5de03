"""Bringing a store of format 1 up to date. Each step can be repeated, so one that was cut short is simply run again."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from eventspider.consolidation.own_pages import own_page_of
from eventspider.consolidation.venues import Venue
from eventspider.items import day_of, event_from_dict
from eventspider.records import Json
from eventspider.recurrence.occurrences import final_day
from eventspider.storage import days
from eventspider.storage.backends.base import Backend, Condition, batches
from eventspider.storage.backends.tables import FORMAT, Table
from eventspider.storage.fixes.records import Fix, inherited_fix, load_fixes, save_fixes
from eventspider.storage.lifecycle.identities import identity_row
from eventspider.storage.listing import days_on
from eventspider.storage.marks import DAYS, MOVES
from eventspider.storage.revisions.log import first_revision
from eventspider.storage.rows import key_of, unpack
from eventspider.storage.sites.forgetting import forgotten_row
from eventspider.storage.sites.venues import venue_row
from eventspider.storage.sites.wrappers import wrapper_row

_PAGES_AT_ONCE = 500
_DAYS_AT_ONCE = 10


def migrate(backend: Backend) -> None:
    backend.add_missing_schema()  # first, because Elasticsearch keeps the lock in one of the new indices
    with backend.lock(wait=True), backend.transaction():
        if backend.read_format() == FORMAT:  # another worker was first
            return
        if backend.has_table("notes"):
            for table, rows in rows_in_notes(backend).items():
                backend.put(table, rows)
            backend.drop_table("notes")
        for keys in batches(backend.distinct("pages", "key"), _PAGES_AT_ONCE):
            _migrate_pages(backend, backend.get("pages", keys))
        _migrate_events(backend)
        days.consolidate(backend, everything=False)  # makes the outlines, and notes what sources say of fixed fields
        backend.write_format(FORMAT)


def rows_in_notes(backend: Backend, *where: Condition) -> dict[Table, list[Json]]:
    """Format 1 kept all but pages, sightings and events in one table. Gives its rows as their own tables hold them."""
    from eventspider.site.wrappers.upgrade import upgraded_wrapper  # slow to import, and seldom needed

    tables: dict[Table, list[Json]] = defaultdict(list)
    for note in backend.find("notes", *where):
        site, name, value = note.get("site", ""), note.get("name", ""), note["value"]
        match note["kind"]:
            case "changed" | "redoing":
                tables["marks"] += DAYS.on([name])
            case "venue":
                tables["venues"].append(venue_row(Venue(**value)))
            case "wrapper":
                table, row = wrapper_row(site, name, upgraded_wrapper(value))
                tables[table].append(row)
            case "browser" if value:
                tables["browser_sites"].append({"key": key_of(site), "site": site})
            case "report":
                tables["reports"].append({"key": name, "site": site, **value})
            case "fix":
                tables["fixes"].append({"key": name, "fix": value})
            case "forgotten":
                tables["forgotten_domains"].append(forgotten_row(name))
    return tables


def _migrate_pages(backend: Backend, pages: dict[str, Json]) -> None:
    from eventspider.site.wrappers.upgrade import upgraded_votes

    rows = list(backend.find("sightings", ("page", "in", list(pages))))
    backend.put("sightings", [_sighting(row, pages[row["page"]]) for row in rows if "gone" in row])
    backend.put("pages", [_page(row) | row | {"votes": upgraded_votes(row["votes"])} for row in pages.values()])


def _page(row: Json) -> Json:
    crawl = day_of(row["fetched_at"])
    return {"last_read": row["last_listed"], "first_crawl": crawl, "crawl": crawl, "gone_in": [], "is_closed": False}


def _sighting(row: Json, page: Json) -> Json:
    event = event_from_dict(row["event"])
    own_page = own_page_of(event, is_alone=page["kind"] == "single")
    return {name: value for name, value in row.items() if name != "gone"} | {
        "last_day": final_day(event),
        "own_page": own_page and key_of(row["site"], own_page),
        "is_row": not own_page,
        "has_example": False,
        "place_origin": "stated",
        "former_starts": [],
        "first_crawl": day_of(row["event"]["first_seen"]),
        "last_crawl": day_of(row["event"]["last_seen"]),
        "missed_in": day_of(page["fetched_at"]) if row["gone"] else None,
        "missed_again": row["gone"],
        "doubted": [],
        "uid": None,
        "translations": [],
        "adopted": None,
    }


def _migrate_events(backend: Backend) -> None:
    """Format 1 derived an event's id from its oldest sighting, and kept its fixes under the keys of them all."""
    fixes = load_fixes(backend)
    for some_days in batches(backend.distinct("events", "cluster_day"), _DAYS_AT_ONCE):
        events = list(backend.find("events", ("cluster_day", "in", some_days)))
        sightings = backend.get("sightings", [key for event in events for key in event["sightings"]])
        members = {event["key"]: [sightings[key] for key in event["sightings"] if key in sightings] for event in events}
        backend.put("events", [event | {"days": days_on(unpack(event))} for event in events])
        backend.put("identities", [row for event in events for row in _identities(event, members[event["key"]])])
        moved = [row["key"] for event in events for row in members[event["key"]] if row["day"] != event["cluster_day"]]
        fixed = [event for event in events if not fixes.keys().isdisjoint(event["sightings"])]
        backend.put("marks", MOVES.on(moved) + DAYS.on(some_days))
        revised = backend.get("revisions", [event["key"] for event in events])
        listed = (event for event in events if event["listing"] == "listed" and event["key"] not in revised)
        backend.put("revisions", map(first_revision, listed))
        save_fixes(backend, {event["key"]: _fix(event, fixes) for event in fixed})
        backend.delete("fixes", [key for event in fixed for key in event["sightings"] if key != event["key"]])


def _identities(event: Json, members: list[Json]) -> list[Json]:
    order = min((member["order"] for member in members), default=0)
    return [identity_row(member["key"], event["key"], order, event["first_seen"]) for member in members]


def _fix(event: Json, fixes: dict[str, Fix]) -> Fix:
    fix = inherited_fix(event["key"], set(event["sightings"]), fixes) or Fix()
    return replace(fix.changed(fix.fields, event["start"]), at=fix.at)
