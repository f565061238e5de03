"""Read a page by its site's wrappers where one fits, and by the models otherwise."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from threading import Lock
from typing import Any

from eventspider.extraction.options import Options
from eventspider.extraction.reader import read
from eventspider.extraction.wrappers.applying import apply
from eventspider.extraction.wrappers.template import fingerprint, url_shape
from eventspider.extraction.wrappers.voting import vote
from eventspider.extraction.wrappers.wrapper import Wrapper, in_use
from eventspider.items import Event, PageResult
from eventspider.limits import PageSkipped
from eventspider.page.document import Document

FIRST_CHECK = 3
CHECK_EVERY = 20
"""Which of a wrapper's pages the models read too."""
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
        shape, template = url_shape(document.url), fingerprint(document)
        misfits: list[str] = []
        for wrapper in self._wrappers.get(site, ()):
            if wrapper.confidence >= options.min_confidence and wrapper.covers(shape, template):
                if result := apply(wrapper, document, options):
                    wrapped = Outcome(result, document, f"{template:x}", wrapper=wrapper.id)
                    if not self._is_due(wrapper.id):
                        return wrapped
                    return self._checked(wrapper.id, wrapped, _by_models(document, options, template, misfits))
                misfits.append(wrapper.id)
        return _by_models(document, options, template, misfits)

    def _is_due(self, wrapper_id: str) -> bool:
        with self._lock:
            self._uses[wrapper_id] += 1
            return self._uses[wrapper_id] % CHECK_EVERY == FIRST_CHECK or self._doubts[wrapper_id] > 0

    def _checked(self, wrapper_id: str, wrapped: Outcome, modelled: Outcome) -> Outcome:
        """One disagreement is more likely the models' mistake. After a second in a row they are believed."""
        agreed = _agree(wrapped.result.events, modelled.result.events)
        with self._lock:
            doubts = self._doubts[wrapper_id] = 0 if agreed else self._doubts[wrapper_id] + 1
        wrapped.votes = modelled.votes
        return modelled if doubts > 1 else wrapped


def _by_models(document: Document, options: Options, template: int, misfits: list[str]) -> Outcome:
    reading = read(document, options)
    ballot = vote(reading, document, options.hints)
    ballot.misfits = misfits
    return Outcome(reading.result, document, f"{template:x}", ballot.to_json())


def _agree(ones: list[Event], others: list[Event]) -> bool:
    one, other = set(map(_gist, ones)), set(map(_gist, others))
    return len(one & other) >= _SAME_EVENTS * max(len(one), len(other))


def _gist(event: Event) -> tuple[str | None, ...]:
    return event.title, event.start[:16], (event.location.name or event.location.address) if event.location else None
