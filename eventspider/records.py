"""What a store is told about a page."""

from __future__ import annotations

import time
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from hashlib import blake2b
from typing import Any, Literal, Self

from eventspider.items import Event, Kind
from eventspider.text.urls import site_of

Json = dict[str, Any]
PlaceOrigin = Literal["stated", "filled", "assumed"]
"""A place is `stated` in markup, an example or the event's own text; or it is `assumed` from elsewhere, as from the
page's footer. In a taught row, one that no rule found was `filled` in, and does not count as taught.
"""

GONE_STATUSES = (404, 410)

_COMPRESSION_LEVEL = 4


@dataclass(frozen=True, kw_only=True, slots=True)
class PageCopy:
    """A page's HTML as it was fetched, so that it can be read again."""

    url: str
    site: str
    fetched_at: datetime
    compressed: bytes = field(repr=False)
    """As `compress` gives it."""
    hints: Json = field(default_factory=dict)
    """The fields of the `Hints` that it was read with."""
    min_confidence: float | None = None
    """The lowest confidence of the events that were kept."""

    @staticmethod
    def compress(html: str) -> bytes:
        return zlib.compress(html.encode("utf-8", "replace"), _COMPRESSION_LEVEL)

    @property
    def html(self) -> str:
        return zlib.decompress(self.compressed).decode()

    @property
    def digest(self) -> str:
        return blake2b(self.compressed, digest_size=12).hexdigest()

    def to_json(self) -> Json:
        return {
            "url": self.url,
            "site": self.site,
            "fetched_at": self.fetched_at.isoformat(),
            "compressed": b64encode(self.compressed).decode(),
            "hints": self.hints,
            "min_confidence": self.min_confidence,
        }

    @classmethod
    def from_json(cls, values: Json) -> Self:
        return cls(
            url=values["url"],
            site=values["site"],
            fetched_at=datetime.fromisoformat(values["fetched_at"]),
            compressed=b64decode(values["compressed"]),
            hints=values["hints"],
            min_confidence=values["min_confidence"],
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class SavedReading:
    """All that a crawl made of a response, and what it depends on. A later crawl may use it in place of reading."""

    url: str
    site: str
    saved_at: str
    """When the body was last downloaded."""
    expires: str
    """Both are ISO 8601, in UTC."""
    context: str
    """A digest of the code, models, settings and hints that it was read with."""
    wrapper_digests: list[str]
    """Of the wrappers that had a say in it."""
    template: str | None
    wrapper: str | None
    """As in `PageRecord`."""
    body_digest: str
    copy_digest: str
    """Empty if the page has no copy."""
    conditions: dict[str, str]
    """The headers that ask its server whether it has changed."""
    is_misleading: bool
    """Whether the server has given the same validators for another body."""
    needs_body: bool
    """Whether it must be downloaded even if it has not changed."""
    packed: str = field(repr=False)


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
    place_origins: dict[str, PlaceOrigin] = field(default_factory=dict)
    """By event id. The other events' places are `stated`."""
    translations: list[str] = field(default_factory=list)
    """The URLs of the page in all its languages."""
    template: str | None = None
    """The fingerprint of the page's DOM template."""
    votes: Json | None = None
    """The XPaths that markup or the models chose. A record with a `wrapper` and no votes keeps the stored votes."""
    wrapper: str | None = None
    """The id of the wrapper that read the page."""
    copy: PageCopy | None = None
    """Of a page that could hold events. None in a record that comes back from a store."""
    saved: SavedReading | None = None
    """For later crawls, in place of any that the store has of its URL."""
    is_unchanged: bool = False
    """Whether it comes from a saved reading. It then has no `copy`, and the stored one stands."""
    is_correction: bool = False
    """Whether it differs from the stored reading because the wrappers changed, and not because the page did."""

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
