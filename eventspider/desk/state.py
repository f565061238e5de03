"""What the desk's requests share."""

from __future__ import annotations

from flask import current_app

from eventspider.desk.first_reading import FirstReadings
from eventspider.desk.history import History
from eventspider.extraction.options import Options
from eventspider.formats.calendar import DEFAULT_LOCALE
from eventspider.records import PageCopy
from eventspider.storage import Store
from eventspider.storage.sites.example_pages import stored_copy


class Desk:
    """`title`, `locale` and `url` are those of the published calendar."""

    def __init__(
        self,
        store: Store,
        options: Options,
        *,
        title: str | None = None,
        locale: str = DEFAULT_LOCALE,
        url: str | None = None,
    ) -> None:
        self.store, self.options = store, options
        self.title, self.locale, self.url = title, locale, url
        self.history = History(store, options)
        self.first_readings = FirstReadings(options)
        self.fetched: dict[str, PageCopy] = {}
        """By URL, the pages that were fetched to be taught. The store gets one only with its example."""

    def copy_of(self, url: str) -> PageCopy | None:
        """The page's latest copy: from the store, a first reading or a fetch."""
        copies = (stored_copy(self.store, url), self.first_readings.copy_of(url), self.fetched.get(url))
        return max(filter(None, copies), key=lambda copy: copy.fetched_at, default=None)

    def close(self) -> None:
        self.first_readings.close()


def current_desk() -> Desk:
    return current_app.extensions["desk"]
