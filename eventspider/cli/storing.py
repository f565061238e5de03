"""What `eventspider extract --store` does with its pages: store them, learn wrappers, ask a teacher, consolidate."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from eventspider.asking import ask_teacher
from eventspider.extraction.options import Options
from eventspider.records import Json, PageRecord
from eventspider.site.teacher import TeacherConfig
from eventspider.site.wrappers.learning import learn_wrappers
from eventspider.storage import Loss, Store, StoreUnavailable, Writer
from eventspider.text.urls import site_of

_BATCH = 50
_MOST_SITES = 10_000
_MOST_REREAD = 100_000
_NEW_SHARE = 1 / 16  # a site's wrappers are learned again when this share of its pages is new


@dataclass(slots=True)
class _Progress:
    pages: int = 0
    unlearned: int = 0
    """Event pages that have voted since the site's wrappers were last learned."""


class Storing:
    """Writes in batches, in bounded memory. Whatever ends the reading, what was read is stored."""

    def __init__(self, store: Store, options: Options) -> None:
        self._store = store
        self._options = options
        self._teacher = TeacherConfig.from_settings(os.environ)
        self._sites_read: set[str] = set()
        self.teacher_stats: Counter[str] = Counter()
        """Empty without a teacher."""
        self._writer = Writer(store)
        self._waiting: list[PageRecord] = []
        self._sites: dict[str, _Progress] = {}
        self._reread: set[str] = set()
        self._crawls: set[str] = set()
        self.losses: dict[str, Loss] = {}
        """By site, once all is stored."""
        self._wrappers = lru_cache(maxsize=_BATCH)(self._stored_wrappers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        self._flush(final=error_type is None)
        self._writer.close()
        if error_type is None:
            self.teacher_stats = ask_teacher(self._store, self._sites_read, self._options, self._teacher)
            self._store.consolidate()
            self.losses = self._store.losses(self._crawls)

    def add(self, record: PageRecord) -> None:
        self._waiting.append(record)
        self._crawls.add(record.crawl)
        self._sites_read.add(record.site)
        progress = self._sites.setdefault(record.site, _Progress())
        progress.pages += 1
        progress.unlearned += record.votes is not None and record.votes["kind"] != "none"
        if len(self._waiting) >= _BATCH:
            self._flush(final=len(self._sites) > _MOST_SITES)

    def wrappers_for(self, url: str) -> list[Json]:
        return self._wrappers(site_of(url))

    def pages_to_reread(self) -> frozenset[str]:
        """The URLs of pages that the models missed or got wrong, and that a wrapper now fits."""
        self._flush(final=True)
        return frozenset(self._reread)

    def _stored_wrappers(self, site: str) -> list[Json]:
        try:
            return list(self._store.wrappers(site).values())
        except StoreUnavailable:
            return []

    def _flush(self, final: bool) -> None:
        """Learning reads all of a site's pages, so it is done ever less often."""
        records, self._waiting = self._waiting, []
        self._writer.write(records)
        due = [
            site
            for site, progress in self._sites.items()
            if site and progress.unlearned and (final or progress.unlearned >= progress.pages * _NEW_SHARE)
        ]
        with suppress(StoreUnavailable):  # the pages are spooled, and the writer reports it
            for site in due:
                (learned,) = learn_wrappers(self._store, [site])
                self._reread.update(learned.reread[: _MOST_REREAD - len(self._reread)])
                self._sites[site].unlearned = 0
        self._wrappers.cache_clear()
        if final:
            self._sites.clear()
