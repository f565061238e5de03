"""Pairing each marked event with the models' reading of the same event, and merging the two."""

from __future__ import annotations

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable
from zoneinfo import ZoneInfo

from eventspider.extraction.reconcile.claims import Claim, fill, place_name
from eventspider.extraction.reconcile.visible import alike, squash
from eventspider.items import Event

_ADDITION = re.compile(r" ?[-–—|•·@:(]")
_MOST_TRIED = 100
_SURE = 0.5
_LEFT_OVER = 0.5
"""What is left of an unmarked row's confidence in a list whose other rows are marked."""
BELIEVED = 0.3
"""The confidence from which the models' reading can outweigh markup."""


def pair_up(claims: list[Claim], found: list[Event]) -> list[Event]:
    """Give claims their twins, the surest matches first. Returns the events of `found` that no claim covers."""
    by_day: dict[str, list[Event]] = defaultdict(list)
    for event in found:
        by_day[event.start[5:10]].append(event)
    is_one_event = len({claim.event.title for claim in claims}) == len({event.title for event in found}) == 1
    tests: list[Callable[[Claim, Event], bool]] = [
        lambda claim, event: _same_time(claim.event, event) and squash(claim.event.title) == squash(event.title),
        lambda claim, event: _same_time(claim.event, event) and alike(claim.event.title, event.title),
        lambda claim, event: alike(claim.event.title, event.title),
        lambda claim, event: _same_time(claim.event, event) and _is_same_row(claim, event),
        lambda claim, event: is_one_event,
    ]
    for test in tests:
        for claim in claims:
            if claim.twin is None:
                rivals = by_day[claim.event.start[5:10]]
                at = next((at for at, event in enumerate(rivals[:_MOST_TRIED]) if _passes(test, claim, event)), None)
                claim.twin = None if at is None else rivals.pop(at)
    left = {id(event) for events in by_day.values() for event in events}
    return [event for event in found if id(event) in left]


def _passes(test: Callable[[Claim, Event], bool], claim: Claim, event: Event) -> bool:
    """The years may differ only where the page leaves the year open."""
    return (claim.day_shown or claim.event.start[:4] == event.start[:4]) and test(claim, event)


def discount(unmarked: list[Event], claims: list[Claim]) -> None:
    """Lower the confidence of the models' events that the markup gives reason to doubt."""
    paired = sum(claim.twin is not None and claim.twin.confidence >= BELIEVED for claim in claims)
    is_mostly_marked = paired >= max(2, sum(event.confidence >= BELIEVED for event in unmarked))
    main = claims[0] if claims and all(claim.is_headline and claim.day_shown for claim in claims) else None
    is_detail_page = main is not None and (main.event.end or "")[:10] <= main.event.start[:10]
    titles: dict[str, list[str]] = defaultdict(list)
    for claim in claims:
        if claim.twin:
            titles[claim.event.start[:16]].append(squash(claim.event.title))
    for event in unmarked:
        own = squash(event.title)
        is_repeat = any(own in other or other in own for other in titles.get(event.start[:16], [])[:_MOST_TRIED])
        if is_repeat or (main and is_detail_page and not alike(event.title, main.event.title)):
            event.confidence = 0
        elif is_mostly_marked:
            event.confidence *= _LEFT_OVER


def _same_time(one: Event, other: Event) -> bool:
    return one.start[11:16] == other.start[11:16]


def _is_same_row(claim: Claim, event: Event) -> bool:
    return bool(event.url and event.url == claim.event.url)


def merge_twin(claim: Claim) -> None:
    """Fill the markup's gaps from the page, and let the page win where it does not show what the markup says."""
    event, twin = claim.event, claim.twin
    if twin is None:
        return
    is_believed = twin.confidence >= BELIEVED
    if claim.title_at is None and (twin.confidence >= _SURE or _is_main_part(twin.title, event.title)):
        event.title = twin.title
    if place_name(twin.location) and (not place_name(event.location) or (is_believed and not claim.place_shown)):
        _take_place(event, twin)
    if is_believed and not claim.time_shown and len(twin.start) > 10 and twin.start[:10] == event.start[:10]:
        if not _same_time(event, twin):
            event.end = event.end if event.end and len(event.end) == 10 else None
        event.start, event.doors = twin.start, twin.doors
    if twin.start[:16] == event.start[:16]:
        event.end, event.doors = event.end or twin.end, event.doors or twin.doors
        event.recurrence = event.recurrence or twin.recurrence
    fill(event, twin)
    _set_zone(event, event.timezone or twin.timezone)


def _is_main_part(part: str, title: str) -> bool:
    """Whether `title` is `part` with a subtitle or a line-up added."""
    return title.casefold().startswith(part.casefold()) and bool(_ADDITION.match(title, len(part)))


def _take_place(event: Event, twin: Event) -> None:
    ours, theirs = event.location, twin.location
    if ours and theirs and ours.name and theirs.name and alike(ours.name, theirs.name):
        ours.name = theirs.name
    elif theirs:
        theirs.online |= bool(ours and ours.online)
        event.location, event.timezone = theirs, twin.timezone or event.timezone


def _set_zone(event: Event, zone: str | None) -> None:
    """Give each wall-clock time the offset of `zone`."""
    event.timezone = zone
    for field in ("start", "end", "doors"):
        if zone and (value := getattr(event, field)) and len(value) > 10:
            setattr(event, field, dt.datetime.fromisoformat(value).replace(tzinfo=ZoneInfo(zone)).isoformat())
