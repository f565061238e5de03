"""From records to candidates: with their places completed, their times local, and checked against the page."""

from __future__ import annotations

from collections import Counter
from datetime import time
from typing import NamedTuple
from urllib.parse import urljoin

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.details import clean_title, shorten
from eventspider.extraction.details.price import find_price
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.data.clocks import (
    Reckoning,
    Witness,
    are_ends_exclusive,
    are_only_days,
    at_venue,
    is_utc_true,
)
from eventspider.extraction.sources.data.records.record import Record
from eventspider.extraction.sources.feed.entries import CLOSURES, CONFIDENCE, PRIVATE
from eventspider.extraction.sources.markup.times import possible_days
from eventspider.extraction.sources.markup.visible import Visible
from eventspider.items import Location, Method, Price
from eventspider.page.places import complete, locate
from eventspider.page.places.names import is_venue
from eventspider.text.iso import Moment

_MOST_WITNESSES = 200
_MOST_COMPARED = 50


class _Placed(NamedTuple):
    record: Record
    location: Location | None
    zone: str | None


def to_candidates(
    records: list[Record], method: Method, page: ParsedPage, visible: Visible | None, left_out: Counter[str]
) -> list[EventCandidate]:
    """`records` are all of one source. `visible` is None for a response that is data alone."""
    is_at_home = visible is None and not any(record.location for record in records)
    placed = [_placed(record, page, is_at_home) for record in records]
    in_utc = [one for one in placed if one.record.times.start.is_utc]
    only_days = are_only_days([one.record for one in in_utc]) and not any(one.record.timezone for one in in_utc)
    witnesses = (
        Witness(record, zone, _times_shown(record, visible)) for record, _, zone in in_utc[:_MOST_WITNESSES] if zone
    )
    names_zone = any(record.timezone or record.default_zone for record in records)
    reckoning = Reckoning(is_utc_true(witnesses), only_days, are_ends_exclusive(records), names_zone)
    candidates = []
    for one in placed:
        if one.record.is_private:
            left_out[PRIVATE] += 1
        elif candidate := _candidate(one, method, reckoning, page):
            candidates.append(candidate)
        else:
            left_out[CLOSURES] += 1
    return _distinct(candidates)


def _distinct(candidates: list[EventCandidate]) -> list[EventCandidate]:
    """Data often holds an event several times over, as among the featured ones too."""
    groups: dict[tuple[str, Moment], list[EventCandidate]] = {}
    distinct = []
    for candidate in candidates:
        group = groups.setdefault((candidate.title, candidate.start), [])
        recent = group[-_MOST_COMPARED:]
        repeated = (one for one in recent if None in (one.place, candidate.place) or one.place == candidate.place)
        if earlier := next(repeated, None):
            earlier.fill_gaps(candidate)
        else:
            group.append(candidate)
            distinct.append(candidate)
    return distinct


def _placed(record: Record, page: ParsedPage, is_at_home: bool) -> _Placed:
    """`is_at_home`: the source names no place at all, as a venue's own calendar need not."""
    document, hints, home = page.document, page.hints, page.home
    location: Location | None
    stated = record.location
    if stated and (stated.name != record.title or stated.address or stated.city):
        location, zone = complete(stated, document, hints)
    elif is_at_home and not (hints.venue or hints.address) and home.address and is_venue(home.name or ""):
        location, zone = locate(home.name, home.address, "", document, hints)
    else:
        location, zone = locate(None, None, "", document, hints)
    town_zone = zone if location and (location.city or location.country) else None
    zone = hints.timezone or record.timezone or town_zone or record.default_zone or home.timezone or zone
    return _Placed(record, None if location == Location() else location, zone)


def _times_shown(record: Record, visible: Visible | None) -> set[time]:
    if visible is None:
        return set()
    near = visible.dates_by(record.title, possible_days(record.times.start.moment), whole_page=False).near
    return {shown for mention in near for shown in (mention.time, *mention.more_times) if shown is not None}


def _candidate(placed: _Placed, method: Method, reckoning: Reckoning, page: ParsedPage) -> EventCandidate | None:
    record, location, zone = placed
    if (cleaned := clean_title(record.title)) is None:
        return None
    title, status = cleaned
    if record.is_utc_true is not None:
        reckoning = reckoning._replace(is_utc_true=record.is_utc_true)
    start, end, doors = at_venue(record.times, zone, reckoning)
    price = find_price([record.price], location.country if location else None) if record.price else None
    return EventCandidate(
        method=method,
        title=title,
        start=start,
        end=end,
        doors=doors,
        timezone=zone,
        recurrence=record.recurrence,
        skipped={Moment(day) for day in record.skipped if record.recurrence},
        status=record.status if status == "scheduled" else status,
        location=location,
        description=shorten(record.description) if record.description else None,
        price=price or (Price(min=0, max=0) if record.is_free else None),
        url=_link(record.url, page),
        image=_link(record.image, page),
        ticket_url=_link(record.ticket_url, page),
        uid=record.uid,
        confidence=CONFIDENCE,
    )


def _link(href: str | None, page: ParsedPage) -> str | None:
    """A path in a feed is meant for the page that shows it, which may be on another host."""
    if href and href.startswith("/") and not href.startswith("//") and page.home.url:
        href = urljoin(page.home.url, href)
    return page.document.link(href)
