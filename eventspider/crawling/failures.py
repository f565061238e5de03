"""Why a request failed, in an operator's words."""

from __future__ import annotations

from scrapy import exceptions
from scrapy.spidermiddlewares.httperror import HttpError

from eventspider.crawling.report import Problem

_BLOCKING_STATUSES = (401, 403, 407, 429, 451)
_NETWORK_ERRORS: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "no such host",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
}


class Refused(exceptions.IgnoreRequest):
    """A request that must not be sent. The message says why."""


class AskedToLeave(exceptions.IgnoreRequest):
    """The site's `Retry-After` is longer than a crawl can wait."""


def explain(error: BaseException | None) -> tuple[Problem, str]:
    if isinstance(error, HttpError):
        status = error.response.status
        return ("blocked", f"blocked (HTTP {status})") if status in _BLOCKING_STATUSES else ("error", f"HTTP {status}")
    if isinstance(error, AskedToLeave):
        return "blocked", f"blocked ({error})"
    if isinstance(error, Refused):
        return "refused", f"refused ({error})"
    if isinstance(error, exceptions.IgnoreRequest):
        return ("robots", "forbidden by robots.txt") if "robots.txt" in str(error) else ("error", str(error))
    if isinstance(error, exceptions.DownloadCancelledError):
        return "skipped", "the response is larger than DOWNLOAD_MAXSIZE"
    cause = next((text for kind, text in _NETWORK_ERRORS.items() if isinstance(error, kind)), type(error).__name__)
    return "unreachable", f"unreachable ({cause})"
