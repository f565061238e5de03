"""A crawl's store, and what it remembers from earlier crawls."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import run_in_thread

from eventspider.errors import EventspiderError
from eventspider.storage import Store, open_store

logger = logging.getLogger(__name__)
T = TypeVar("T")

_stores: WeakKeyDictionary[Crawler, Store] = WeakKeyDictionary()


def crawl_store(crawler: Crawler) -> Store | None:
    """The store that the crawl's components share, if one is set. It closes when the engine stops."""
    settings = crawler.settings
    if crawler not in _stores and settings.get("EVENTSPIDER_STORE"):
        _stores[crawler] = open_store(
            settings["EVENTSPIDER_STORE"],
            api_key=settings.get("EVENTSPIDER_STORE_API_KEY"),
            ca_file=settings.get("EVENTSPIDER_STORE_CA_FILE"),
        )
        crawler.signals.connect(_stores[crawler].close, signals.engine_stopped)
    return _stores.get(crawler)


class Memory:
    """Asks the store in a thread. A crawl goes on without the answer when there is no store, or it is down."""

    def __init__(self, crawler: Crawler) -> None:
        self._store = crawl_store(crawler)

    async def ask(self, question: Callable[[Store], T], otherwise: T) -> T:
        if self._store is None:
            return otherwise
        try:
            return await run_in_thread(question, self._store)
        except EventspiderError as error:
            logger.warning("Going on without the store: %s", error)
            return otherwise
