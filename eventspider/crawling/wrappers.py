"""A site's wrappers, as the crawl's own process knows them."""

from __future__ import annotations

import json

from eventspider.crawling.parsing import ParsedResponse
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.records import Json, id_of
from eventspider.site.recording import ReadTask
from eventspider.site.wrappers.wrapper import Wrapper, in_order, in_use
from eventspider.text.urls import url_shape

_BOOKKEEPING = ("pages", "votes", "voters", "confirmed")
"""These fields bear on which pages a wrapper is tried on, and not on how it reads them."""
_RATINGS = ("template", "confidence", "is_proven", "baseline")
"""A learned wrapper's follow each new page of its site. They do not change what its rules find on the others."""


class SiteWrappers:
    def __init__(self, stored: list[Json], checks: WrapperChecks) -> None:
        self.stored = stored
        self._checks = checks
        self._wrappers = {wrapper.id: wrapper for wrapper in in_use(stored)}
        self._digests: dict[str, str] = {}

    def digests_for(self, task: ReadTask, template: str | None, last: str | None) -> list[str]:
        """Of the wrappers that decide how a page is read, in order and up to `last`, which has read it.

        One that is not trusted on the page can only repeat what the models find there.
        """
        if template is None:
            return []
        url, shape, fingerprint, digests = task.url, url_shape(task.url), int(template, 16), []
        fitting = (one for one in self._wrappers.values() if one.is_own(url) or one.covers(shape, fingerprint))
        for wrapper in in_order(fitting, url):
            if wrapper.confidence >= task.options.min_confidence and (wrapper.id == last or wrapper.is_trusted_on(url)):
                digests.append(self._digest(wrapper))
            if wrapper.id == last:
                break
        return digests

    def new_repeats(self, parsed: ParsedResponse, url: str) -> dict[str, str]:
        """Count the page's `titles`. Gives those that too many in a row have had, unless it was read knowing that."""
        known = ((self._wrappers[key], title) for key, title in parsed.titles.items() if key in self._wrappers)
        repeats = {wrapper.id: title for wrapper, title in known if self._checks.repeats_title(wrapper, title, url)}
        return {key: title for key, title in repeats.items() if key not in parsed.repeated}

    def _digest(self, wrapper: Wrapper) -> str:
        if wrapper.id not in self._digests:
            ignored = _BOOKKEEPING if wrapper.author else _BOOKKEEPING + _RATINGS
            self._digests[wrapper.id] = id_of(json.dumps(wrapper.to_json() | dict.fromkeys(ignored), sort_keys=True))
        return self._digests[wrapper.id]
