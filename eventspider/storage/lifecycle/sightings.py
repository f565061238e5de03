"""A sighting as the store keeps it.

Its row records in which crawls it was seen and missed. Whether it counts follows from that, and from which of those
crawls are in doubt: `doubted` names them for its page, and the site's held crawls for all pages.
"""

from __future__ import annotations

import time
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import get_args

from eventspider.consolidation.own_pages import link_of_row, own_page_of, starts_agree
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.succession import Version
from eventspider.consolidation.venues import venue_of
from eventspider.items import Event, day_of, event_from_dict, minute_of
from eventspider.records import Json, PageRecord
from eventspider.recurrence.occurrences import final_day
from eventspider.site.examples import Author, example_id
from eventspider.storage.rows import key_of, pack, stamp

_MOST_FORMER_STARTS = 3
RETRACTED = "retracted"
"""The `missed_in` of a sighting that was a misreading. It is part of no event, but keeps its id in case it returns."""


def sighting_row(record: PageRecord, key: str, event: Event, earlier: Json | None) -> Json:
    """The row of an event that the record lists. `earlier` is the row that it replaces."""
    seen = stamp(record.fetched_at)
    venue = venue_of(event.location, record.site)
    own_page = own_page_of(event, is_alone=record.kind == "single")
    link = own_page or link_of_row(event)
    return {
        "key": key,
        "page": key_of(record.url),
        "site": record.site,
        "day": day_of(event.start),
        "last_day": final_day(event),
        "venue": key_of(venue.name) if venue.name and not venue.address else None,
        "own_page": link and key_of(record.site, link),
        "is_row": not own_page,
        "has_example": event.method == "taught" and _was_taught_itself(record),
        "place_origin": record.place_origins.get(event.id, "stated"),
        "former_starts": _former_starts(record, event, earlier) if earlier else [],
        "order": earlier["order"] if earlier else time.time_ns() // 1000,
        "first_crawl": earlier["first_crawl"] if earlier else record.crawl,
        "last_crawl": record.crawl,
        "missed_in": None,
        "missed_again": False,
        "doubted": [],
        "uid": record.uids.get(event.id),
        "translations": record.translations,
        "adopted": None,
        "event": pack(event)
        | {"id": key, "first_seen": earlier["event"]["first_seen"] if earlier else seen, "last_seen": seen},
    }


def _was_taught_itself(record: PageRecord) -> bool:
    return any(record.wrapper == example_id(record.url, author) for author in get_args(Author))


def _former_starts(record: PageRecord, event: Event, earlier: Json) -> list[str]:
    """The starts that the page has moved the event from."""
    start = earlier["event"]["start"]
    if record.is_correction or starts_agree(start, event.start):
        return earlier["former_starts"]
    return [*earlier["former_starts"], start][-_MOST_FORMER_STARTS:]


def with_adopted_times(row: Json, times: Json | None) -> Json:
    """The row, to be consolidated at the times of a more trusted sighting with its own page, or else its own."""
    if times == row["adopted"]:
        return row
    return row | {"adopted": times, "day": day_of((times or row["event"])["start"])}


def start_of(row: Json) -> str:
    """The day, or the minute, at which it is consolidated."""
    return minute_of((row["adopted"] or row["event"])["start"])


def is_unconfirmed(row: Json, held: Container[str]) -> bool:
    """Whether only a crawl that is in doubt has seen it."""
    return row["first_crawl"] == row["last_crawl"] and _is_in_doubt(row["first_crawl"], row, held)


def is_withdrawn(row: Json, held: Container[str]) -> bool:
    """Whether two crawls in a row missed it, or one that is not in doubt."""
    return bool(row["missed_in"]) and (row["missed_again"] or not _is_in_doubt(row["missed_in"], row, held))


def was_listed_before(row: Json, crawl: str, held: Container[str]) -> bool:
    """Whether its page stood by it until this crawl."""
    return row["first_crawl"] != crawl and row["missed_in"] in (None, crawl) and not is_unconfirmed(row, held)


def to_sighting(row: Json, held: Container[str], parts: Mapping[str, int]) -> Sighting:
    event = event_from_dict(row["event"])
    return Sighting(
        event=replace(event, **row["adopted"]) if row["adopted"] else event,
        site=row["site"],
        order=row["order"],
        is_missed=bool(row["missed_in"]),
        is_withdrawn=is_withdrawn(row, held),
        translations=row["translations"],
        has_example=row["has_example"],
        is_row=row["is_row"],
        place_origin=row["place_origin"],
        parts=parts,
    )


def to_version(row: Json) -> Version:
    return Version(row["key"], event_from_dict(row["event"]), row["uid"])


def _is_in_doubt(crawl: str, row: Json, held: Container[str]) -> bool:
    return crawl in row["doubted"] or crawl in held
