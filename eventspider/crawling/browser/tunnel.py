"""The browser's only way to the network: a SOCKS5 proxy on loopback that applies the address rule.

Playwright's request routing sees neither redirects nor WebSockets, and cannot tell what a name resolves to.
"""

from __future__ import annotations

import asyncio
from contextlib import closing, suppress
from ipaddress import ip_address

from scrapy.exceptions import CannotResolveHostError

from eventspider.crawling.downloader.addresses import AddressRule
from eventspider.crawling.failures import Refused

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECTED = b"\x05\x00\x00\x01" + bytes(6)
_IPV4, _NAME = 1, 3
_CHUNK_BYTES = 65536


class Tunnel:
    """Serves one page. It stops passing data once the page has taken `max_bytes`."""

    def __init__(self, rule: AddressRule, max_bytes: int) -> None:
        self.refused = 0
        self._rule = rule
        self._bytes_left = max_bytes
        self._connections: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None

    async def open(self) -> str:
        """Start listening, and return the proxy's URL."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        if self._server:
            self._server.close()
        for connection in self._connections:
            connection.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections.add(asyncio.create_task(self._serve(reader, writer)))

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, ValueError, CannotResolveHostError):
            host, port = await _handshake(reader, writer)
            try:
                address = await self._rule.resolve(host)
            except Refused:
                self.refused += 1
                return
            remote_reader, remote_writer = await asyncio.open_connection(address, port)
            writer.write(_CONNECTED)
            await asyncio.gather(self._pipe(reader, remote_writer), self._pipe(remote_reader, writer))

    async def _pipe(self, source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
        with closing(target), suppress(OSError):
            while self._bytes_left > 0 and (chunk := await source.read(_CHUNK_BYTES)):
                self._bytes_left -= len(chunk)
                target.write(chunk)
                await target.drain()


async def _handshake(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    """The host and port that the browser asks for (RFC 1928)."""
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_AUTHENTICATION)
    *_, kind = await reader.readexactly(4)
    if kind == _NAME:
        (length,) = await reader.readexactly(1)
        host = (await reader.readexactly(length)).decode("ascii")
    else:
        host = str(ip_address(await reader.readexactly(4 if kind == _IPV4 else 16)))
    return host, int.from_bytes(await reader.readexactly(2))
