"""Running a crawl from a command line, where a user's mistake is one line and not a traceback."""

from __future__ import annotations

import gc
import os
from pathlib import Path
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler

from eventspider.crawling.config import check_command_line
from eventspider.crawling.state import fatal_error
from eventspider.errors import EventspiderError


def run_crawl(process: AsyncCrawlerProcess, crawler: Crawler, **arguments: Any) -> None:
    """Raises `EventspiderError` if the crawl could not start, or could not keep its results."""
    check_command_line(crawler.settings)
    for output in crawler.settings.getdict("FEEDS"):
        _check_output(str(output))
    task = process.crawl(crawler, **arguments)
    gc.freeze()  # the code that is loaded now stays, so the collector need not go through it
    process.start()
    if task.done() and not task.cancelled() and (error := task.exception()):
        raise error
    if message := fatal_error(crawler):
        raise EventspiderError(message)
    if any(name.startswith("feedexport/failed_count") for name in crawler.stats.get_stats()):
        raise EventspiderError("an output file could not be written: see the log")


def _check_output(output: str) -> None:
    """Scrapy would only find out with the first event."""
    if ":" in output or "%" in output:  # a URI, or a name with placeholders
        return
    path = Path(output).absolute()
    nearest = next(place for place in (path, *path.parents) if place.exists())
    exists = nearest == path
    is_right_kind = not path.is_dir() if exists else nearest.is_dir()
    if not is_right_kind or not os.access(nearest, os.W_OK):
        raise EventspiderError(f"cannot write {output}: {nearest} is not a writable {'file' if exists else 'folder'}")
    folder = path.resolve().parent
    if path.is_file() and not os.access(folder, os.W_OK):
        raise EventspiderError(f"cannot replace {output}: {folder} is not a writable folder")
