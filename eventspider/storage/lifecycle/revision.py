"""What a new reading of a page does to the page's earlier sightings."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, time
from zoneinfo import ZoneInfo

from eventspider.consolidation.running import is_still_running, starts_when_seen
from eventspider.consolidation.succession import Succession, Version
from eventspider.extraction.identity import assign_ids
from eventspider.items import Event, day_of
from eventspider.records import Json, PageRecord, id_of
from eventspider.recurrence.occurrences import final_day, next_occurrences
from eventspider.storage.lifecycle.sightings import sighting_row, to_version, was_listed_before
from eventspider.storage.rows import stamp
from eventspider.text.iso import ONE_DAY

_UNTIMED_START = time(12)
"""When an event without a time is taken to have begun."""
_DATES_TRIED = 20


@dataclass(slots=True)
class Revision:
    rows: list[Json]
    """The page's sightings that the reading touches."""
    is_doubted: bool = False
    """Whether the page lost so much at once that the next crawl has to agree."""


def is_sudden_loss(had: int, now: int) -> bool:
    return had > 0 and 2 * now <= had


def revise(record: PageRecord, stored: dict[str, Json], page: Json) -> Revision:
    """`stored` holds the page's sightings by key, and `page` is its row, or empty."""
    new = versions_of(record)
    if stamp(record.fetched_at) < page.get("last_read", ""):
        return Revision(_late_rows(record, new, stored, day_of(page["last_read"])))
    old = stored_versions(stored)
    succession = Succession(old, new, record.fetched_at.date())
    succession.pair_by_identity()
    if record.complete:
        succession.pair_by_likeness(new)
    earlier = {version: stored[predecessor.key] for version, predecessor in succession.predecessors.items()}
    continued = set(succession.predecessors.values())
    absent = [version for version in old if version not in continued]
    missing = [stored[version.key] for version in absent if _is_missed(version.event, stored[version.key], record)]
    is_doubted = _is_doubted(record, old, stored, missing, page)
    rows = [_missed_row(row, record.crawl, is_doubted) for row in missing]
    for version in new:
        if version not in earlier:
            row = sighting_row(record, free_key(version, stored), version.event, None)
            rows.append(row | {"doubted": [record.crawl]} if is_doubted else row)
        elif is_doubted:  # a page that was cut off may have a row cut off too
            rows.append(earlier[version] | {"last_crawl": record.crawl, "missed_in": None, "missed_again": False})
        else:
            event = with_known_start(version, succession.predecessors[version], record)
            rows.append(sighting_row(record, earlier[version]["key"], event, earlier[version]))
    return Revision(rows, is_doubted)


def with_known_start(new: Version, old: Version, record: PageRecord) -> Event:
    """An event that is on "until 14 March" keeps the start that it had."""
    if starts_when_seen(new.event, record.fetched_at.isoformat()) and is_still_running(old.event, new.event):
        return replace(new.event, start=old.event.start)
    return new.event


def stored_versions(stored: dict[str, Json]) -> list[Version]:
    """In the order in which they are offered a successor."""
    return [to_version(row) for row in sorted(stored.values(), key=lambda row: (bool(row["missed_in"]), row["order"]))]


def versions_of(record: PageRecord) -> list[Version]:
    events = record.events
    if not all(event.id and event.source_url for event in events):  # made by a spider's own code
        events = [replace(event, source_url=event.source_url or record.url) for event in events]
        assign_ids([event for event in events if not event.id])
    return list({event.id: Version(event.id, event, record.uids.get(event.id)) for event in events}.values())


def _late_rows(record: PageRecord, new: list[Version], stored: dict[str, Json], read_on: str) -> list[Json]:
    """A late arrival, as from an archive, only adds what was over before the newer reading."""
    known = {(row["event"]["title"], row["event"]["start"]) for row in stored.values()}
    return [
        sighting_row(record, free_key(version, stored), version.event, None)
        for version in new
        if final_day(version.event) < read_on and (version.event.title, version.event.start) not in known
    ]


def free_key(version: Version, stored: dict[str, Json]) -> str:
    """The event's id, unless an earlier event at the same URL has it."""
    key = version.key
    while key in stored:
        key = id_of(key, version.event.start)
    return key


def _is_doubted(
    record: PageRecord, old: list[Version], stored: dict[str, Json], missing: list[Json], page: Json
) -> bool:
    """A page that is gone says so plainly. Whether to believe it is decided for its whole site."""
    if record.is_gone or not any(was_listed_before(row, record.crawl, ()) for row in missing):
        return False
    had = sum(
        was_listed_before(stored[version.key], record.crawl, ()) and is_expected(version.event, record)
        for version in old
    )
    now = sum(final_day(event) >= record.fetched_at.date().isoformat() for event in record.events)
    return is_sudden_loss(had, now) or (page["is_closed"] and not record.is_closed)


def _missed_row(row: Json, crawl: str, is_doubted: bool) -> Json:
    if row["missed_in"] not in (None, crawl):
        return row | {"missed_again": True}
    doubted = set(row["doubted"]) - {crawl}
    if is_doubted or row["first_crawl"] == crawl:  # what one crawl found and then missed is never listed
        doubted.add(crawl)
    return row | {"missed_in": crawl, "doubted": sorted(doubted)}


def _is_missed(event: Event, row: Json, record: PageRecord) -> bool:
    """Whether the absence of a stored sighting says anything new."""
    if not record.complete or row["missed_again"]:
        return False
    return bool(row["missed_in"]) or is_expected(event, record)


def is_expected(event: Event, record: PageRecord) -> bool:
    """Whether the page should still list the event. Many lists drop one as soon as it has begun."""
    today = record.fetched_at.date()
    if final_day(event) < (today - ONE_DAY).isoformat():
        return False
    dates = next_occurrences(event, today - ONE_DAY, _DATES_TRIED) if event.is_series else [event]
    if not all(_has_begun(occurrence, record.fetched_at) for occurrence in dates):
        return True
    is_running = not event.is_series and event.first_day < today <= event.last_day
    return is_running and (record.is_gone or day_of(event.last_seen) > day_of(event.start))


def _has_begun(event: Event, now: datetime) -> bool:
    """A time in an unknown zone is read on this computer's clock."""
    if event.start_time:
        start = datetime.fromisoformat(event.start)
    else:
        zone = ZoneInfo(event.timezone) if event.timezone else None
        start = datetime.combine(event.first_day, _UNTIMED_START, zone)
    return start <= (now if start.tzinfo else now.astimezone().replace(tzinfo=None))
