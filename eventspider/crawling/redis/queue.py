"""The shared queue of requests, as JSON: unlike a pickle, nothing in it can run code."""

from __future__ import annotations

import json
import logging
from dataclasses import asdict

from scrapy import Request
from scrapy_redis.queue import FifoQueue

from eventspider.crawling.browser.rendering import RENDER, SHOWN
from eventspider.crawling.frontier.link import META_KEY, Link
from eventspider.errors import EventspiderError
from eventspider.page.hints import Hints

logger = logging.getLogger(__name__)

_META_KEYS = (
    RENDER,
    SHOWN,
    "dont_cache",
    "dont_retry",
    "retry_times",
    "redirect_reasons",
    "redirect_times",
    "redirect_ttl",
    "redirect_urls",
)
_HEADERS = ("Cookie", "Referer")


class JsonQueue(FifoQueue):
    """Holds the events spider's requests, which all have the same callbacks."""

    def _encode_request(self, request: Request) -> str:
        link: Link = request.meta[META_KEY]
        headers = {name: value for name in _HEADERS if (value := request.headers.get(name))}
        return json.dumps(
            {
                "url": request.url,
                "link": link._asdict() | {"hints": asdict(link.hints)},
                "meta": {key: request.meta[key] for key in _META_KEYS if key in request.meta},
                "headers": {name: value.decode("latin-1") for name, value in headers.items()},
                "dont_filter": request.dont_filter,
            }
        )

    def _decode_request(self, encoded_request: bytes) -> Request | None:
        try:
            values = json.loads(encoded_request)
            link = Link(**values["link"] | {"hints": Hints(**values["link"]["hints"])})
            headers = {name: value.encode("latin-1") for name, value in values["headers"].items() if name in _HEADERS}
            meta = {key: value for key, value in values["meta"].items() if key in _META_KEYS}
            return Request(
                values["url"],
                self.spider.parse,
                errback=self.spider.failed,
                headers=headers,
                meta=meta | {META_KEY: link},
                dont_filter=bool(values["dont_filter"]),
            )
        except (ValueError, TypeError, KeyError, AttributeError, EventspiderError):
            logger.warning("An entry in the Redis queue is no request of this version of eventspider, and is ignored")
            return None
