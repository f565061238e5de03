"""A crawl's store, which all its components share."""

from __future__ import annotations

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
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
        _stores[crawler] = _open(settings)
        crawler.signals.connect(_stores[crawler].close, signals.engine_stopped)
    return _stores.get(crawler)


def added_sites(settings: BaseSettings) -> list[dict[str, str]]:
    """The sites that were added in the desk, each like a row of the sites file. This makes no store."""
    target = settings.get("EVENTSPIDER_STORE")
    if not target or not ("://" in str(target) or Path(target).expanduser().exists()):
        return []
    with _open(settings) as store:
        return store.added_sites()


def _open(settings: BaseSettings) -> Store:
    return open_store(
        settings["EVENTSPIDER_STORE"],
        api_key=settings.get("EVENTSPIDER_STORE_API_KEY"),
        ca_file=settings.get("EVENTSPIDER_STORE_CA_FILE"),
    )


class StoreClient:
    """Queries the store in a thread. A crawl goes on without the answer when there is no store, or it is down."""

    def __init__(self, crawler: Crawler) -> None:
        self._store = crawl_store(crawler)

    async def query(self, function: Callable[[Store], T], default: T) -> T:
        if self._store is None:
            return default
        try:
            return await run_in_thread(function, self._store)
        except EventspiderError as error:
            logger.warning("Going on without the store: %s", error)
            return default
