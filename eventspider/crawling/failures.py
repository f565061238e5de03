"""Why a request failed, in an operator's words."""

from __future__ import annotations

from collections.abc import Iterator

from OpenSSL.SSL import Error as TlsError
from scrapy import exceptions
from scrapy.spidermiddlewares.httperror import HttpError
from service_identity import CertificateError, VerificationError
from twisted.python.failure import Failure

from eventspider.crawling.report import Problem
from eventspider.limits import PageSkipped

_BLOCKING_STATUSES = (401, 403, 407, 429, 451)
_NETWORK_ERRORS: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "no such host",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
    exceptions.ResponseDataLossError: "the response was cut off",
    TlsError: "no TLS connection",
    exceptions.DownloadFailedError: "the connection was closed",
}


class Refused(exceptions.IgnoreRequest):
    """A request that must not be sent. The message says why."""


class ForbiddenByRobots(exceptions.IgnoreRequest):
    def __init__(self) -> None:
        super().__init__("forbidden by robots.txt")


class NotSent(exceptions.IgnoreRequest):
    """A request that is left for another crawl, because of how its site is just now."""


class RetryAfterTooLong(NotSent):
    """The site's `Retry-After` is longer than a crawl can wait."""

    def __init__(self) -> None:
        super().__init__("asked to come back later")


class RobotsUnreachable(NotSent):
    def __init__(self, cause: Exception | int) -> None:
        super().__init__("robots.txt could not be had")
        self.cause = cause
        """The error, or the server's status."""


def explain(error: BaseException | None) -> tuple[Problem, str]:
    """The kind of problem, and the reason to show."""
    if isinstance(error, RobotsUnreachable):
        return _explain_robots(error.cause)
    if isinstance(error, HttpError):
        status = error.response.status
        if status in _BLOCKING_STATUSES:
            return "blocked", f"blocked (HTTP {status})"
        return "error", f"HTTP {status}"
    if isinstance(error, PageSkipped):
        return "skipped", str(error)
    if isinstance(error, RetryAfterTooLong):
        return "blocked", f"blocked ({error})"
    if isinstance(error, Refused):
        return "refused", f"refused ({error})"
    if isinstance(error, ForbiddenByRobots):
        return "robots", str(error)
    if isinstance(error, exceptions.IgnoreRequest):
        return "error", str(error)
    if isinstance(error, exceptions.DecompressionError):
        return "error", "the compressed response is damaged"
    if isinstance(error, exceptions.DownloadCancelledError):
        return "skipped", "the response is larger than DOWNLOAD_MAXSIZE"
    return "unreachable", f"unreachable ({_certificate_fault(error) or _network_fault(error)})"


def is_ruled_out(error: BaseException) -> bool:
    """Whether the request was dropped for where it leads, and not for how its site is just now."""
    return isinstance(error, exceptions.IgnoreRequest) and not isinstance(error, NotSent)


def is_without_https(error: BaseException | None) -> bool:
    """Whether no TLS server answered. A bad certificate is no reason to go on without one."""
    cause = error.cause if isinstance(error, RobotsUnreachable) else error
    return isinstance(cause, Exception) and explain(cause)[0] == "unreachable" and not _certificate_fault(cause)


def _explain_robots(cause: Exception | int) -> tuple[Problem, str]:
    if isinstance(cause, int):
        return "unreachable", f"HTTP {cause} for robots.txt"
    problem, reason = explain(cause)
    is_whole_host = isinstance(cause, exceptions.CannotResolveHostError | exceptions.DownloadConnectionRefusedError)
    if is_whole_host or problem == "blocked" or _certificate_fault(cause):
        return problem, reason
    return "unreachable", f"{reason} for robots.txt"


def _certificate_fault(error: BaseException | None) -> str | None:
    for cause in _causes(error):
        if isinstance(cause, VerificationError | CertificateError):
            return "the certificate is for another host"
        if isinstance(cause, TlsError) and "certificate verify failed" in str(cause):
            return "the certificate is expired, for another host or from an unknown authority"
    return None


def _network_fault(error: BaseException | None) -> str:
    causes = list(_causes(error))
    known = (text for kind, text in _NETWORK_ERRORS.items() if any(isinstance(cause, kind) for cause in causes))
    return next(known, type(error).__name__)


def _causes(error: BaseException | Failure | None) -> Iterator[BaseException]:
    """The error and those behind it. Twisted keeps them in `reasons`."""
    error = error.value if isinstance(error, Failure) else error
    if error is not None:
        yield error
        for inner in (error.__cause__, *getattr(error, "reasons", ())):
            yield from _causes(inner)
