"""Fetching one page as a crawl would: within robots.txt and the address rule, and rendered if need be."""

from __future__ import annotations

from typing import NamedTuple

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.settings import Settings

from eventspider.crawling.browser.rendering import LACKED_BROWSER
from eventspider.crawling.running import run_crawl
from eventspider.errors import EventspiderError
from eventspider.spiders.events import EventsSpider

_ONE_PAGE = {
    "EVENTSPIDER_STORE": "",
    "EVENTSPIDER_REDIS_URL": "",
    "EVENTSPIDER_TEACHER_URL": "",
    "EVENTSPIDER_MAX_DEPTH": 0,
    "LOG_LEVEL": "ERROR",
}


class FetchedPage(NamedTuple):
    url: str
    """After redirects."""
    html: str
    lacked_browser: bool


class OnePageSpider(EventsSpider):
    """Keeps its start page, and follows no link."""

    name = "one_page"
    response: Response | None = None

    async def parse(self, response: Response) -> None:
        self.response = response


def fetch_response(url: str) -> Response:
    """Stores nothing. It runs Twisted's reactor, so a process can call it once. Raises `EventspiderError`."""
    settings = Settings()
    settings.setmodule("eventspider.settings", "project")
    settings.setdict(_ONE_PAGE, "spider")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(OnePageSpider)
    run_crawl(process, crawler, url=url)
    assert isinstance(crawler.spider, OnePageSpider)
    response = crawler.spider.response
    if response is None:
        failure = next((report.failure for report in crawler.spider.reports.values()), "interrupted")
        raise EventspiderError(f"cannot fetch {url}: {failure}")
    return response


def fetch_page(url: str) -> FetchedPage:
    """As `fetch_response`, for a web page."""
    response = fetch_response(url)
    if not isinstance(response, HtmlResponse):
        raise EventspiderError(f"{url} is not a web page, and only those can be taught")
    return FetchedPage(response.url, response.text, bool(response.meta.get(LACKED_BROWSER)))
