"""Bringing a store of format 1 up to date. Each step can be repeated, so one that was cut short is simply run again."""

from __future__ import annotations

from dataclasses import replace

from eventspider.consolidation.own_pages import own_page_of
from eventspider.items import event_from_dict
from eventspider.records import Json
from eventspider.recurrence.occurrences import final_day
from eventspider.storage import days
from eventspider.storage.backends.base import FORMAT, Backend, batches
from eventspider.storage.fixes.records import Fix, delete_fixes, inherited_fix, load_fixes, save_fixes
from eventspider.storage.lifecycle.identities import identity_row
from eventspider.storage.listing import days_on
from eventspider.storage.marks import DAYS, MOVES
from eventspider.storage.rows import key_of, unpack

_PAGES_AT_ONCE = 500
_DAYS_AT_ONCE = 10


def migrate(backend: Backend) -> None:
    """The caller holds the lock."""
    if backend.read_format() == FORMAT:
        return
    with backend.transaction():
        backend.add_missing_schema()
        for keys in batches(backend.distinct("pages", "key"), _PAGES_AT_ONCE):
            _migrate_pages(backend, backend.get("pages", keys))
        _migrate_events(backend)
        days.consolidate(backend, everything=False)  # notes what the sources say of the fixed fields
        backend.write_format(FORMAT)


def _migrate_pages(backend: Backend, pages: dict[str, Json]) -> None:
    rows = list(backend.find("sightings", ("page", "in", list(pages))))
    backend.put("sightings", [_sighting(row, pages[row["page"]]) for row in rows if "gone" in row])
    backend.put("pages", [_page(row) | row for row in pages.values()])


def _page(row: Json) -> Json:
    crawl = row["fetched_at"][:10]
    return {"last_read": row["last_listed"], "first_crawl": crawl, "crawl": crawl, "gone_in": [], "is_closed": False}


def _sighting(row: Json, page: Json) -> Json:
    event = event_from_dict(row["event"])
    own_page = own_page_of(event, is_alone=page["kind"] == "single")
    return {name: value for name, value in row.items() if name != "gone"} | {
        "last_day": final_day(event),
        "own_page": own_page and key_of(row["site"], own_page),
        "first_crawl": row["event"]["first_seen"][:10],
        "last_crawl": row["event"]["last_seen"][:10],
        "missed_in": page["fetched_at"][:10] if row["gone"] else None,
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
        backend.put("notes", MOVES.on(moved) + DAYS.on({event["cluster_day"] for event in fixed}))
        save_fixes(backend, {event["key"]: _fix(event, fixes) for event in fixed})
        delete_fixes(backend, [key for event in fixed for key in event["sightings"] if key != event["key"]])


def _identities(event: Json, members: list[Json]) -> list[Json]:
    order = min((member["order"] for member in members), default=0)
    return [identity_row(member["key"], member["site"], event["key"], order, event["first_seen"]) for member in members]


def _fix(event: Json, fixes: dict[str, Fix]) -> Fix:
    fix = inherited_fix(event["key"], set(event["sightings"]), fixes) or Fix()
    return replace(fix.changed(fix.fields, None, event["start"]), at=fix.at)
