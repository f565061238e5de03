"""What a store is told about a page."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from hashlib import blake2b
from typing import Any

from eventspider.items import Event, Kind
from eventspider.text.urls import site_of

Json = dict[str, Any]

GONE_STATUSES = (404, 410)


@dataclass(kw_only=True, slots=True)
class PageRecord:
    """One reading of a page or feed, or the news that it is gone. Pages that failed or were skipped have no record."""

    url: str
    fetched_at: datetime
    """Taken as UTC if it has no zone."""
    site: str = ""
    """The site it was crawled for; by default `site_of(url)`."""
    crawl: str = ""
    """The `crawl_id` of the crawl that read it; by default, one for all pages of its day."""
    kind: Kind = "none"
    events: list[Event] = field(default_factory=list)
    """All that the page lists. Empty in a record that comes back from a store."""
    complete: bool = True
    """False if `events` may be only a part, so that nothing follows from an event's absence."""
    is_gone: bool = False
    """Whether the URL answered 404 or 410, or redirected elsewhere."""
    is_closed: bool = True
    """Whether the body had its closing tag or line. One that used to and no longer does was probably cut off."""
    uids: dict[str, str] = field(default_factory=dict)
    """The UIDs of a feed's entries, by event id."""
    translations: list[str] = field(default_factory=list)
    """The URLs of the page in all its languages."""
    template: str | None = None
    """The fingerprint of the page's DOM template."""
    votes: Json | None = None
    """The XPaths that markup or the models chose. A record with a `wrapper` and no votes keeps the stored votes."""
    wrapper: str | None = None
    """The id of the wrapper that read the page."""

    def __post_init__(self) -> None:
        self.fetched_at = self.fetched_at if self.fetched_at.tzinfo else self.fetched_at.replace(tzinfo=UTC)
        self.site = self.site or site_of(self.url)
        self.crawl = self.crawl or self.fetched_at.astimezone(UTC).date().isoformat()


def id_of(*parts: str | None) -> str:
    key = "\n".join(part or "" for part in parts)
    return blake2b(key.encode("utf-8", "replace"), digest_size=10).hexdigest()


def crawl_id(day: date | None = None, started_ns: int | None = None) -> str:
    """Names a crawl: the day of its pages, then when it was started. Text order is time order."""
    return f"{day or datetime.now(UTC).date()}/{started_ns or time.time_ns()}"


def day_of_crawl(crawl: str) -> date:
    return date.fromisoformat(crawl[:10])
