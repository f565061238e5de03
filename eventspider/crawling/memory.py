"""What the store remembers from earlier crawls."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TypeVar

from scrapy.crawler import Crawler
from scrapy.utils.asyncio import run_in_thread

from eventspider.errors import EventspiderError
from eventspider.pipelines import crawl_store
from eventspider.storage import Store

logger = logging.getLogger(__name__)
T = TypeVar("T")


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
