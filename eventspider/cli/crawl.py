"""`eventspider crawl`: the events spider, outside a Scrapy project."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from eventspider.cli.reading_options import add_reading_options
from eventspider.cli.store_option import DEFAULT_STORE, add_store_option
from eventspider.errors import EventspiderError

if TYPE_CHECKING:
    from scrapy.settings import Settings

_SETTING_FLAGS = ("store", "timezone", "date_order", "min_confidence", "models")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="*", metavar="URL", help="where to start; a bare example.org will do")
    parser.add_argument("--sites", metavar="FILE", help="a list of URLs, or a CSV file with a url column")
    parser.add_argument(
        "-O",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="also write the events to a .jsonl, .csv, .ics or .html file, replacing it",
    )
    parser.add_argument("-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="a setting")
    add_store_option(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from scrapy.crawler import AsyncCrawlerProcess
    from tqdm import tqdm

    from eventspider.crawling.running import run_crawl
    from eventspider.signals import page_read
    from eventspider.spiders.events import EventsSpider

    process = AsyncCrawlerProcess(_settings(args))
    crawler = process.create_crawler(EventsSpider)
    with tqdm(unit=" pages", leave=False, disable=None) as progress:
        crawler.signals.connect(lambda: progress.update(), page_read, weak=False)
        run_crawl(process, crawler, url=args.urls, sites=args.sites)
    assert isinstance(crawler.spider, EventsSpider)
    reports = crawler.spider.reports
    print(crawler.spider.summary, file=sys.stderr)
    if crawler.settings["EVENTSPIDER_STORE"] == DEFAULT_STORE and any(report.events for report in reports.values()):
        print(f"They are in {DEFAULT_STORE}: list them with `eventspider events`.", file=sys.stderr)
    return int(bool(reports) and all(report.is_down() for report in reports.values()))


def _settings(args: argparse.Namespace) -> Settings:
    from scrapy.exceptions import UsageError
    from scrapy.settings import Settings
    from scrapy.utils.conf import feed_process_params_from_cli

    settings = Settings()
    settings.setmodule("eventspider.settings", "project")
    settings.set("LOG_LEVEL", "WARNING", "project")
    for flag in _SETTING_FLAGS:
        if (value := getattr(args, flag)) is not None:
            settings.set(f"EVENTSPIDER_{flag.upper()}", value, "cmdline")
    for pair in args.settings:
        name, equals, value = pair.partition("=")
        if not equals:
            raise EventspiderError(f"-s takes NAME=VALUE, not {pair!r}")
        settings.set(name.strip(), value, "cmdline")
    for output in args.outputs:
        try:
            settings.set("FEEDS", feed_process_params_from_cli(settings, [], overwrite_output=[output]), "cmdline")
        except UsageError:
            raise EventspiderError(f"cannot tell the format of {output}: use .jsonl, .csv, .ics or .html") from None
    return settings
