"""Read a page by its site's wrappers where one fits, and by the models otherwise."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from eventspider.extraction.options import Options
from eventspider.extraction.reader import read_html
from eventspider.items import PageResult
from eventspider.page.document import Document


@dataclass(slots=True)
class Outcome:
    """A page's result, with what the store keeps about the page."""

    result: PageResult
    document: Document | None = None
    template: str | None = None
    votes: dict[str, Any] | None = None
    wrapper: str | None = None


class WrapperReader:
    """Thread-safe."""

    def __init__(self) -> None:
        self._wrappers: dict[str, list[dict[str, Any]]] = {}

    def use(self, site: str, wrappers: list[dict[str, Any]]) -> None:
        """Replace the wrappers of `site` with those from the store."""
        self._wrappers[site] = wrappers

    def read_html(
        self, html: str | bytes, url: str | None, fetched_at: datetime | None, options: Options, site: str
    ) -> Outcome:
        """Parse and read a page. One that cannot be read comes back as skipped."""
        reading = read_html(html, url, fetched_at, options)
        return Outcome(reading.result, reading.document)
