"""Work that goes on beside a crawl."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable

from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1.0


class PeriodicTask:
    """Runs a coroutine function every second, unless the last run is still going."""

    def __init__(self, work: Callable[[], Awaitable[None]]) -> None:
        self._work = work
        self._loop = create_looping_call(self._tick)
        self._running: Deferred[None] | None = None

    def start(self) -> None:
        self._loop.start(_TICK_SECONDS, now=False)

    async def stop(self) -> None:
        """Start no further run, and wait for the present one."""
        if self._loop.running:
            self._loop.stop()
        running, self._running = self._running, None
        if running is not None:
            await maybe_deferred_to_future(running)

    def _tick(self) -> None:
        if self._running is None or self._running.called:
            self._running = deferred_from_coro(self._run())

    async def _run(self) -> None:
        try:
            await self._work()
        except Exception:
            logger.exception("Background work on the store failed")
