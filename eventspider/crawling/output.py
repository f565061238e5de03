"""Output files that a failed crawl leaves as they were."""

from __future__ import annotations

import logging
import shutil
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage

from eventspider.crawling.state import has_failed

logger = logging.getLogger(__name__)


class ReplacingFileStorage(FileFeedStorage):
    """Writes beside a file that exists, and replaces it in one step if the crawl has not failed."""

    def __init__(self, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        self._crawler = crawler
        self._target = Path(self.path).resolve()
        self._draft: Path | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None) -> Self:
        return cls(crawler, uri, feed_options=feed_options)

    def open(self, spider: Spider) -> IO[bytes]:
        is_device = Path(self.path).absolute().is_relative_to("/dev")  # /dev/stdout may stand for a file
        if self.write_mode != "wb" or is_device or not self._target.is_file() or not self._target.stat().st_size:
            return super().open(spider)
        self._draft = self._target.with_name(f".{self._target.name}.part")
        return self._draft.open("wb")

    def store(self, file: IO[bytes]) -> None:
        file.close()
        if self._draft is None:
            return
        if has_failed(self._crawler):
            logger.warning("The crawl failed, so %s is left as it was", self.path)
            self._draft.unlink()
        else:
            shutil.copymode(self._target, self._draft)
            self._draft.replace(self._target)
