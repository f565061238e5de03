"""Whether a learned wrapper's pages have changed. What the models make of an unchanged page never counts."""

from __future__ import annotations

from dataclasses import dataclass, replace

from eventspider.extraction.sources.wrapper import REPEATED_TITLE
from eventspider.page.template import similarity
from eventspider.records import PageRecord
from eventspider.site.wrappers.induce.induction import VotingPage, reads_alike, supports
from eventspider.site.wrappers.wrapper import SAME_DESIGN, Wrapper, url_checksum

CHANGED_PAGES = 3
"""How many of its pages must have changed, if it has so many."""
_MOST_PAGES = 100
"""How many of its newest pages a wrapper remembers."""


@dataclass(frozen=True, slots=True)
class StoredPage:
    record: PageRecord
    voter: VotingPage | None
    """None unless its votes still count."""

    @property
    def key(self) -> int:
        return url_checksum(self.record.url)


class WrapperPages:
    """The pages that a wrapper fits, and those that it used to fit."""

    def __init__(self, wrapper: Wrapper, site: list[StoredPage]) -> None:
        self._wrapper, self._known = wrapper, set(wrapper.pages)
        self._fitting = [page for page in site if self._fits(page)]
        self._changed = [page for page in site if not self._fits(page) and self._has_changed(page)]
        self._others = [page for page in site if self._is_its(page)]

    def is_retired(self) -> bool:
        """If more of its pages have changed than it has fitted since, or all of them are gone."""
        if not self._changed:
            return bool(self._known) and not self._fitting and not self._others
        since = min(page.record.fetched_at for page in self._changed)
        fitted = sum(page.record.fetched_at >= since for page in self._fitting)
        return len(self._changed) >= min(CHANGED_PAGES, len(self._known)) and len(self._changed) > fitted

    def remembered(self) -> Wrapper:
        """The wrapper, with its pages up to date."""
        newest = sorted(self._fitting + self._others, key=lambda page: page.record.fetched_at, reverse=True)
        keys = list(dict.fromkeys(page.key for page in newest))[:_MOST_PAGES]
        return replace(self._wrapper, pages=tuple(sorted(keys)))

    def misread(self) -> list[str]:
        """The URLs that it read in the crawls in which its pages were found changed."""
        crawls = {page.record.crawl for page in self._changed}
        records = (page.record for page in self._fitting)
        return [record.url for record in records if record.wrapper == self._wrapper.id and record.crawl in crawls]

    def _is_its(self, page: StoredPage) -> bool:
        return page.key in self._known and page.record.template is not None

    def _fits(self, page: StoredPage) -> bool:
        wrapper, voter = self._wrapper, page.voter
        if page.record.wrapper or not voter:
            return page.record.wrapper == wrapper.id
        if wrapper.page:
            return wrapper.is_own(voter.url) and voter.votes.at <= wrapper.confirmed
        return wrapper.covers(voter.shape, voter.fingerprint) and reads_alike(voter, wrapper)

    def _has_changed(self, page: StoredPage) -> bool:
        wrapper, votes = self._wrapper, page.voter.votes if page.voter and not page.record.wrapper else None
        if votes and votes.doubts.get(wrapper.id) == REPEATED_TITLE:
            return True
        if not self._is_its(page):
            return False
        fingerprint = int(page.record.template or "0", 16)
        if similarity(wrapper.template, fingerprint if wrapper.page else fingerprint & wrapper.template) < SAME_DESIGN:
            return True
        if not votes or votes.kind == "none":
            return False
        if wrapper.kind == "multi":  # a sign of change alone is no evidence against the rules
            return wrapper.id in votes.misfits and wrapper.id not in votes.doubts
        return page.voter is not None and not supports(page.voter, wrapper)
