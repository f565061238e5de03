"""The logins that start URLs came with."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from w3lib.http import basic_auth_header

from eventspider.crawling.starts import StartUrl
from eventspider.text.urls import origin_of


class LoginMiddleware:
    """A downloader middleware that sends a login to its own scheme, host and port, and nowhere else."""

    def __init__(self, starts: list[StartUrl]) -> None:
        self._logins = {origin_of(start.url): start.login for start in starts if start.login}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.starts)  # type: ignore[union-attr]

    def process_request(self, request: Request) -> None:
        if self._logins and (login := self._logins.get(origin_of(request.url))):
            request.headers["Authorization"] = basic_auth_header(*login, encoding="utf-8")
