"""The processes that read a crawl's responses."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredQueue

from eventspider.crawling.parsing import ParsedResponse
from eventspider.site.recording import ReadTask
from eventspider.worker import Worker

Reader = Worker[ReadTask, ParsedResponse]

_WAITS_TO_GROW = 20


class Readers:
    """A process costs memory and a second to start, so another is added only once many pages in a row had to wait."""

    def __init__(self, function: Callable[[ReadTask], ParsedResponse], seconds: float, most: int) -> None:
        self._all = [Worker(function, seconds) for _ in range(most)]
        self._idle: DeferredQueue[Reader] = DeferredQueue()
        self._idle.put(self._all[0])
        self._waits = 0
        self.in_use = 1

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[Reader]:
        self._waits = 0 if self._idle.pending else self._waits + 1
        if self._waits >= _WAITS_TO_GROW and self.in_use < len(self._all):
            self._waits, self.in_use = 0, self.in_use + 1
            self._idle.put(self._all[self.in_use - 1])
        reader = await maybe_deferred_to_future(self._idle.get())
        try:
            yield reader
        finally:
            self._idle.put(reader)

    def close(self) -> None:
        for reader in self._all:
            reader.close()
