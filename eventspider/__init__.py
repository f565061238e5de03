"""Turn any website into a database of public events.

The names in `__all__` are the public API. Submodules are private, except those that the docs name in settings.
"""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from eventspider.items import Event, Location, PageResult, Price

if TYPE_CHECKING:
    from eventspider.addon import Addon

__all__ = ["Addon", "Event", "Location", "PageResult", "Price", "extract"]


def extract(html: str | bytes, url: str | None = None, fetched_at: datetime | None = None) -> PageResult:
    """Read the events on one page or in one ICS feed, without network or store.

    `url` makes links absolute and hints at country and year. `fetched_at`, by default now, anchors "tomorrow"
    and dates without a year.
    """
    from eventspider.extraction.inputs import Context, RawResponse
    from eventspider.extraction.read import read
    from eventspider.extraction.series import without_exceptions

    fetched_at = fetched_at or datetime.now(UTC)
    reading = read(RawResponse(html, url, fetched_at), Context())
    return without_exceptions(reading.result, fetched_at.date())


def __getattr__(name: str) -> Any:
    if name == "Addon":  # on demand, because it loads Scrapy
        from eventspider.addon import Addon

        return Addon
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
