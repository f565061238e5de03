"""Turn any website into a database of public events.

The names in `__all__` are the public API. Submodules are private, except those that the docs name in settings.
"""

from __future__ import annotations

import os
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any

from eventspider.items import Event, Location, PageResult, Price

if TYPE_CHECKING:
    from eventspider.addon import Addon
    from eventspider.errors import EventspiderError

__all__ = ["Addon", "Event", "EventspiderError", "Location", "PageResult", "Price", "events", "extract"]


def extract(html: str | bytes, url: str | None = None, fetched_at: datetime | None = None) -> PageResult:
    """Read the events on one page or in one ICS feed, without network or store.

    `url` makes links absolute and hints at country and year. `fetched_at`, by default now, anchors "tomorrow"
    and dates without a year.
    """
    from eventspider.extraction.inputs import Context, RawResponse
    from eventspider.extraction.read import read
    from eventspider.extraction.series import without_exceptions
    from eventspider.garbage import collector_paused

    fetched_at = fetched_at or datetime.now(UTC)
    with collector_paused():  # until the reading is freed
        result = read(RawResponse(html, url, fetched_at), Context()).result
    return without_exceptions(result, fetched_at.date())


def events(
    store: str | os.PathLike[str] | None = None,
    *,
    start: date | None = None,
    end: date | None = None,
    city: str | None = None,
    category: str | None = None,
    search: str | None = None,
    site: str | None = None,
    min_confidence: float = 0.0,
) -> list[Event]:
    """List a store's events by start, as `eventspider events` does: from today on, with each date of a series.

    `store` is a SQLite path or an Elasticsearch URL; by default `$EVENTSPIDER_STORE`, else `events.db`.
    Raises `EventspiderError` if it cannot be read, or if it has no such `site`.
    """
    from eventspider.formats.stored import stored_listing
    from eventspider.storage import Query, open_store

    start, end = (day.date() if isinstance(day, datetime) else day for day in (start, end))
    with open_store(store or os.environ.get("EVENTSPIDER_STORE") or "events.db", create=False) as opened:
        query = Query(
            start=start or date.today(),
            end=end,
            city=city,
            category=category and category.lower(),
            search=search,
            site=site and opened.site_named(site),
            min_confidence=min_confidence,
        )
        return stored_listing(opened, query)


def __getattr__(name: str) -> Any:
    if name == "Addon":  # on demand, because it loads Scrapy
        from eventspider.addon import Addon

        return Addon
    if name == "EventspiderError":
        from eventspider.errors import EventspiderError

        return EventspiderError
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
