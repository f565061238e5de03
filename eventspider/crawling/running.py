"""Running a crawl from a command line, where a user's mistake is one line and not a traceback."""

from __future__ import annotations

import logging
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler

from eventspider.errors import EventspiderError


def run_crawl(process: AsyncCrawlerProcess, crawler: Crawler, **arguments: Any) -> None:
    """Raises `EventspiderError` if the crawl could not start, or could not keep its results."""
    logging.getLogger("scrapy.downloadermiddlewares.robotstxt").addFilter(_is_news)
    task = process.crawl(crawler, **arguments)
    process.start()
    if task.done() and not task.cancelled() and (error := task.exception()):
        raise error
    stats = crawler.stats.get_stats()
    if message := stats.get("eventspider/store/error"):
        raise EventspiderError(message)
    if any(name.startswith("feedexport/failed_count") for name in stats):
        raise EventspiderError("an output file could not be written: see the log")


def _is_news(record: logging.LogRecord) -> bool:
    """A host that is down fails on robots.txt first, with a traceback; the spider then reports it in one line."""
    return record.exc_info is None
