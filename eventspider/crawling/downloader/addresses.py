"""Which network addresses a stranger's page may send the crawler to."""

from __future__ import annotations

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError
from twisted.internet.error import TimeoutError as LookupTimeout

from eventspider.crawling.failures import Refused

_CARRY_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"), ip_network("::/96"))


def is_public(address: str) -> bool:
    """False for loopback, private, link-local, shared, multicast and reserved addresses, in any IPv6 wrapping."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        if any(parsed in network for network in _CARRY_IPV4):
            parsed = IPv4Address(int(parsed) & 0xFFFFFFFF)
        elif parsed.sixtofour or parsed.is_site_local:
            return False
    return parsed.is_global and not parsed.is_multicast and not parsed.is_reserved


class AddressRule:
    """Only public addresses, and the hosts of the start URLs."""

    def __init__(self, start_urls: Iterable[str]) -> None:
        self._trusted = {urlsplit(url).hostname for url in start_urls}

    def trusts(self, host: str) -> bool:
        return host in self._trusted

    def allows(self, host: str, address: str) -> bool:
        return self.trusts(host) or is_public(address)

    async def resolve(self, host: str) -> str:
        """The address to connect to. Raises `Refused` or `CannotResolveHostError`."""
        address = await _look_up(host)
        if not self.allows(host, address):
            raise Refused(f"{host} is not a public address")
        return address


async def _look_up(host: str) -> str:
    """Through Scrapy's DNS cache, so that the download connects to the very address that was checked."""
    from twisted.internet import reactor

    try:
        return str(ip_address(host))
    except ValueError:
        pass
    try:
        return await maybe_deferred_to_future(reactor.resolve(host))  # type: ignore[arg-type, call-arg, unused-ignore]
    except (DNSLookupError, LookupTimeout) as error:
        raise CannotResolveHostError(f"no such host: {host}") from error
