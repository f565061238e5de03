"""A site's wrappers, as the crawl's own process knows them."""

from __future__ import annotations

import json

from eventspider.crawling.parsing import ParsedResponse
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.records import Json, id_of
from eventspider.site.wrappers.wrapper import in_use
from eventspider.text.urls import url_shape

_BOOKKEEPING = ("pages", "votes", "voters", "confirmed")
"""These fields bear on which pages a wrapper is tried on, and not on how it reads them."""


class SiteWrappers:
    def __init__(self, stored: list[Json], checks: WrapperChecks) -> None:
        self.stored = stored
        self._checks = checks
        self._wrappers = {wrapper.id: wrapper for wrapper in in_use(stored)}
        self._digests: dict[str, str] = {}

    def digests_for(self, url: str, template: int, last: str | None) -> list[tuple[str, bool]]:
        """Of the wrappers to try on a page, in order and up to `last`, each with whether it is trusted there."""
        shape, digests = url_shape(url), []
        fitting = [one for one in self._wrappers.values() if one.is_own(url) or one.covers(shape, template)]
        for wrapper in in_use([one.to_json() for one in fitting], url) if len(fitting) > 1 else fitting:
            digests.append((self._digest(wrapper.id), wrapper.is_proven or wrapper.knows(url)))
            if wrapper.id == last:
                break
        return digests

    def new_repeats(self, parsed: ParsedResponse, url: str) -> dict[str, str]:
        """Count the page's `titles`. Gives those that too many in a row have had, unless it was read knowing that."""
        known = ((self._wrappers[key], title) for key, title in parsed.titles.items() if key in self._wrappers)
        repeats = {wrapper.id: title for wrapper, title in known if self._checks.repeats_title(wrapper, title, url)}
        return {key: title for key, title in repeats.items() if key not in parsed.repeated}

    def _digest(self, wrapper_id: str) -> str:
        if wrapper_id not in self._digests:
            values = self._wrappers[wrapper_id].to_json() | dict.fromkeys(_BOOKKEEPING)
            self._digests[wrapper_id] = id_of(json.dumps(values, sort_keys=True))
        return self._digests[wrapper_id]
