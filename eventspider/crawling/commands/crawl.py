"""`scrapy crawl`, with one-line errors."""

from __future__ import annotations

import argparse
import logging
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess

from eventspider.crawling.running import run_crawl
from eventspider.errors import EventspiderError
from eventspider.terminal import harmless


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        logging.getLogger("scrapy.utils.log").addFilter(lambda record: record.levelno > logging.INFO)  # the banner

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1 or not isinstance(self.crawler_process, AsyncCrawlerProcess):
            super().run(args, opts)
            return
        try:
            run_crawl(self.crawler_process, self._create_crawler(args[0]), **opts.spargs)
        except EventspiderError as error:
            print(harmless(f"eventspider: {error}"), file=sys.stderr)
            self.exitcode = 1
