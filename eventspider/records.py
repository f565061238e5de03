"""What a store is told about a page."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from eventspider.items import Event, Kind

Json = dict[str, Any]


@dataclass(kw_only=True, slots=True)
class PageRecord:
    """One successful reading of a page or feed. Pages that failed or were skipped have no record."""

    url: str
    fetched_at: datetime
    """Taken as UTC if it has no zone."""
    site: str = ""
    """The site it was crawled for; by default `host_of(url)`."""
    kind: Kind = "none"
    events: list[Event] = field(default_factory=list)
    """All that the page lists. Empty in a record that comes back from a store."""
    complete: bool = True
    """False if `events` may be only a part, so that nothing follows from an event's absence."""
    template: str | None = None
    """The fingerprint of the page's DOM template."""
    votes: Json | None = None
    """The XPaths that markup or the models chose. A record with a `wrapper` and no votes keeps the stored votes."""
    wrapper: str | None = None
    """The id of the wrapper that read the page."""

    def __post_init__(self) -> None:
        self.site = self.site or host_of(self.url)


def host_of(url: str | None) -> str:
    """The URL's host without `www.`; empty for a file."""
    try:
        return (urlsplit(url or "").hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def is_within(host: str, domain: str) -> bool:
    """Whether the host, with or without a port, is the domain or one of its subdomains."""
    name = host_of(f"//{host}")
    return name == domain or name.endswith(f".{domain}")
