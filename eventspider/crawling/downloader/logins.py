"""The logins that start URLs came with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from w3lib.http import basic_auth_header

from eventspider.crawling.starts import StartUrl
from eventspider.text.urls import origin_of


def authorizations(starts: Iterable[StartUrl]) -> dict[str, bytes]:
    """The `Authorization` header for each origin that has a login."""
    return {origin_of(start.url): basic_auth_header(*start.login, encoding="utf-8") for start in starts if start.login}


class LoginMiddleware:
    """A downloader middleware that sends a login to its own scheme, host and port, and nowhere else."""

    def __init__(self, headers: dict[str, bytes]) -> None:
        self._headers = headers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.authorizations)  # type: ignore[union-attr]

    def process_request(self, request: Request) -> None:
        if self._headers and (header := self._headers.get(origin_of(request.url))):
            request.headers["Authorization"] = header
