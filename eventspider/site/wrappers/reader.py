"""Read a page by its site's wrappers where one fits, and by the models otherwise."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from threading import Lock
from typing import Any

from eventspider.extraction.options import Options
from eventspider.extraction.reader import Reading, read
from eventspider.items import Event, PageResult
from eventspider.limits import PageSkipped
from eventspider.page.document import Document
from eventspider.site.wrappers.applying import apply
from eventspider.site.wrappers.template import fingerprint
from eventspider.site.wrappers.voting import vote
from eventspider.site.wrappers.wrapper import Wrapper, in_use
from eventspider.text.urls import url_shape

FIRST_CHECK = 3
CHECK_EVERY = 20
"""Which of a wrapper's pages the models read too."""
_TRUSTED_SECONDS = 7 * 24 * 3600
"""A wrapper that no page has borne out for this long is checked on its first page too."""
_SAME_EVENTS = 0.8


@dataclass(slots=True)
class Outcome:
    """A page's result, with what the store keeps about the page."""

    result: PageResult
    document: Document | None = None
    """None if the page was skipped."""
    template: str | None = None
    votes: dict[str, Any] | None = None
    """None unless the models read the page."""
    wrapper: str | None = None
    """The id of the wrapper that gave the result."""


class WrapperReader:
    """Thread-safe."""

    def __init__(self) -> None:
        self._wrappers: dict[str, list[Wrapper]] = {}
        self._uses: Counter[str] = Counter()
        self._doubts: Counter[str] = Counter()
        """How many checks in a row each wrapper has failed."""
        self._lock = Lock()

    def use(self, site: str, wrappers: list[dict[str, Any]]) -> None:
        """Replace the wrappers of `site` with those from the store."""
        if usable := in_use(wrappers):
            self._wrappers[site] = usable
        else:
            self._wrappers.pop(site, None)

    def read_html(
        self, html: str | bytes, url: str | None, fetched_at: datetime | None, options: Options, site: str
    ) -> Outcome:
        """Parse and read a page. One that cannot be read comes back as skipped."""
        try:
            return self._read(Document(html, url, fetched_at), options, site)
        except PageSkipped as reason:
            return Outcome(PageResult(skipped=str(reason)))

    def _read(self, document: Document, options: Options, site: str) -> Outcome:
        page = _Page(document, options)
        shape = url_shape(document.url)
        for wrapper in self._wrappers.get(site, ()):
            if wrapper.confidence >= options.min_confidence and wrapper.covers(shape, page.template):
                if result := page.by_wrapper(wrapper):
                    if self._is_due(wrapper, document) and self._fails_check(wrapper, result, page.by_models()):
                        break
                    return page.outcome(result, wrapper.id)
                page.misfits.append(wrapper.id)
        return page.outcome(page.by_models().result, None)

    def _is_due(self, wrapper: Wrapper, document: Document) -> bool:
        is_stale = document.fetched_at.timestamp() - wrapper.confirmed > _TRUSTED_SECONDS
        with self._lock:
            uses = self._uses[wrapper.id] = self._uses[wrapper.id] + 1
            return uses % CHECK_EVERY == FIRST_CHECK or self._doubts[wrapper.id] > 0 or (is_stale and uses == 1)

    def _fails_check(self, wrapper: Wrapper, wrapped: PageResult, modelled: Reading) -> bool:
        """One disagreement is more likely the models' mistake. After a second in a row they are believed."""
        agreed = _agree(wrapped.events, modelled.result.events)
        with self._lock:
            doubts = self._doubts[wrapper.id] = 0 if agreed else self._doubts[wrapper.id] + 1
        return doubts > 1


class _Page:
    """A page that the models read at most once, and that votes if they do."""

    def __init__(self, document: Document, options: Options) -> None:
        self._document, self._options = document, options
        self._reading: Reading | None = None
        self.template = fingerprint(document)
        self.misfits: list[str] = []

    def by_models(self) -> Reading:
        self._reading = self._reading or read(self._document, self._options)
        return self._reading

    def by_wrapper(self, wrapper: Wrapper) -> PageResult | None:
        return apply(wrapper, self._document, self._options, lambda: self.by_models().picks)

    def outcome(self, result: PageResult, wrapper_id: str | None) -> Outcome:
        outcome = Outcome(result, self._document, f"{self.template:x}", wrapper=wrapper_id)
        if self._reading:
            ballot = vote(self._reading, self._document, self._options)
            ballot.misfits = self.misfits
            outcome.votes = ballot.to_json()
        return outcome


def _agree(ones: list[Event], others: list[Event]) -> bool:
    one, other = set(map(_gist, ones)), set(map(_gist, others))
    return len(one & other) >= _SAME_EVENTS * max(len(one), len(other))


def _gist(event: Event) -> tuple[str | None, ...]:
    return event.title, event.start[:16], (event.location.name or event.location.address) if event.location else None
