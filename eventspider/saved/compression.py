"""Unpacking a compressed file, and the compressed body of an archived response."""

from __future__ import annotations

import gzip
import sys
import zlib
from collections.abc import Callable
from io import BufferedIOBase, BufferedReader

import brotli

from eventspider.limits import MAX_PAGE_BYTES

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OPENING = 4096
_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_ANY_HEADER = 32 + zlib.MAX_WBITS
"""Tells zlib to take gzip's header or its own."""


class Stream:
    """A file's bytes, unpacked. Damage ends them, so that what came before it can be used."""

    def __init__(self, file: BufferedReader, advance: Callable[[int], object]) -> None:
        """`advance` is told of the file's bytes as they are read."""
        self._file, self._advance, self._told = file, advance, 0
        self._content = _unpacked(file)
        self.damaged = False
        self._unread = b""
        self.opening = self._unread = self.read(_OPENING)

    def read(self, size: int) -> bytes:
        data, self._unread = bytearray(self._unread[:size]), self._unread[size:]
        try:
            while len(data) < size and not self.damaged and (block := self._content.read1(size - len(data))):
                data += block
        except (EOFError, zlib.error, gzip.BadGzipFile, zstd.ZstdError):
            self.damaged = True
        if self._file.seekable():
            self._advance(self._file.tell() - self._told)
            self._told = self._file.tell()
        return bytes(data)


def _unpacked(file: BufferedReader) -> BufferedIOBase:
    if file.peek().startswith(_GZIP):
        return gzip.GzipFile(fileobj=file)
    return zstd.ZstdFile(file) if file.peek().startswith(_ZSTD) else file


def decoded(body: bytes, content_encoding: str) -> tuple[bytes, bool]:
    """The body, up to just past the limit for a page, and whether it is whole.

    One that is not what its header says is left as it is: some archivers unpack a body and keep the header.
    """
    is_whole = True
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        for decode in _DECODERS.get(coding, ()):
            try:
                plain, has_ended = decode(body, MAX_PAGE_BYTES + 1)
            except (zlib.error, brotli.error, zstd.ZstdError):
                continue
            if plain or has_ended:
                body, is_whole = plain, is_whole and has_ended
                break
    return body, is_whole


def _from_zlib(body: bytes, limit: int, header: int = _ANY_HEADER) -> tuple[bytes, bool]:
    decoder = zlib.decompressobj(header)
    return decoder.decompress(body, limit), decoder.eof


def _from_bare_deflate(body: bytes, limit: int) -> tuple[bytes, bool]:
    return _from_zlib(body, limit, -zlib.MAX_WBITS)


def _from_brotli(body: bytes, limit: int) -> tuple[bytes, bool]:
    decoder = brotli.Decompressor()
    return decoder.process(body, output_buffer_limit=limit), decoder.is_finished()


def _from_zstd(body: bytes, limit: int) -> tuple[bytes, bool]:
    """A body may be made of several frames."""
    plain = bytearray()
    while True:
        decoder = zstd.ZstdDecompressor()
        plain += decoder.decompress(body, limit - len(plain))
        if not (body := decoder.unused_data) or len(plain) >= limit:
            return bytes(plain), decoder.eof


_DECODERS: dict[str, tuple[Callable[[bytes, int], tuple[bytes, bool]], ...]] = {
    "gzip": (_from_zlib,),
    "x-gzip": (_from_zlib,),
    "deflate": (_from_zlib, _from_bare_deflate),
    "br": (_from_brotli,),
    "zstd": (_from_zstd,),
}
