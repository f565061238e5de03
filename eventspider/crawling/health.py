"""How each site fared in its last crawl."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from eventspider.crawling.report import last_with_events, redesign_note, report_from
from eventspider.records import Json
from eventspider.storage import Store


@dataclass(frozen=True, kw_only=True)
class SiteHealth:
    """The figures are None for a site that was only read from saved pages."""

    site: str
    crawled_at: str | None = None
    pages: int | None = None
    events: int | None = None
    note: str | None = None
    """What needs the operator's attention."""
    read_from: list[str] = field(default_factory=list)
    """How its events were read, the way that gave most first."""
    subscribe: list[str] = field(default_factory=list)
    """The lines that would add its calendars that may not be crawled to the sites file."""


def site_health(store: Store) -> list[SiteHealth]:
    """In the order of their names."""
    reports, redesigned = store.reports(), defaultdict(list)
    for example in store.outdated_examples():
        redesigned[example.site].append(example.url)
    return [_health(site, reports.get(site, []), redesigned[site]) for site in sorted({*reports, *redesigned})]


def _health(site: str, history: list[Json], redesigned: list[str]) -> SiteHealth:
    if not history:
        return SiteHealth(site=site, note=redesign_note(redesigned))
    last, previous = report_from(history[0]), last_with_events(history[1:])
    last.redesigned = redesigned  # it may have been taught again since
    return SiteHealth(
        site=site,
        crawled_at=last.crawled_at,
        pages=last.pages,
        events=last.events,
        note=last.note(previous) or None,
        read_from=sorted(last.read_from, key=lambda way: (-last.read_from[way], way)),
        subscribe=list(last.calendars),
    )
