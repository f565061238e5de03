"""Pages from files, folders and web archives, one at a time."""

from __future__ import annotations

import gzip
import os
import re
import sys
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote, urljoin

from eventspider.errors import EventspiderError
from eventspider.limits import MAX_PAGE_BYTES
from eventspider.page.calendars import is_feed
from eventspider.records import GONE_STATUSES
from eventspider.text.urls import plain_url

STANDARD_INPUT = "-"
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp", ".html.gz")
_FEED_SUFFIXES = (".ics", ".ical")
_ARCHIVE_SUFFIXES = (".warc", ".warc.gz")
_SUFFIXES = _PAGE_SUFFIXES + _FEED_SUFFIXES + _ARCHIVE_SUFFIXES
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_GONE = {str(status) for status in (301, 302, 303, 307, 308, *GONE_STATUSES)}
_BLOCK = 1 << 16


@dataclass(frozen=True, slots=True)
class SourcePage:
    name: str
    """The file's path, or an archived page's URL."""
    body: bytes
    url: str | None = None
    fetched_at: datetime | None = None
    complete: bool = True
    """False if the archive's crawler kept only the page's beginning."""
    content_type: str | None = None
    is_gone: bool = False
    """Whether the archive has it as 404, 410 or a redirect."""

    @property
    def address(self) -> str:
        """The page's URL, or else its file's."""
        return self.url or Path(self.name).absolute().as_uri()


@dataclass(frozen=True, slots=True)
class Source:
    """One file: a page, a feed or a WARC archive, gzipped or not."""

    path: Path
    url: str | None = None

    def pages(
        self, fetched_at: datetime | None = None, advance: Callable[[int], object] = lambda count: None
    ) -> Iterator[SourcePage]:
        """`advance` is told of the bytes as they are read. A damaged file raises `EventspiderError` where it stops."""
        piped = str(self.path) == STANDARD_INPUT
        with nullcontext(cast(BufferedReader, sys.stdin.buffer)) if piped else self.path.open("rb") as file:
            stream = _Stream(file, advance)
            if stream.is_archive or self.path.name.lower().endswith(_ARCHIVE_SUFFIXES):
                yield from _archived_pages(stream, str(self.path))
                return
            body = stream.read(MAX_PAGE_BYTES + 1)
            if stream.damaged:
                raise EventspiderError(f"{self.path} is cut short or damaged")
            yield SourcePage(str(self.path), body, self.url, fetched_at)


def read_pages(
    paths: Iterable[str | Path], url: str | None = None, fetched_at: datetime | None = None
) -> Iterator[SourcePage]:
    """Every page in `paths` that is there. Archived pages bring their own URL and fetch time."""
    for source in find_sources(paths, url):
        yield from (page for page in source.pages(fetched_at) if not page.is_gone)


def find_sources(paths: Iterable[str | Path], url: str | None = None) -> Iterator[Source]:
    """The files in `paths`. `url` is that of a lone file; otherwise it is the folder that the files were saved from."""
    named = list(paths)
    for name in named:
        if str(name).lower().startswith(("http://", "https://")):
            raise EventspiderError(f"{name} is a web address: use `eventspider crawl`, or save the page first")
        if name != STANDARD_INPUT and not os.path.exists(name):
            raise EventspiderError(f"no such file or folder: {name}")
    for path in map(Path, named):
        if not path.is_dir():
            yield Source(path, url if len(named) == 1 else _below(url, path.name))
        elif not (yield from _folder_sources(path, url)):
            raise EventspiderError(f"no HTML, ICS or WARC files in {path}")


def _folder_sources(folder: Path, url: str | None) -> Generator[Source, None, bool]:
    """Returns whether there were any. Mirrors of a site leave some pages without a suffix, and some with a query."""
    found = False
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            stem, path = name.lower().partition("?")[0], Path(parent, name)
            if not name.startswith(".") and (stem.endswith(_SUFFIXES) or "." not in stem) and path.is_file():
                found = True
                yield Source(path, _below(url, path.relative_to(folder).as_posix()))
    return found


def _below(url: str | None, path: str) -> str | None:
    if url is None:
        return None
    page = quote(os.fsencode(re.sub(r"(^|/)index\.html?$", r"\1", path)), "/?=&")
    return f"{url.rstrip('/')}/{page}"


class _Stream:
    """A file's bytes, unzipped. Damage ends them, so that what came before it can be used."""

    def __init__(self, file: BufferedReader, advance: Callable[[int], object]) -> None:
        self._file, self._advance, self._told = file, advance, 0
        self._content: BufferedIOBase = gzip.open(file) if file.peek().startswith(b"\x1f\x8b") else file  # noqa: SIM115
        self.damaged = False
        self._start = b""
        self._start = self.read(len(b"WARC/"))
        self.is_archive = self._start == b"WARC/"

    def read(self, size: int) -> bytes:
        data, self._start = bytearray(self._start), b""
        try:
            while len(data) < size and not self.damaged and (block := self._content.read1(size - len(data))):
                data += block
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self.damaged = True
        if self._file.seekable():
            self._advance(self._file.tell() - self._told)
            self._told = self._file.tell()
        return bytes(data)


def _archived_pages(stream: _Stream, name: str) -> Iterator[SourcePage]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    records = WARCIterator(stream, no_record_parse=True)
    count, last_url = 0, None
    try:
        for record in records:
            page = _archived_page(record, records.loader)
            while record.raw_stream.read(_BLOCK):
                pass
            if record.rec_headers["Content-Length"] != str(record.raw_stream.tell()):
                raise EOFError
            count += 1
            if page:
                last_url = page.url
                yield page
    except (ArchiveLoadFailed, EOFError):
        stream.damaged = True
    if stream.damaged and not stream.is_archive:
        raise EventspiderError(f"{name} is not a WARC archive")
    if stream.damaged:
        place = f"; the last page read was {last_url}" if last_url else ""
        raise EventspiderError(f"{name} is cut short or damaged in record {count + 1:,}{place}")


def _archived_page(record: Any, loader: Any) -> SourcePage | None:
    """None unless the record is a page or feed that was served successfully, or is gone."""
    headers = record.rec_headers
    url, content_type = headers["WARC-Target-URI"] or "", record.content_type
    if record.length is None:
        raise EOFError
    if record.rec_type not in ("response", "resource") or not url.startswith(("http://", "https://")):
        return None
    fetched_at = _fetch_time(headers["WARC-Date"])
    if record.rec_type == "response":
        record.http_headers = loader.load_http_headers("response", url, record.raw_stream, record.length)
        if not record.http_headers:
            return None
        if record.http_headers.get_statuscode() != "200":
            return SourcePage(url, b"", url, fetched_at, is_gone=True) if _is_gone(url, record.http_headers) else None
        content_type = record.http_headers["Content-Type"]
    content = record.content_stream()
    body = content.read(_BLOCK)
    if not (content_type or "text/html").lower().startswith(_HTML_TYPES) and not is_feed(body):
        return None
    body += content.read(MAX_PAGE_BYTES + 1 - len(body))
    return SourcePage(url, body, url, fetched_at, complete=not headers["WARC-Truncated"], content_type=content_type)


def _is_gone(url: str, headers: Any) -> bool:
    """A redirect to the same page, as for a cookie or to https, is not."""
    with suppress(ValueError):
        if headers["Location"] and plain_url(urljoin(url, headers["Location"])) == plain_url(url):
            return False
    return headers.get_statuscode() in _GONE


def _fetch_time(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
