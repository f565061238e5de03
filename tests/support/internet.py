"""Other people's hosts, stood in for on loopback: a proxy answers for them, and no name can be looked up."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from scrapy.resolver import CachingThreadedResolver
from support.certificates import self_signed
from support.site import Site, _Handler
from twisted.internet import defer
from twisted.internet.error import DNSLookupError


class NoNames(CachingThreadedResolver):
    def getHostByName(self, name, timeout=()):
        return defer.succeed(name) if name.startswith("127.") else defer.fail(DNSLookupError(name))


class Internet(Site):
    """Its pages and requests are named `host/path`. Crawl with its `arguments` and `environment`."""

    arguments = ("-s", "TWISTED_DNS_RESOLVER=support.internet.NoNames", "-s", "DOWNLOAD_VERIFY_CERTIFICATES=0")

    def __init__(self, folder, pages=None, fallback=None):
        super().__init__(pages, fallback)
        self.tls = self_signed(folder)
        self._server.RequestHandlerClass = _Proxy
        tests = str(Path(__file__).parents[1])
        self.environment = {
            "http_proxy": self.url,
            "https_proxy": self.url,
            "no_proxy": "127.0.0.1",
            "PYTHONPATH": os.pathsep.join(filter(None, (tests, os.environ.get("PYTHONPATH")))),
        }


class _Proxy(_Handler):
    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with self.server.site.tls.wrap_socket(self.connection, server_side=True) as connection:
            _Proxy(connection, self.client_address, self.server)

    def do_GET(self):
        parts = urlsplit(self.path)
        self.path = self.headers["Host"] + parts._replace(scheme="", netloc="").geturl()
        super().do_GET()
