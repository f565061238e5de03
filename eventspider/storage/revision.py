"""What a new reading of a page does to the page's earlier sightings."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace

from eventspider.consolidation.titles import SIMILAR, similarity, title_words
from eventspider.consolidation.venues import Match, Venues, compare_places, venue_of
from eventspider.extraction.identity import assign_ids
from eventspider.items import Event
from eventspider.records import Json, PageRecord
from eventspider.storage.listing import last_day
from eventspider.storage.rows import key_of, pack, stamp, unpack

_MOST_COMPARED = 30


def revise(record: PageRecord, stored: dict[str, Json], last_listed: str) -> list[Json]:
    """The page's sighting rows that are new or changed. `last_listed` is when it was last read with events."""
    seen = stamp(record.fetched_at)
    events = _by_id(record)
    if seen < last_listed:
        # A late arrival, as from an archive, only adds what was over before the newer reading.
        known = {(row["event"]["title"], row["event"]["start"]) for row in stored.values()}
        past = [event for event in events.values() if last_day(event) < last_listed[:10]]
        unknown = [event for event in past if event.id not in stored and (event.title, event.start) not in known]
        return [_row(record, event, None, seen) for event in unknown]
    heirs = _corrections(events, stored, seen[:10]) if record.complete else {}
    rows = [_row(record, event, stored.get(heirs.get(key, key)), seen) for key, event in events.items()]
    if events and record.complete:
        missing = stored.keys() - {row["key"] for row in rows}
        rows += [
            stored[key] | {"gone": True} for key in missing if _lies_ahead(unpack(stored[key]["event"]), seen[:10])
        ]
    return [row for row in rows if row != stored.get(row["key"])]


def _by_id(record: PageRecord) -> dict[str, Event]:
    events = record.events
    if not all(event.id and event.source_url for event in events):  # made by a spider's own code
        events = [replace(event, source_url=event.source_url or record.url) for event in events]
        assign_ids([event for event in events if not event.id])
    return {event.id: event for event in events}


def _row(record: PageRecord, event: Event, earlier: Json | None, seen: str) -> Json:
    key = earlier["key"] if earlier else event.id
    first_seen = earlier["event"]["first_seen"] if earlier else seen
    venue = venue_of(event.location, record.site)
    return {
        "key": key,
        "page": key_of(record.url),
        "site": record.site,
        "day": event.start[:10],
        "venue": key_of(venue.name) if venue.name and not venue.address else None,
        "order": earlier["order"] if earlier else time.time_ns() // 1000,
        "gone": False,
        "event": pack(event) | {"id": key, "first_seen": first_seen, "last_seen": seen},
    }


def _lies_ahead(event: Event, today: str) -> bool:
    """Lists drop an event once it has begun; that says nothing about it."""
    return (last_day(event) if event.recurrence else event.start[:10]) > today


def _corrections(events: dict[str, Event], stored: dict[str, Json], today: str) -> dict[str, str]:
    """For events with a new id, the id of the sighting that each corrects."""
    new = [event for key, event in events.items() if key not in stored]
    if not new or not stored:
        return {}
    earlier = [unpack(row["event"]) for row in stored.values()]
    old = [event for event in earlier if event.id not in events]
    heirs: dict[str, str] = {}

    def pair(group: Callable[[Event], Hashable], fits: Callable[[Event, Event], bool]) -> None:
        taken = set(heirs.values())
        before = _grouped([event for event in old if event.id not in taken], group)
        for event in new:
            rivals = [] if event.id in heirs else before.get(group(event), [])
            match = next((rival for rival in rivals[:_MOST_COMPARED] if fits(rival, event)), None)
            if match:
                rivals.remove(match)
                heirs[event.id] = match.id

    titles_before, titles_now = _grouped(earlier, _title), _grouped(list(events.values()), _title)

    def is_moved(before: Event, now: Event) -> bool:
        """A title that the page has several times is a series, whose dates come and go."""
        if before.recurrence and before.recurrence == now.recurrence:
            return _places_agree(before, now) and before.start[11:16] == now.start[11:16]
        alone = len(titles_before[_title(now)]) == len(titles_now[_title(now)]) == 1
        return alone and before.start[:10] >= today and _places_agree(before, now)

    pair(lambda event: (_title(event), event.start[:16]), _places_agree)
    pair(lambda event: (_title(event), event.start[:16]), lambda before, now: True)
    pair(lambda event: (_title(event), event.start[:10]), _places_agree)
    pair(lambda event: event.start[:16], _is_retitled)
    pair(_title, is_moved)
    return heirs


def _grouped(events: list[Event], group: Callable[[Event], Hashable]) -> dict[Hashable, list[Event]]:
    groups = defaultdict(list)
    for event in events:
        groups[group(event)].append(event)
    return groups


def _title(event: Event) -> Hashable:
    return title_words(event.title)


def _is_retitled(before: Event, now: Event) -> bool:
    return similarity(title_words(before.title), title_words(now.title)) >= SIMILAR and _places_agree(before, now)


def _places_agree(before: Event, now: Event) -> bool:
    resolve = Venues().resolve
    return compare_places(resolve(before.location, ""), resolve(now.location, ""), True) is not Match.DIFFERENT
