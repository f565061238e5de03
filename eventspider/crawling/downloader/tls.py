"""Checking certificates against the system's authorities, Mozilla's and the user's own."""

from __future__ import annotations

import ssl
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import certifi
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.internet.ssl import Certificate, optionsForClientTLS, trustRootFromCertificates
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from eventspider.errors import EventspiderError

_CACHED_HOSTS = 1024
_PEM_HEADER = ssl.PEM_HEADER.encode()


class VerifyingHandler(HTTP11DownloadHandler):
    """Scrapy's own check takes no further authority, and finds none at all on Windows."""

    _contextFactory: Any

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            options = self._contextFactory._get_cert_options_kwargs()
            self._contextFactory = _Policy(crawler.settings["EVENTSPIDER_CA_FILE"], options)


@implementer(IPolicyForHTTPS)
class _Policy:
    def __init__(self, ca_file: str | None, options: dict[str, Any]) -> None:
        self._ca_file = ca_file
        self._options = options
        self._creators = lru_cache(_CACHED_HOSTS)(self._creator)

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        return self._creators(hostname)

    def _creator(self, hostname: bytes) -> Any:
        trusted = _trust_root(self._ca_file)
        return optionsForClientTLS(hostname.decode("ascii"), trusted, extraCertificateOptions=dict(self._options))


def check_ca_file(ca_file: str) -> None:
    """Raises `EventspiderError` unless it is a PEM file of certificates."""
    try:
        ssl.create_default_context(cafile=Path(ca_file).expanduser())
    except ssl.SSLError:
        raise EventspiderError(f"EVENTSPIDER_CA_FILE: {ca_file} holds no certificates in PEM form") from None
    except OSError as error:
        raise EventspiderError(f"EVENTSPIDER_CA_FILE: cannot read {ca_file}: {error.strerror}") from None


@cache
def _trust_root(ca_file: str | None) -> Any:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    certificates = [Certificate.load(der) for der in context.get_ca_certs(binary_form=True)]
    if ca_file:  # it may hold a site's own self-signed certificate, which `get_ca_certs` would leave out
        blocks = Path(ca_file).expanduser().read_bytes().split(_PEM_HEADER)[1:]
        certificates += [Certificate.loadPEM(_PEM_HEADER + block) for block in blocks]
    return trustRootFromCertificates(certificates)
