"""The pages and feeds in WARC and WACZ archives."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from io import BufferedReader
from typing import Any, cast
from urllib.parse import urljoin

from eventspider.errors import EventspiderError
from eventspider.limits import MAX_PAGE_BYTES
from eventspider.page.bodies import format_of
from eventspider.records import GONE_STATUSES
from eventspider.saved.compression import Stream, decoded
from eventspider.saved.page import SourcePage
from eventspider.text.urls import plain_url

WARC_SUFFIXES = (".warc", ".warc.gz", ".warc.zst")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_GONE = {str(status) for status in (301, 302, 303, 307, 308, *GONE_STATUSES)}
_BLOCK = 1 << 16
_MEDIA_TYPES = ("image/", "audio/", "video/", "font/", "text/css", "application/pdf")


def is_warc(stream: Stream) -> bool:
    return stream.opening.startswith(b"WARC/")


def wacz_pages(file: BufferedReader, name: str, advance: Callable[[int], object]) -> Iterator[SourcePage]:
    """The pages of each WARC in a ZIP file. Raises `EventspiderError`."""
    if not file.seekable():
        raise EventspiderError("a WACZ archive cannot be read from a pipe: give its path")
    try:
        with zipfile.ZipFile(file) as package:
            members = [member for member in package.namelist() if _is_warc_name(member)]
            if not members:
                raise EventspiderError(f"{name} is a ZIP file without a WARC archive in it")
            for member in members:
                with package.open(member) as content:
                    yield from warc_pages(Stream(cast(BufferedReader, content), advance), f"{member} in {name}")
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise EventspiderError(f"{name} is cut short or damaged") from None
    except RuntimeError as error:  # a password, or an unknown compression
        raise EventspiderError(f"{name} cannot be unpacked: {error}") from None


def _is_warc_name(member: str) -> bool:
    """macOS adds a hidden file for each that it zips."""
    name = member.rpartition("/")[2].lower()
    return name.endswith(WARC_SUFFIXES) and not name.startswith(".")


def warc_pages(stream: Stream, name: str) -> Iterator[SourcePage]:
    """A damaged archive raises `EventspiderError` where it stops."""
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
    if stream.damaged and not is_warc(stream):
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
    media_type = (content_type or "text/html").lower().partition(";")[0].strip()
    if media_type.startswith(_MEDIA_TYPES):
        return None
    body, is_whole = _body(record)
    if media_type not in _HTML_TYPES and not _is_data(body, media_type):
        return None
    complete = is_whole and not headers["WARC-Truncated"]
    return SourcePage(url, body, url, fetched_at, complete=complete, content_type=content_type)


def _body(record: Any) -> tuple[bytes, bool]:
    """Unpacked, and whether it is whole."""
    from warcio.bufferedreaders import ChunkedDataReader

    http = record.http_headers
    if not http:
        return record.raw_stream.read(MAX_PAGE_BYTES + 1), True
    is_chunked = "chunked" in (http["Transfer-Encoding"] or "").lower()
    content = ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream
    return decoded(content.read(MAX_PAGE_BYTES + 1), http["Content-Encoding"] or "")


def _is_data(body: bytes, media_type: str) -> bool:
    """A script that starts like JSONP is code."""
    return format_of(body) != "html" and ("javascript" not in media_type or body.lstrip().startswith((b"{", b"[")))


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
