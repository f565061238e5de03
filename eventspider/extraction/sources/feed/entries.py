"""A calendar's entries: each as a candidate, and grouped by the series or event that they state."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import ZoneInfo

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.details import clean_title, shorten
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.feed.syntax import Component
from eventspider.extraction.sources.feed.times import Period, on_clock_of, read_moments
from eventspider.extraction.sources.feed.zones import Zones
from eventspider.items import Location
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.markup.values import plain
from eventspider.page.places import locate

CONFIDENCE = 0.95
"""Not calibrated: a feed is the publisher's own data, and there are no labelled feeds."""

NO_START, NO_TITLE, BAD_RULE = FLAWS = ("entries without a usable start", "entries without a title", "malformed rules")
"""The reasons to leave something out that are the feed's fault."""
PRIVATE, CLOSURES = "private entries", "closures and notices"

_COORDINATES = re.compile(r"([+-]?\d{1,2}(?:\.\d+)?)\s*[;,]\s*([+-]?\d{1,3}(?:\.\d+)?)")
_INHERITED = ("SUMMARY", "LOCATION", "GEO", "DESCRIPTION", "URL", "CLASS", "STATUS")


class LeftOut(Exception):
    """The entry gives no event; the message says why."""


@dataclass(slots=True, eq=False)
class FeedEntry:
    """A VEVENT with a usable start."""

    component: Component
    period: Period
    zones: Zones
    overrides: list[FeedEntry] = field(default_factory=list)
    """The entries that each replace one of its occurrences."""

    @property
    def uid(self) -> str:
        return self.component.value("UID")

    @property
    def replaces(self) -> date | None:
        """The start of the occurrence that it replaces."""
        return next(iter(read_moments(self.component.all("RECURRENCE-ID"), self.zones)), None)

    @property
    def key(self) -> str | None:
        """What the feed knows it by: its UID, with the occurrence if it is one."""
        return f"{self.uid} {self.replaces or ''}".strip() if self.uid else None

    @property
    def repeats(self) -> bool:
        return bool(self.component.value("RRULE") or self.component.value("RDATE"))

    @property
    def sequence(self) -> int:
        number = self.component.value("SEQUENCE")
        return int(number) if re.fullmatch(r"\d{1,18}", number) else 0


def grouped(entries: list[FeedEntry]) -> list[FeedEntry]:
    """The entries in order, without older revisions, and with each override under the entry that it belongs to."""
    by_uid: dict[object, list[FeedEntry]] = defaultdict(list)
    for entry in entries:
        by_uid[entry.uid or entry].append(entry)
    kept = {entry for sharing in by_uid.values() for entry in _masters_and_orphans(sharing)}
    return [entry for entry in entries if entry in kept]


def to_candidate(entry: FeedEntry, page: ParsedPage) -> EventCandidate:
    """The entry by itself, without its rule. Raises `LeftOut`."""
    component, document, hints = entry.component, page.document, page.hints
    summary = plain(component.text("SUMMARY"))
    if component.value("CLASS").upper() in ("PRIVATE", "CONFIDENTIAL"):
        raise LeftOut(PRIVATE)
    if not summary:
        raise LeftOut(NO_TITLE)
    if (cleaned := clean_title(summary)) is None:
        raise LeftOut(CLOSURES)
    title, status = cleaned
    location, place_zone = _place(component, document, hints)
    clock = entry.period.start.tzinfo
    own_zone = clock.key if isinstance(clock, ZoneInfo) else None
    zone = hints.timezone or own_zone or entry.zones.stated or place_zone or entry.zones.implied or page.home.timezone
    start, end = entry.period.at_venue(zone)
    return EventCandidate(
        title=title,
        start=start,
        end=end,
        timezone=zone,
        status="cancelled" if component.value("STATUS").upper() in ("CANCELLED", "CANCELED") else status,
        location=location,
        description=shorten(plain(component.text("DESCRIPTION"))) or None,
        url=document.link(component.text("URL")),
        uid=entry.key,
        method="feed",
        confidence=CONFIDENCE,
    )


def _masters_and_orphans(sharing: list[FeedEntry]) -> list[FeedEntry]:
    """Sort out the entries of one UID. Some feeds give all their entries the same."""
    revisions: dict[date | None, list[FeedEntry]] = defaultdict(list)
    for entry in sharing:
        revisions[entry.replaces].append(entry)
    masters = _latest(revisions.pop(None, []))
    series = [master for master in masters if master.repeats]
    by_title = {master.component.value("SUMMARY"): master for master in series}
    orphans = []
    for replaced, entries in revisions.items():
        override = max(reversed(entries), key=lambda entry: entry.sequence)
        if series:
            _attach(override, by_title.get(override.component.value("SUMMARY"), series[0]))
        else:
            orphans.append(override)
            if len(masters) == 1 and replaced and on_clock_of(replaced, masters[0].period) == masters[0].period.start:
                masters = []
    return masters + orphans


def _latest(entries: list[FeedEntry]) -> list[FeedEntry]:
    """Entries that each have their own SEQUENCE are revisions of one event; otherwise they are several events."""
    if len({entry.sequence for entry in entries}) == len(entries) > 1:
        return [max(entries, key=lambda entry: entry.sequence)]
    by_age = sorted(entries, key=lambda entry: entry.sequence)
    copies = {(entry.period.start, *map(entry.component.value, ("SUMMARY", "LOCATION"))): entry for entry in by_age}
    return list(copies.values())


def _attach(override: FeedEntry, master: FeedEntry) -> None:
    for name in _INHERITED:
        override.component.properties.setdefault(name, master.component.all(name))
    master.overrides.append(override)


def _place(component: Component, document: Document, hints: Hints) -> tuple[Location | None, str | None]:
    location, zone = locate(plain(component.text("LOCATION")) or None, None, "", document, hints)
    if location and (found := _COORDINATES.fullmatch(component.text("GEO"))):
        lat, lon = float(found[1]), float(found[2])
        if (lat or lon) and abs(lat) <= 90 and abs(lon) <= 180:
            location.lat, location.lon = lat, lon
    return location, zone
